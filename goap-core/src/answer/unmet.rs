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
        Self {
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
        }
    }

    /// All that keeps the formula from holding.
    pub(crate) fn all(formula: &Formula, state: &State, strangers: &Strangers) -> Vec<Self> {
        let mut unmet = Vec::new();
        formula.for_each_unmet(state, &mut |test| unmet.push(Self::new(test, state, strangers)));
        unmet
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
    const SHOWN: usize = 5;
    let mut words: Vec<_> = items.iter().take(SHOWN).map(ToString::to_string).collect();
    words.extend((items.len() > SHOWN).then(|| format!("and {} more", items.len() - SHOWN)));
    words.join(", ")
}
