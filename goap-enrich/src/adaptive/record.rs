//! Everything kept about one action, and about one schema of actions.

use goap_cbr::{Attempt, Situation, Time};
use serde::{Deserialize, Serialize};

use super::burst::{Last, band_end};
use super::cell::{Habits, Trial};
use super::model::Model;
use super::priors::Priors;
use crate::costs::Costs;

/// In separate cases, an attempt within this many seconds of a failure can be its retry.
const RETRY_SECONDS: f64 = 300.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(super) model: Model,
    /// The index of its schema's family.
    pub(super) family: Option<usize>,
    pub wins: u64,
    pub samples: u64,
    pub costs: Costs,
    pub(super) last: Option<Last>,
    /// The prior at the last attempt.
    pub(super) prior: f32,
    /// How many nats better than its own model the action's similar cases have predicted.
    pub(super) similar_lead: f32,
    /// The failures in a row so far, the fingerprint of their context, and the rate before them.
    run: (u32, u64, f32),
}

/// The actions of one schema, taken as one. Its estimate is the prior of each.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Family {
    pub model: Model,
    pub members: u32,
    pub samples: u64,
}

impl Family {
    /// One member says little of the rest, and many say much.
    pub(super) fn prior(&self, rate: f32, general: f32) -> f32 {
        rate + (general - rate) / (self.members as f32 + 1.0)
    }
}

/// `goto` for `goto(kitchen)`, and `move` for `(move a b)`.
pub(super) fn schema_of(action: &str) -> Option<&str> {
    let inside = action.strip_suffix(')')?;
    let (schema, _) =
        inside.strip_prefix('(').map_or(inside.split_once('('), |s| s.split_once(' '))?;
    Some(schema)
}

impl Record {
    pub(super) fn new(habits: Habits, family: Option<usize>) -> Self {
        let (model, (wins, samples, costs, last, prior, run)) =
            (Model::new(habits), Default::default());
        // What the user declares to be alike is believed until outcomes say otherwise.
        Self { model, family, wins, samples, costs, last, prior, similar_lead: 2.0, run }
    }

    /// The time of the last attempt.
    pub(crate) fn latest(&self) -> Option<Time> {
        self.last.map(|last| last.at)
    }

    /// A time up to which the age of the last attempt bears on forecasts as it does `at`.
    #[inline]
    pub(crate) fn steady_until(&self, at: Time) -> Option<Time> {
        self.latest().map(|latest| band_end(at, latest))
    }

    /// The failures in a row before an attempt, and the fewest eighths that it may count for.
    pub(super) fn retry(
        &self,
        attempt: &Attempt,
        situation: Situation<'_>,
        now: Last,
        case_start: u64,
    ) -> (u32, u8) {
        let (failures, context, _) = self.run;
        match (attempt.retry, self.last) {
            (Some(failures), _) => (failures, 0),
            (None, Some(last)) if last.step >= case_start => (failures, 0),
            // These may as well be separate episodes, so they never count for nothing.
            (None, Some(last))
                if last.step + 1 == now.step
                    && context == situation.context.fingerprint()
                    && now.at.seconds_since(last.at) <= RETRY_SECONDS =>
            {
                (failures, 2)
            }
            _ => (0, 8),
        }
    }

    /// Counts an attempt that the model has learned from, and shares its lessons.
    pub(super) fn close(
        &mut self,
        trial: Trial,
        situation: Situation<'_>,
        (retry, rate): (u32, f32),
        priors: &mut Priors,
    ) {
        let (mut changes, mut typical) = (0.0, 0.0);
        self.model.for_each_cell(situation, |_, cell, weight| {
            changes += weight * cell.changes();
            typical += weight * cell.typical();
        });
        priors.learn_changes(changes, trial);
        match self.samples {
            0..3 => priors.learn_early(trial),
            5 => priors.learn_typical(typical),
            _ => {}
        }
        match (retry, self.last) {
            (0, Some(last)) => priors.learn_gap(trial.step.saturating_sub(last.step)),
            (1..=3, _) => priors.learn_retry(self.run.2, trial.won),
            _ => {}
        }
        let failures = if trial.won { 0 } else { retry.saturating_add(1) };
        let first_rate = if retry == 0 { rate } else { self.run.2 };
        self.run = (failures, situation.context.fingerprint(), first_rate);
        self.last = Some(Last { step: trial.step, at: trial.at, won: trial.won });
        self.prior = trial.prior;
        self.wins += u64::from(trial.won);
        self.samples += 1;
    }
}
