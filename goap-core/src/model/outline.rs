//! Conditions and effects in outline, for drawing a domain.

use super::{
    ActionRef, Comparison, Domain, FactId, Kind, State, Value,
    action::Verb,
    domain::Strangers,
    rules::{Formula, Term},
};
use crate::Goal;

/// One test or change of a fact.
#[derive(Clone, Debug, PartialEq)]
pub struct Mention<'a> {
    /// The fact.
    pub fact: FactId,
    /// The one flag or symbol that it is tested for or given, if it is as simple as that.
    pub value: Option<Value<'a>>,
    /// Otherwise, what happens: `>= 3`, `+1`, `!= hall`.
    pub detail: String,
    /// It is one of several alternatives, or happens only under a condition.
    pub is_optional: bool,
    /// It is a test that the given state passes.
    pub is_met: bool,
}

impl<'a> ActionRef<'a> {
    /// The tests of its precondition.
    pub fn needs(self, state: &State) -> Vec<Mention<'a>> {
        self.domain().tests(&self.rule().precondition, &[], state)
    }

    /// Its effects.
    pub fn gives(self) -> impl Iterator<Item = Mention<'a>> {
        self.rule().changes.iter().map(move |change| {
            let (sign, is_plain) = match change.verb {
                Verb::Set | Verb::Sense => ("= ", true),
                Verb::Add if change.delta().is_some_and(|delta| delta < 0) => ("", false),
                Verb::Add => ("+", false),
                Verb::Subtract => ("-", false),
            };
            let mention = self.domain().mention(change.fact, change.operand, (sign, is_plain), &[]);
            Mention { is_optional: !change.when.is_trivial(), ..mention }
        })
    }
}

impl Goal {
    /// The tests of its condition.
    pub fn needs(&self, state: &State) -> Vec<Mention<'_>> {
        self.domain().tests(&self.0.formula, &self.0.strangers, state)
    }
}

impl Domain {
    fn tests<'a>(
        &'a self,
        formula: &Formula,
        strangers: &'a Strangers,
        state: &State,
    ) -> Vec<Mention<'a>> {
        let mut mentions = Vec::new();
        formula.for_each_test(&mut |test| {
            let how = (&*format!("{} ", test.comparison), test.comparison == Comparison::Equal);
            mentions.push(Mention {
                is_optional: mentions.len() >= formula.tests.len(),
                is_met: state.domain() == self && test.holds(state),
                ..self.mention(test.fact, test.operand, how, strangers)
            });
        });
        mentions
    }

    fn mention<'a>(
        &'a self,
        fact: FactId,
        operand: Term,
        (sign, is_plain): (&str, bool),
        strangers: &'a Strangers,
    ) -> Mention<'a> {
        let (value, detail) = match operand {
            Term::Fact(other) => (None, format!("{sign}{}", self.fact_name(other))),
            Term::Constant(raw) => match self.0.names.decode(fact, raw, strangers) {
                value if is_plain && self.kind(fact) != Kind::Number => {
                    (Some(value), String::new())
                }
                value => (None, format!("{sign}{value}")),
            },
        };
        Mention { fact, value, detail, is_optional: false, is_met: false }
    }
}
