use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::Family;

/// Multipliers are whole multiples of one over this, so that a planner with integer costs can
/// be given exactly the same prices.
pub const MULTIPLIER_STEPS: u32 = 1 << 20;

/// Actions, a goal, and many states to plan from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// The kind of game.
    pub family: Family,
    /// Its rank in the family, from 0.
    pub size: usize,
    /// The facts. Everything else refers to them by position.
    pub facts: Vec<Variable>,
    /// The actions.
    pub rules: Vec<Rule>,
    /// What must hold in the end.
    pub goal: Vec<Need>,
    /// Distinct states, as a value for each fact. Each needs a plan and has one.
    pub starts: Vec<Vec<i32>>,
}

/// A fact of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// What its values mean.
    pub kind: Kind,
    /// Its value in the state that the starts were walked from.
    pub initial: i32,
}

/// What the values of a fact mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// 0 or 1.
    Flag,
    /// A count with no upper bound.
    Counter,
    /// A position in this list.
    Symbol(&'static [&'static str]),
}

/// An action of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// Its name.
    pub name: String,
    /// Its declared cost.
    pub cost: u32,
    /// Under dynamic pricing, the fact whose value is added to the cost.
    pub burden: Option<usize>,
    /// Its preconditions.
    pub needs: Vec<Need>,
    /// Its effects, each with its fact.
    pub changes: Vec<(usize, Change)>,
}

/// A condition on one fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Need {
    /// The fact.
    pub fact: usize,
    /// How it must compare with the value.
    pub relation: Relation,
    /// The value.
    pub value: i32,
}

/// How a fact must compare with a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// `==`
    Is,
    /// `>=`
    AtLeast,
    /// `<=`
    AtMost,
}

/// What an action does to a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Gives it this value.
    Set(i32),
    /// Adds this to it.
    Add(i32),
}

impl Game {
    /// The family and the size, for a table.
    pub fn name(&self) -> String {
        format!("{} {}", self.family.name(), self.size + 1)
    }

    /// For each start, a multiplier for each rule, uniform from 1 to 10.
    pub fn fresh_multipliers(&self, seed: u64) -> Vec<Vec<f64>> {
        let mut rng = Pcg64::seed_from_u64(seed);
        let mut draw = || {
            let steps = rng.random_range(MULTIPLIER_STEPS..=10 * MULTIPLIER_STEPS);
            f64::from(steps) / f64::from(MULTIPLIER_STEPS)
        };
        self.starts.iter().map(|_| self.rules.iter().map(|_| draw()).collect()).collect()
    }
}

impl Rule {
    pub(crate) fn can_run(&self, values: &[i32]) -> bool {
        self.needs.iter().all(|need| match need.relation {
            Relation::Is => values[need.fact] == need.value,
            Relation::AtLeast => values[need.fact] >= need.value,
            Relation::AtMost => values[need.fact] <= need.value,
        })
    }

    pub(crate) fn apply(&self, values: &mut [i32]) {
        for &(fact, change) in &self.changes {
            match change {
                Change::Set(value) => values[fact] = value,
                Change::Add(amount) => values[fact] += amount,
            }
        }
    }
}
