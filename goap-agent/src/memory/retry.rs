//! How likely a retry is to work, after some failures in a row.
//!
//! Retries are not independent: a jammed gripper stays jammed, and a busy door clears. A few
//! such natures are weighed by Bayes' rule, which learns from a handful of runs of failures where
//! a count for each length of run would need dozens.

use std::collections::BTreeMap;

use goap_cbr::Name;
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
    /// It clears after a number of failures from the first to the second, each as likely.
    Between(usize, usize),
    Stuck,
}

/// Each nature with its weight before any evidence.
const NATURES: [(Nature, f64); 16] = [
    (Nature::Independent, 0.15),
    (Nature::Mixed { stuck: 0.0, rate: 0.12 }, 0.03),
    (Nature::Mixed { stuck: 0.0, rate: 0.3 }, 0.06),
    (Nature::Mixed { stuck: 0.0, rate: 0.6 }, 0.09),
    (Nature::Mixed { stuck: 0.0, rate: 0.9 }, 0.08),
    (Nature::Mixed { stuck: 0.5, rate: 0.4 }, 0.04),
    (Nature::Mixed { stuck: 0.4, rate: 0.85 }, 0.04),
    (Nature::Mixed { stuck: 0.85, rate: 0.6 }, 0.02),
    (Nature::Between(1, 2), 0.06),
    (Nature::Between(1, 4), 0.03),
    (Nature::Between(2, 2), 0.02),
    (Nature::Between(3, 3), 0.015),
    (Nature::Between(3, 5), 0.015),
    (Nature::Between(4, 7), 0.007),
    (Nature::Between(6, 10), 0.003),
    (Nature::Stuck, 0.34),
];

type ByNature = [f64; NATURES.len()];

/// The chance, at each run of failures, that the action's nature has changed.
const DRIFT: f64 = 0.0002;
/// How many retries ahead are looked at.
const HORIZON: u32 = 10;
/// The most runs of failures to come that are counted on to repay what a retry teaches.
const MAX_RUNS_AHEAD: u32 = 4;
/// With this much weight on being stuck, no more retries are made just to find out.
const SURELY_STUCK: f64 = 0.92;
/// After this many runs without a retry, one that is not surely stuck gets two.
const MAX_IGNORED: u32 = 6;
/// The most other actions that lend their experience.
const MAX_PEERS: usize = 32;
/// No outcome is ever ruled out.
const SURPRISE: f64 = 0.001;

/// Each nature's chance after so many failures in a row. The last row stands for any more.
static CHANCES: [ByNature; 40] = {
    let mut table = [[0.0; NATURES.len()]; 40];
    let mut cell = 0;
    while cell < table.len() * NATURES.len() {
        let (failures, nature) = (cell / NATURES.len(), cell % NATURES.len());
        table[failures][nature] =
            NATURES[nature].0.chance(failures).clamp(SURPRISE, 1.0 - SURPRISE);
        cell += 1;
    }
    table
};

impl Nature {
    const fn chance(self, failures: usize) -> f64 {
        match self {
            Self::Mixed { stuck, rate } => {
                let (mut passing, mut retries) = (1.0 - stuck, 1);
                while retries < failures {
                    (passing, retries) = (passing * (1.0 - rate), retries + 1);
                }
                rate * passing / (stuck + passing)
            }
            Self::Between(least, most) if least <= failures && failures <= most => {
                0.97 / (most - failures + 1) as f64
            }
            Self::Independent | Self::Between(..) | Self::Stuck => 0.0,
        }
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

fn chances(failures: u32, usual_rate: f64) -> ByNature {
    let mut chances = CHANCES[(failures as usize).min(CHANCES.len() - 1)];
    chances[0] = usual_rate.clamp(SURPRISE, 1.0 - SURPRISE);
    chances
}

fn normalised(weights: ByNature) -> ByNature {
    let scale = weights.iter().sum::<f64>().recip();
    weights.map(|weight| weight * scale)
}

/// What is known about retrying one action after one class of failure.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RetryOdds {
    /// How well each nature explains this action's own retries.
    evidence: ByNature,
    /// The weights that the evidence is applied to.
    prior: ByNature,
    /// The runs of failures so far, up to `MAX_RUNS_AHEAD`. As many again are expected.
    runs: u32,
    /// The runs that were given up at once, since a retry last worked or a second one was made.
    ignored: u32,
    /// A goal has been conceded over it, and no retry has worked since.
    pub(crate) was_given_up: bool,
}

impl RetryOdds {
    /// With no stated value, retries are worth this many times the first plan's cost.
    #[doc(hidden)]
    pub const PATIENCE: f64 = 3.0;

    /// What is assumed before any retry has been seen.
    pub fn new(class: Option<FailureClass>) -> Self {
        let prior = normalised(NATURES.map(|(nature, weight)| weight * nature.fit(class)));
        Self {
            evidence: normalised([1.0; NATURES.len()]),
            prior,
            runs: 0,
            ignored: 0,
            was_given_up: false,
        }
    }

