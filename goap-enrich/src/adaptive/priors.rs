//! What all actions together say about the next one.

use goap_cbr::{Decay, Span};
use serde::{Deserialize, Serialize};

use super::cell::{Habits, Trial};

const FIRST_RATE: f32 = 0.8;
const FIRST_HAZARD: f32 = 0.005;
/// The number of attempts that the first guess at the hazard is worth.
const HAZARD_WEIGHT: f32 = 500.0;

/// A ratio of two sums that slowly forget.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Ratio(f32, f32);

impl Ratio {
    fn add(&mut self, part: f32, whole: f32, keep: f32) {
        *self = Self(self.0 * keep + part, self.1 * keep + whole);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Priors {
    /// Successes among each action's first few attempts, so that every action has an equal say.
    early: Ratio,
    /// Changes of rate for each attempt.
    changes: Ratio,
    /// The share of actions whose rate is close to the prior.
    typical: f32,
    /// The share of the expected successes that early retries fall short by.
    stickiness: Ratio,
    /// The usual number of attempts from one use of an action to its next.
    pub pace: f32,
}

impl Default for Priors {
    fn default() -> Self {
        let (changes, stickiness) = (Ratio(0.0, 0.0), Ratio(0.0, 20.0));
        Self { early: Ratio(4.0 * FIRST_RATE, 4.0), changes, typical: 0.2, stickiness, pace: 4.0 }
    }
}

impl Priors {
    /// The rate to expect of an action that was never tried.
    pub(super) fn rate(&self) -> f32 {
        (self.early.0 / self.early.1).clamp(0.02, 0.995)
    }

    pub(super) fn habits(&self, ageing: Option<(Decay, Span)>) -> Habits {
        let hazard =
            (self.changes.0 + FIRST_HAZARD * HAZARD_WEIGHT) / (self.changes.1 + HAZARD_WEIGHT);
        Habits { hazard: hazard.min(0.3), typical: self.typical, ageing }
    }

    /// What an attempt after `failures` in a row is worth, in eighths. The more retries tend to
    /// share their first try's fate, the less they say of the rate.
    pub(super) fn retry_eighths(&self, failures: u32) -> u8 {
        if failures == 0 {
            return 8;
        }
        let stickiness = (self.stickiness.0 / self.stickiness.1).clamp(0.0, 0.9);
        let odds = stickiness / (1.0 - stickiness);
        let discount = (0.1 + 0.5 * odds * odds).min(8.0);
        (8.0 / (1.0 + discount * failures as f32)).round() as u8
    }

    pub(super) fn learn_early(&mut self, trial: Trial) {
        self.early.add(trial.weight() * f32::from(trial.won), trial.weight(), 0.998);
    }

    pub(super) fn learn_retry(&mut self, rate_at_first_try: f32, won: bool) {
        self.stickiness.add(rate_at_first_try - f32::from(won), rate_at_first_try.max(0.01), 0.995);
    }

    pub(super) fn learn_gap(&mut self, steps: u64) {
        self.pace += 0.05 * ((steps as f32).clamp(1.0, 2.0 * self.pace.max(1.0)) - self.pace);
    }

    pub(super) fn learn_changes(&mut self, changes: f32, trial: Trial) {
        self.changes.add(changes * trial.weight(), trial.exposure(), 0.9997);
    }

    pub(super) fn learn_typical(&mut self, chance: f32) {
        self.typical += 0.05 * (chance.clamp(0.05, 0.95) - self.typical);
    }
}
