//! Conditions as conjunctions of atoms, the form that tables and heuristics work on.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::layout::{Field, Layout, VarId, View};
use crate::model::{
    Comparison, number,
    rules::{Formula, Term, Test, UNKNOWN},
};

pub type AtomId = u32;

/// A condition with more alternatives than this is tested as it stands.
const MAX_ALTERNATIVES: usize = 16;

/// A comparison of one variable with a constant, as a range of codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atom {
    pub var: VarId,
    pub field: Field,
    pub low: i64,
    pub high: i64,
    /// A code within the range that fails; `UNKNOWN` if there is none.
    pub except: i64,
}

impl Atom {
    fn new(test: Test, layout: &Layout) -> Option<Self> {
        let Term::Constant(constant) = test.operand else { return None };
        let var = layout.var_of(test.fact)?;
        let variable = layout.variable(var);
        let code = variable.encode(constant);
        let (least, most) =
            variable.codes().map_or((-i64::MAX, i64::MAX), |codes| (1, codes as i64 - 1));
        let (low, high, except) = match test.comparison {
            Comparison::Equal => (code, code, UNKNOWN),
            Comparison::NotEqual => (least, most, code),
            Comparison::Less => (least, code - 1, UNKNOWN),
            Comparison::AtMost => (least, code, UNKNOWN),
            Comparison::Greater => (code + 1, most, UNKNOWN),
            Comparison::AtLeast => (code, most, UNKNOWN),
        };
        Some(Self { var, field: variable.field, low, high, except })
    }

    #[inline]
    #[expect(clippy::needless_bitwise_bool, reason = "branches here are unpredictable")]
    pub fn accepts(&self, code: i64) -> bool {
        (self.low <= code) & (code <= self.high) & (code != self.except)
    }

    #[inline]
    pub fn holds(&self, state: &[u64]) -> bool {
        self.accepts(self.field.get(state))
    }

    /// The one code that it accepts, if it is an equality.
    pub fn only(&self) -> Option<i64> {
        (self.low == self.high && self.low != self.except).then_some(self.low)
    }

    /// Whether adding `delta` to a counter can turn the atom from false to true.
    pub fn helped_by(&self, delta: i64) -> bool {
        let bounded = if delta > 0 { self.low >= -number::MAX } else { self.high <= number::MAX };
        delta != 0 && (bounded || self.except != UNKNOWN)
    }
}

/// Holds when its atoms do, and whatever could not be made into atoms.
#[derive(Clone, Debug, Default)]
pub struct Clause {
    pub atoms: Vec<AtomId>,
    pub rest: Formula,
}

impl Clause {
    #[inline]
    pub fn holds(&self, atoms: &[Atom], view: &View<'_>) -> bool {
        self.atoms.iter().all(|&atom| atoms[atom as usize].holds(view.packed))
            && (self.rest.is_trivial() || self.rest.holds(view))
    }
}

/// Gives each distinct test one atom.
pub struct Atomizer<'a> {
    pub layout: &'a Layout,
    pub atoms: IndexMap<Test, Atom, FixedState>,
}

impl Atomizer<'_> {
    pub fn clause(&mut self, formula: &Formula) -> Clause {
        let mut clause = Clause::default();
        for &test in &formula.tests {
            match Atom::new(test, self.layout) {
                Some(atom) => clause.atoms.push(self.atoms.insert_full(test, atom).0 as AtomId),
                None => clause.rest.tests.push(test),
            }
        }
        clause.atoms.sort_unstable();
        clause.atoms.dedup();
        clause.rest.choices.clone_from(&formula.choices);
        clause
    }

    /// Clauses of which one holds exactly when the formula does.
    pub fn alternatives(&mut self, formula: &Formula, split: bool) -> Vec<Clause> {
        if !split || formula.choices.is_empty() {
            return vec![self.clause(formula)];
        }
        multiply_out(formula).iter().map(|alternative| self.clause(alternative)).collect()
    }
}

fn multiply_out(formula: &Formula) -> Vec<Formula> {
    let mut products = vec![Formula { tests: formula.tests.clone(), choices: Vec::new() }];
    for choice in &formula.choices {
        let options: Vec<_> =
            choice.iter().flat_map(multiply_out).take(MAX_ALTERNATIVES + 1).collect();
        if products.len() * options.len() > MAX_ALTERNATIVES {
            for product in &mut products {
                product.choices.push(choice.clone());
            }
            continue;
        }
        let joined = |product: &Formula, option: &Formula| {
            let mut product = product.clone();
            product.extend(option.clone());
            product
        };
        products = match &options[..] {
            [only] => {
                for product in &mut products {
                    product.extend(only.clone());
                }
                continue;
            }
            _ => products.iter().flat_map(|p| options.iter().map(move |o| joined(p, o))).collect(),
        };
    }
    products
}
