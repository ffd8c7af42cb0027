//! How likely a retry is to work, after some failures in a row.
//!
//! Retries are not independent: a jammed gripper stays jammed, and a busy door clears. A few
//! such natures are weighed by Bayes' rule, which learns from a handful of runs of failures where
//! a count for each length of run would need dozens.

use serde::{Deserialize, Serialize};

/// What kind of failure it was, if the host can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureClass {
    /// It may well pass by itself.
    Transient,
    /// The agent's picture of the world was wrong.
    Knowledge,
    /// It cannot be done as things stand.
    Infeasible,
}

#[derive(Clone, Copy)]
enum Nature {
    /// Each retry has the action's usual odds.
    Independent,
    /// This share of troubles never clears; each retry clears one of the others at this rate.
    Mixed {
        stuck: f64,
        rate: f64,
    },
    /// It clears after exactly this many failures.
    Delayed(u32),
    Stuck,
}

/// Each nature with its weight before any evidence.
const NATURES: [(Nature, f64); 12] = [
    (Nature::Independent, 0.15),
    (Nature::Mixed { stuck: 0.0, rate: 0.12 }, 0.04),
    (Nature::Mixed { stuck: 0.0, rate: 0.3 }, 0.08),
    (Nature::Mixed { stuck: 0.0, rate: 0.6 }, 0.15),
    (Nature::Mixed { stuck: 0.0, rate: 0.9 }, 0.08),
    (Nature::Mixed { stuck: 0.5, rate: 0.4 }, 0.05),
    (Nature::Mixed { stuck: 0.4, rate: 0.85 }, 0.05),
    (Nature::Mixed { stuck: 0.85, rate: 0.6 }, 0.04),
    (Nature::Delayed(2), 0.02),
    (Nature::Delayed(3), 0.02),
    (Nature::Delayed(5), 0.01),
    (Nature::Stuck, 0.31),
];

/// The chance, at each run of failures, that the action's nature has changed.
const DRIFT: f64 = 0.01;
/// How many retries ahead are looked at.
const HORIZON: u32 = 6;

impl Nature {
    fn chance(self, failures: u32, usual_rate: f64) -> f64 {
        let chance = match self {
            Self::Independent => usual_rate,
            Self::Mixed { stuck: 0.0, rate } => rate,
            Self::Mixed { stuck, rate } => {
                let passing =
                    (1..failures.min(40)).fold(1.0 - stuck, |share, _| share * (1.0 - rate));
                rate * passing / (stuck + passing)
            }
            Self::Delayed(length) if failures == length => 0.95,
            Self::Delayed(_) | Self::Stuck => 0.0,
        };
        chance.clamp(0.001, 0.999)
    }

    fn fit(self, class: Option<FailureClass>) -> f64 {
        match (self, class) {
            (Self::Stuck, Some(FailureClass::Transient)) => 0.1,
            (Self::Stuck, Some(FailureClass::Knowledge)) => 8.0,
            (Self::Stuck, Some(FailureClass::Infeasible)) => 300.0,
            _ => 1.0,
        }
    }
}

/// What is known about retrying one action after one class of failure.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RetryOdds {
    weights: [f64; NATURES.len()],
}

impl RetryOdds {
    /// What is assumed before any retry has been seen.
    pub fn new(class: Option<FailureClass>) -> Self {
        Self { weights: NATURES.map(|(nature, weight)| weight * nature.fit(class)) }.normalised()
    }

    fn normalised(self) -> Self {
        let total: f64 = self.weights.iter().sum();
        Self { weights: self.weights.map(|weight| weight / total) }
    }

    fn chances(failures: u32, usual_rate: f64) -> impl Iterator<Item = f64> {
        NATURES.iter().map(move |(nature, _)| nature.chance(failures, usual_rate))
    }

    /// The chance that a retry works after this many failures in a row, for an action that
    /// otherwise succeeds at `usual_rate`.
    pub fn chance(&self, failures: u32, usual_rate: f64) -> f64 {
        self.weights
            .iter()
            .zip(Self::chances(failures, usual_rate))
            .map(|(weight, chance)| weight * chance)
            .sum()
    }

    /// The attempts that a success costs, counting on giving up at the best moment: the least
    /// ratio of expected attempts to the chance of success, over how long to go on.
    ///
    /// Retrying beats another way exactly when a plan priced with this multiplier does.
    pub fn attempts_per_success(&self, failures: u32, usual_rate: f64) -> f64 {
        let mut still_failing = self.weights;
        let (mut attempts, mut success, mut best) = (0.0, 0.0, f64::INFINITY);
        for ahead in 0..HORIZON {
            attempts += 1.0 - success;
            for (weight, chance) in still_failing
                .iter_mut()
                .zip(Self::chances(failures.saturating_add(ahead), usual_rate))
            {
                success += *weight * chance;
                *weight *= 1.0 - chance;
            }
            best = best.min(attempts / success);
        }
        if best.is_finite() { best.max(1.0) } else { 1.0 }
    }

    /// The odds after seeing how a retry went, which followed this many failures in a row.
    #[must_use]
    pub fn after(
        mut self,
        class: Option<FailureClass>,
        failures: u32,
        usual_rate: f64,
        worked: bool,
    ) -> Self {
        let drift = if failures == 1 { DRIFT } else { 0.0 };
        let fresh = Self::new(class).weights.into_iter().zip(Self::chances(failures, usual_rate));
        for (weight, (prior, chance)) in self.weights.iter_mut().zip(fresh) {
            *weight = (*weight * (1.0 - drift) + prior * drift)
                * if worked { chance } else { 1.0 - chance };
        }
        self.normalised()
    }
}
