//! Conditions and effects with names resolved, and what they mean.
//!
//! Every value is one `i64`: 0 or 1 for a flag, millionths for a number, a code for a symbol.

use super::{
    Comparison, CostFunction, FactId, State,
    action::{Terms, Verb},
    number,
};

pub const UNKNOWN: i64 = i64::MIN;

/// A state to read: a whole one, or a packed one inside a search.
pub trait Facts {
    fn raw(&self, fact: FactId) -> i64;
    /// The whole state that this one is, or derives from. It knows the names of symbols.
    fn origin(&self) -> &State;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Constant(i64),
    Fact(FactId),
}

impl Term {
    #[inline]
    pub fn value(self, facts: &impl Facts) -> i64 {
        match self {
            Self::Constant(raw) => raw,
            Self::Fact(fact) => facts.raw(fact),
        }
    }

    pub fn fact(self) -> Option<FactId> {
        match self {
            Self::Constant(_) => None,
            Self::Fact(fact) => Some(fact),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Test {
    pub fact: FactId,
    pub comparison: Comparison,
    pub operand: Term,
}

impl Test {
    #[inline]
    pub fn holds(&self, facts: &impl Facts) -> bool {
        self.accepts(facts.raw(self.fact), self.operand.value(facts))
    }

    #[inline]
    pub fn accepts(&self, left: i64, right: i64) -> bool {
        left != UNKNOWN
            && right != UNKNOWN
            && match self.comparison {
                Comparison::Equal => left == right,
                Comparison::NotEqual => left != right,
                Comparison::Less => left < right,
                Comparison::AtMost => left <= right,
                Comparison::Greater => left > right,
                Comparison::AtLeast => left >= right,
            }
    }

    pub fn facts(&self) -> impl Iterator<Item = FactId> + use<> {
        std::iter::once(self.fact).chain(self.operand.fact())
    }
}

/// Holds when all its tests do, and one alternative in each of its choices.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Formula {
    pub tests: Vec<Test>,
    pub choices: Vec<Vec<Formula>>,
}

impl Formula {
    pub fn holds(&self, facts: &impl Facts) -> bool {
        self.tests.iter().all(|test| test.holds(facts))
            && self.choices.iter().all(|choice| choice.iter().any(|option| option.holds(facts)))
    }

    pub fn is_trivial(&self) -> bool {
        self.tests.is_empty() && self.choices.is_empty()
    }

    pub fn extend(&mut self, other: Self) {
        self.tests.extend(other.tests);
        self.choices.extend(other.choices);
    }

    pub fn for_each_test(&self, visit: &mut impl FnMut(&Test)) {
        self.tests.iter().for_each(&mut *visit);
        self.choices.iter().flatten().for_each(|option| option.for_each_test(visit));
    }

    pub fn for_each_fact(&self, visit: &mut impl FnMut(FactId)) {
        self.for_each_test(&mut |test| test.facts().for_each(&mut *visit));
    }

    /// Visits the tests that keep the formula from holding.
    pub fn for_each_unmet(&self, facts: &impl Facts, visit: &mut impl FnMut(&Test)) {
        self.tests.iter().filter(|test| !test.holds(facts)).for_each(&mut *visit);
        for choice in &self.choices {
            if !choice.iter().any(|option| option.holds(facts)) {
                for option in choice {
                    option.for_each_unmet(facts, visit);
                }
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    pub fact: FactId,
    pub verb: Verb,
    pub operand: Term,
    pub when: Formula,
}

/// A sum left the range of numbers.
pub struct OutOfRange;

impl Change {
    /// The fact's value if this change happens, given its value after the action's earlier ones.
    #[inline]
    pub fn outcome(&self, current: i64, before: &impl Facts) -> Result<i64, OutOfRange> {
        let operand = self.operand.value(before);
        match self.verb {
            Verb::Sense if current != UNKNOWN => Ok(current),
            Verb::Set | Verb::Sense => Ok(operand),
            _ if current == UNKNOWN || operand == UNKNOWN => Ok(UNKNOWN),
            Verb::Add => number::add(current, operand).ok_or(OutOfRange),
            Verb::Subtract => number::add(current, -operand).ok_or(OutOfRange),
        }
    }

    pub fn is_arithmetic(&self) -> bool {
        matches!(self.verb, Verb::Add | Verb::Subtract)
    }

    /// Whether it sets or adds a constant, whatever the state.
    pub fn is_plain(&self) -> bool {
        self.verb != Verb::Sense && self.operand.fact().is_none() && self.when.is_trivial()
    }

    /// Visits the facts that decide what it does.
    pub fn for_each_input(&self, visit: &mut impl FnMut(FactId)) {
        let own = (self.verb == Verb::Sense).then_some(self.fact);
        self.operand.fact().into_iter().chain(own).for_each(&mut *visit);
        self.when.for_each_fact(visit);
    }

    /// What the change adds, if that is a constant.
    pub fn delta(&self) -> Option<i64> {
        match (self.verb, self.operand) {
            (Verb::Add, Term::Constant(amount)) => Some(amount),
            (Verb::Subtract, Term::Constant(amount)) => Some(-amount),
            _ => None,
        }
    }

    /// What the change sets the fact to, if that is a constant.
    pub fn constant(&self) -> Option<i64> {
        match (self.verb, self.operand) {
            (Verb::Set | Verb::Sense, Term::Constant(raw)) => Some(raw),
            _ => None,
        }
    }
}

/// Costs `per_unit × |fact − origin|`.
#[derive(Clone, Debug)]
pub struct Rate {
    pub fact: FactId,
    pub origin: Term,
    pub per_unit: f64,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub source: CostFunction,
    /// `None` means every fact.
    pub reads: Option<Vec<(String, FactId)>>,
}

/// An action, resolved.
#[derive(Clone, Debug)]
pub struct Rule {
    pub terms: Terms,
    pub precondition: Formula,
    pub changes: Vec<Change>,
    pub preferences: Vec<(Formula, f64)>,
    pub surcharges: Vec<(Formula, f64)>,
    pub rates: Vec<Rate>,
    pub function: Option<Function>,
}

impl Rule {
    pub fn has_dynamic_cost(&self) -> bool {
        self.function.is_some() || !self.rates.is_empty() || self.cost_conditions().next().is_some()
    }

    pub fn cost_conditions(&self) -> impl Iterator<Item = &Formula> {
        self.preferences.iter().chain(&self.surcharges).map(|(formula, _)| formula)
    }

    /// The facts whose exact values the cost depends on, unless [`Self::cost_reads_everything`].
    pub fn cost_inputs(&self) -> impl Iterator<Item = FactId> {
        let declared = self.function.iter().flat_map(|function| function.reads.iter().flatten());
        let rated = self.rates.iter().flat_map(|rate| [Some(rate.fact), rate.origin.fact()]);
        declared.map(|&(_, fact)| fact).chain(rated.flatten())
    }

    pub fn cost_reads_everything(&self) -> bool {
        self.function.as_ref().is_some_and(|function| function.reads.is_none())
    }
}