    /// One action's evidence, judged by what other actions have shown: troubles in one world tend
    /// to be of a few kinds.
    pub(super) fn of(
        all: &BTreeMap<(Name, Option<FailureClass>), Self>,
        action: &Name,
        class: Option<FailureClass>,
    ) -> Self {
        let fresh = Self::new(class);
        let mut prior = fresh.prior;
        let others = all.iter().filter(|(key, _)| key.1 == class && key.0 != *action);
        for (_, other) in others.take(MAX_PEERS) {
            prior.iter_mut().zip(other.weights()).for_each(|(sum, weight)| *sum += weight);
        }
        Self { prior: normalised(prior), ..*all.get(&(action.clone(), class)).unwrap_or(&fresh) }
    }

    fn weights(&self) -> ByNature {
        normalised(std::array::from_fn(|nature| self.prior[nature] * self.evidence[nature]))
    }

    /// The chance that a retry works after this many failures in a row, for an action that
    /// otherwise succeeds at `usual_rate`.
    pub fn chance(&self, failures: u32, usual_rate: f64) -> f64 {
        let chances = chances(failures, usual_rate);
        self.weights().iter().zip(chances).map(|(weight, chance)| weight * chance).sum()
    }

    /// The attempts that a success costs, counting on giving up at the best moment: the least
    /// ratio of expected attempts to the chance of success, over how long to go on.
    ///
    /// Retrying beats another way exactly when a plan priced with this multiplier does.
    ///
    /// Finding out that a trouble clears pays off again at each run of failures to come, so the
    /// natures that clear count once for each. Otherwise a few unlucky retries would make an
    /// action look stuck for ever, since no more would be made to show that it is not.
    pub fn attempts_per_success(&self, failures: u32, usual_rate: f64) -> f64 {
        let mut still_failing = self.weights();
        let [.., stuck] = &mut still_failing;
        if *stuck < SURELY_STUCK {
            if self.ignored >= MAX_IGNORED && failures <= 2 {
                return 1.0;
            }
            *stuck /= f64::from(self.runs.max(1));
        }
        still_failing = normalised(still_failing);
        let (mut attempts, mut success, mut best) = (0.0, 0.0, f64::INFINITY);
        for ahead in 0..HORIZON {
            attempts += 1.0 - success;
            if attempts >= best {
                break;
            }
            let chances = chances(failures.saturating_add(ahead), usual_rate);
            for (weight, chance) in still_failing.iter_mut().zip(chances) {
                success += *weight * chance;
                *weight *= 1.0 - chance;
            }
            best = best.min(attempts / success);
        }
        if best.is_finite() { best.max(1.0) } else { 1.0 }
    }

    /// The odds after a run of failures has begun, and is not retried.
    #[must_use]
    #[doc(hidden)]
    pub fn passed_up(self) -> Self {
        Self { ignored: self.ignored.saturating_add(1), ..self.recurred() }
    }

    /// The odds after a goal is conceded over this action.
    #[must_use]
    pub(crate) fn given_up(self) -> Self {
        Self { was_given_up: true, ..self }
    }

    fn recurred(mut self) -> Self {
        let mean: f64 =
            self.evidence.iter().zip(self.prior).map(|(fit, weight)| fit * weight).sum();
        self.evidence = self.evidence.map(|fit| fit + (mean - fit) * DRIFT);
        Self { runs: self.runs.saturating_add(1).min(MAX_RUNS_AHEAD), ..self }
    }

    /// The odds after seeing how a retry went, which followed this many failures in a row.
    #[must_use]
    pub fn after(mut self, failures: u32, usual_rate: f64, worked: bool) -> Self {
        if failures == 1 {
            self = self.recurred();
        }
        for (weight, chance) in self.evidence.iter_mut().zip(chances(failures, usual_rate)) {
            *weight *= if worked { chance } else { 1.0 - chance };
        }
        let ignored = if worked || failures >= 2 { 0 } else { self.ignored };
        let was_given_up = self.was_given_up && !worked;
        Self { evidence: normalised(self.evidence), ignored, was_given_up, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs of failures that clear after `length`, retried while a success costs under `limit`
    /// attempts. Gives the odds, and the number of retries.
    fn live(mut odds: RetryOdds, runs: u32, length: u32, limit: f64) -> (RetryOdds, u32) {
        let mut retries = 0;
        for _ in 0..runs {
            let mut failures = 1;
            while failures <= length && odds.attempts_per_success(failures, 0.5) < limit {
                odds = odds.after(failures, 0.5, failures == length);
                (failures, retries) = (failures + 1, retries + 1);
            }
            if failures == 1 {
                odds = odds.passed_up();
            }
        }
        (odds, retries)
    }

    #[test]
    fn unlucky_first_retries_do_not_make_an_action_stuck_for_ever() {
        let unlucky = RetryOdds::new(None).after(1, 0.5, false).after(1, 0.5, false);
        assert!(live(unlucky, 20, 2, 5.0).0.chance(2, 0.5) > 0.8);
    }

    #[test]
    fn a_jam_is_soon_left_alone_and_warns_other_actions() {
        let (jam, retries) = live(RetryOdds::new(None), 50, u32::MAX, 10.0);
        let later = live(jam, 50, u32::MAX, 10.0).1;
        assert!(retries < 25 && later < retries / 2, "{retries}, then {later}");
        let all = BTreeMap::from([(("grip".into(), None), jam)]);
        let warned = RetryOdds::of(&all, &"lift".into(), None);
        assert!(warned.chance(1, 0.5) < 0.7 * RetryOdds::new(None).chance(1, 0.5));
    }
}
