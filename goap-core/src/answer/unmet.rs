use std::fmt;

use serde::Serialize;

use crate::{
    Comparison, Operand, State, Value,
    model::{
        domain::Strangers,
        rules::{Facts, Formula, Term, Test},
    },
};

/// A comparison, with the value that the fact actually has.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Unmet {
    /// The fact's name.
    pub fact: String,
    /// How it must compare with `wanted`.
    pub comparison: Comparison,
    /// What it is compared with.
    pub wanted: Operand<'static>,
    /// Its value.
    pub actual: Value<'static>,
    /// The value of `wanted`, where that is another fact.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wanted_value: Option<Value<'static>>,
}

impl Unmet {
    pub(crate) fn new(test: &Test, state: &State, strangers: &Strangers) -> Self {
        let domain = state.domain();
        let value = |fact| state.decode(fact, state.raw(fact)).into_owned();
        let unmet = Self {
            fact: domain.fact_name(test.fact).into(),
            comparison: test.comparison,
            wanted: match test.operand {
                Term::Constant(raw) => {
                    Operand::Value(domain.0.names.decode(test.fact, raw, strangers).into_owned())
                }
                Term::Fact(other) => Operand::Fact(domain.fact_name(other).into()),
            },
            actual: value(test.fact),
            wanted_value: test.operand.fact().map(value),
        };
        match &unmet.wanted {
            Operand::Value(wanted @ Value::Symbol(name))
                if domain.0.names.symbols_are_statements =>
            {
                Self {
                    fact: name.to_string(),
                    comparison: Comparison::Equal,
                    wanted: Operand::Value(Value::Flag(unmet.comparison == Comparison::Equal)),
                    actual: Value::Flag(unmet.actual == *wanted),
                    wanted_value: None,
                }
            }
            _ => unmet,
        }
    }
}

/// One thing that a condition still needs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Need {
    /// This comparison must hold.
    Comparison(Unmet),
    /// Any one of these lists must be met in full.
    AnyOf(Vec<Vec<Self>>),
}

impl Need {
    /// All that keeps the formula from holding.
    pub(crate) fn all(formula: &Formula, state: &State, strangers: &Strangers) -> Vec<Self> {
        let tests = formula.tests.iter().filter(|test| !test.holds(state));
        let choices = formula.choices.iter().filter(|it| !it.iter().any(|one| one.holds(state)));
        let options = |choice: &[Formula]| {
            choice.iter().map(|option| Self::all(option, state, strangers)).collect()
        };
        (tests.map(|test| Self::Comparison(Unmet::new(test, state, strangers))))
            .chain(choices.map(|choice| Self::AnyOf(options(choice))))
            .collect()
    }
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Comparison(unmet) => unmet.fmt(f),
            Self::AnyOf(options) if options.is_empty() => f.write_str("what can never hold"),
            Self::AnyOf(options) => {
                let options: Vec<_> = options.iter().map(|all| joined(all, " and ", "")).collect();
                write!(f, "either [{}]", joined(&options, " or ", ""))
            }
        }
    }
}

impl fmt::Display for Unmet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {} (it is {}", self.fact, self.comparison, self.wanted, self.actual)?;
        match &self.wanted_value {
            Some(value) => write!(f, ", and {} is {value})", self.wanted),
            None => f.write_str(")"),
        }
    }
}

/// The first few items, joined for a sentence.
pub(crate) fn listed(items: &[impl fmt::Display]) -> String {
    joined(items, ", ", "and ")
}

fn joined(items: &[impl fmt::Display], separator: &str, before_rest: &str) -> String {
    const SHOWN: usize = 5;
    let mut words: Vec<_> = items.iter().take(SHOWN).map(ToString::to_string).collect();
    words.extend(
        (items.len() > SHOWN).then(|| format!("{before_rest}{} more", items.len() - SHOWN)),
    );
    words.join(separator)
}
