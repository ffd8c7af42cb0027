//! What a search or a check can say.

mod blame;
mod check;
mod impossible;
mod plan;
mod reach;
mod replay;
mod unmet;

use std::fmt;

pub use check::{Breach, Verdict, Verifier, Violation};
pub use impossible::{Blocker, Cause, Impossible};
pub use plan::{Plan, Step};
pub use reach::Reach;
pub use replay::Replay;
pub use unmet::{Need, Unmet};

/// How a search ends.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// The cheapest plan. It has at least one step.
    Solved(Plan),
    /// The goal holds in the start state.
    AlreadyMet,
    /// It is proved that there is no plan.
    Impossible(Impossible),
    /// The search gave up. There may be a plan.
    Limit(Limit),
}

impl Answer {
    /// The plan, if steps are needed and were found.
    pub fn plan(&self) -> Option<&Plan> {
        match self {
            Self::Solved(plan) => Some(plan),
            _ => None,
        }
    }

    /// What reaching the goal costs, if it is known to be possible.
    pub fn cost(&self) -> Option<f64> {
        if matches!(self, Self::AlreadyMet) { Some(0.0) } else { self.plan().map(Plan::cost) }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Solved(plan) => plan.fmt(f),
            Self::AlreadyMet => f.write_str("the goal already holds"),
            Self::Impossible(impossible) => write!(f, "no plan: {impossible}"),
            Self::Limit(limit) => limit.fmt(f),
        }
    }
}

/// What stopped a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// [`Limits::effort`](crate::Limits::effort), which was this.
    Effort(u64),
    /// [`Limits::memory`](crate::Limits::memory), which was this.
    Memory(usize),
    /// The only ways left take a number outside its range.
    NumberRange,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Effort(count) => {
                write!(f, "the search reached its limit of {count} units of effort")
            }
            Self::Memory(bytes) => write!(f, "the search reached its limit of {bytes} bytes"),
            Self::NumberRange => f.write_str("no plan keeps every number within -9e12 to 9e12"),
        }
    }
}
