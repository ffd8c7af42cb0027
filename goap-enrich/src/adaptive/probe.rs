//! When a shunned action deserves another try.
//!
//! Time is counted in attempts, so probing keeps pace with any clock. The wait grows as the square
//! root of the bad spell's length, which balances the cost of probing against that of missing a
//! repair. The surcharge is waived gradually, so a cheap probe comes sooner than a costly one.

use serde::{Deserialize, Serialize};

use super::cell::Trial;

/// The chances that an action sits out until half its surcharge is waived, over the square root of
/// the chances that its spell has lasted.
const PATIENCE: f32 = 4.5;
/// It also sits out at least this many for each attempt of the spell, as after an imported log.
const PATIENCE_PER_ATTEMPT: f32 = 1.2;
/// Up to this share of the wait, so little would be waived that it is not worked out.
const FAR_FROM_DUE: f32 = 0.02;
/// What has always failed in just one kind of situation is less likely to be a passing fault.
const PATIENCE_WITH_NATURE: f32 = 4.0;
/// A rate above this puts an action in good standing, and one below the next starts a bad spell.
const SOUND: f32 = 0.85;
const TROUBLED: f32 = 0.6;
/// An action has its own pace only if it comes up this many times less often than is usual.
const RARE: f32 = 8.0;

/// The present, in attempts at any action.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    pub step: u64,
    /// The usual number of steps from one chance to use an action to the next.
    pub pace: f32,
}

/// The time since an action's first attempt, or since it last fell from good standing.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Spell {
    since: u64,
    /// The step after the last attempt; 0 before the first.
    last: u64,
    attempts: f32,
    /// The steps from one chance to the next, judged by the shortest recent gaps; 0 if unknown.
    pace: f32,
    /// Waiting that a successful probe carried over, so that it is followed up at once.
    credit: f32,
    sound: bool,
    has_fallen: bool,
}

impl Spell {
    /// A spell of `attempts` between two steps.
    pub(super) fn between(since: u64, last: u64, attempts: f32) -> Self {
        Self { since, last: last.max(1), attempts, ..Self::default() }
    }

    pub(super) fn learn(&mut self, trial: Trial, rate: f32) {
        if self.last == 0 {
            self.since = trial.step;
        } else if !trial.is_retry {
            let gap = trial.step.saturating_sub(self.last) as f32 + 1.0;
            self.pace = if self.pace == 0.0 { gap } else { gap.min(self.pace * 1.05) };
            self.credit = self.credit.max(gap);
        }
        if !trial.won {
            self.credit = 0.0;
        }
        if rate > SOUND && self.attempts > 6.0 {
            self.sound = true;
        } else if self.sound && rate < TROUBLED {
            // It takes about three failures to fall.
            (self.since, self.attempts) = (trial.step, 3.0);
            (self.sound, self.has_fallen) = (false, true);
        }
        self.attempts += trial.weight();
        self.last = trial.step + 1;
    }

    /// The share of a bad spell that has passed since its last attempt.
    #[inline]
    pub(super) fn idleness(&self, step: u64) -> f32 {
        if self.last == 0 || self.sound {
            return 0.0;
        }
        step.saturating_sub(self.last) as f32 / (step.saturating_sub(self.since) as f32 + 20.0)
    }

    /// The share of the surcharge to waive. A `narrow` spell is of one kind of situation only.
    #[inline]
    pub(super) fn waiver(&self, clock: Clock, narrow: bool) -> f32 {
        if self.last == 0 {
            return 0.0;
        }
        let pace = clock.pace.max(self.pace / RARE);
        // All of these are in steps, of which `pace` make one chance.
        let waited = (clock.step.saturating_sub(self.last) as f32).max(self.credit);
        let length = self.last.saturating_sub(self.since) as f32;
        let least_wait = PATIENCE_PER_ATTEMPT * self.attempts * pace;
        if waited < FAR_FROM_DUE * least_wait {
            return 0.0;
        }
        let wait = (PATIENCE * (pace * (length + pace)).sqrt()).max(least_wait);
        let due =
            waited / if narrow && !self.has_fallen { PATIENCE_WITH_NATURE * wait } else { wait };
        let odds = due * due.sqrt().sqrt();
        odds / (1.0 + odds)
    }
}
