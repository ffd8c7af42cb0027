//! The default estimator. Its time and memory do not depend on the number of cases.

mod burst;
mod cell;
mod forecast;
mod kin;
mod model;
mod priors;
mod probe;
mod record;
mod relevance;
mod search;
mod split;
mod thresholds;
mod window;

use foldhash::fast::FixedState;
use goap_cbr::{Attempt, CaseBase, CaseRef, Decay, Name, Related, Similarity, Situation, Span};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use burst::{Bursts, Last};
pub(crate) use cell::Belief;
use cell::Trial;
pub(crate) use forecast::Forecast;
pub(crate) use kin::Kin;
use model::Model;
use priors::Priors;
pub(crate) use record::Record;
use record::{Family, schema_of};
use relevance::Relevance;

/// The most, in nats, that similar cases can lead or trail an action's own model by.
const MAX_SIMILAR_LEAD: f32 = 6.0;
/// Similar cases are judged on all attempts up to this many cases, and on ever fewer after, so
/// that recording does not slow down.
const JUDGED_CASES: usize = 2048;

/// The most that a retry marked by the caller counts for, after this many failures.
fn chosen_retry_eighths(failures: u32) -> u8 {
    match failures {
        ..=1 => 2,
        2..=3 => 1,
        _ => 0,
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Adaptive {
    pub actions: IndexMap<Name, Record, FixedState>,
    families: IndexMap<Name, Family, FixedState>,
    /// The number of successes and failures so far.
    step: u64,
    priors: Priors,
    bursts: Bursts,
    relevance: Relevance,
    pub ageing: Option<(Decay, Span)>,
}

/// Where an action's record was last found, perhaps in another learner.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bookmark {
    index: usize,
    name: u64,
}

impl Bookmark {
    pub(crate) const NONE: Self = Self { index: usize::MAX, name: 0 };
}

impl Adaptive {
    /// Scores similar cases against each action's own model. The case must not be in the base yet.
    pub(crate) fn judge_similar(&mut self, case: CaseRef<'_>, cases: &CaseBase) {
        let due = cases.fingerprint().is_multiple_of((cases.len() / JUDGED_CASES + 1) as u64);
        if !cases.can_tally() || !due {
            return;
        }
        let mut related = Related::default();
        for attempts in case.attempts.chunk_by(|a, b| a.action == b.action) {
            let Attempt { action, features, outcome, .. } = &attempts[0];
            let situation = Situation { context: case.context, features };
            if let Some(won) = outcome.succeeded()
                && let Some(tally) = cases.tally(action, situation, case.at, &mut related)
                && let Some(record) = self.actions.get_mut(action)
            {
                let own = record.model.belief(situation, record.prior, case.at, self.ageing).rate;
                let [own, similar] = [own, forecast::similar_belief(&tally, own).rate]
                    .map(|rate| if won { rate } else { 1.0 - rate }.max(1e-6));
                let lead = record.similar_lead + libm::logf(similar / own);
                record.similar_lead = lead.clamp(-MAX_SIMILAR_LEAD, MAX_SIMILAR_LEAD);
            }
        }
    }

    pub(crate) fn learn(&mut self, case: CaseRef<'_>, similarity: &Similarity) {
        let case_start = self.step;
        for attempt in case.attempts {
            let Some(won) = attempt.outcome.succeeded() else { continue };
            let situation = Situation { context: case.context, features: &attempt.features };
            let (step, at, habits) = (self.step, case.at, self.priors.habits(self.ageing));
            let index = self.enrol(&attempt.action);
            let record = &mut self.actions[index];
            let (retry, least) =
                record.retry(attempt, situation, Last { step, at, won }, case_start);
            // A caller that counts its retries chooses them too, and has its own odds for them.
            // What it asks here is how a first try will go, of which an outage says little.
            let is_chosen_retry = attempt.retry.is_some_and(|failures| failures > 0);
            let most = if is_chosen_retry { chosen_retry_eighths(retry) } else { u8::MAX };
            let eighths = self.priors.retry_eighths(retry).max(least).min(most);
            let mut trial =
                Trial { step, at, prior: self.priors.rate(), eighths, won, is_retry: retry > 0 };

            if let Some((_, family)) =
                record.family.and_then(|index| self.families.get_index_mut(index))
            {
                // A much-used member must not drown out the others.
                let eighths = (16 * u64::from(eighths)).div_ceil(16 + record.samples) as u8;
                let shared = Trial { eighths, ..trial };
                let rate =
                    family.model.learn(shared, situation, habits, similarity, &mut self.relevance);
                family.samples += 1;
                trial.prior = family.prior(rate, trial.prior);
            }
            let rate =
                record.model.learn(trial, situation, habits, similarity, &mut self.relevance);
            if is_chosen_retry {
                self.bursts.latest = self.bursts.latest.max(at);
            } else {
                self.bursts.learn(rate, record.last, trial);
            }
            record.close(trial, situation, (retry, rate), &mut self.priors);
            record.costs.learn(attempt);
            self.step += 1;
        }
    }

    /// An action's record. `bookmark` spares the look-up by name the next time.
    #[inline]
    pub(crate) fn record_of(&self, action: &str, bookmark: &mut Bookmark) -> Option<&Record> {
        let marked = self.actions.get_index(bookmark.index);
        if let Some((_, record)) = marked.filter(|(name, _)| name.fingerprint() == bookmark.name) {
            return Some(record);
        }
        let (index, name, record) = self.actions.get_full(action)?;
        *bookmark = Bookmark { index, name: name.fingerprint() };
        Some(record)
    }

    /// The index of an action's record, which is made if need be.
    fn enrol(&mut self, action: &Name) -> usize {
        if let Some(index) = self.actions.get_index_of(action) {
            return index;
        }
        let habits = self.priors.habits(self.ageing);
        let family = schema_of(action).map(|schema| {
            let entry = self.families.entry(schema.into());
            let index = entry.index();
            let new = || Family { model: Model::new(habits), members: 0, samples: 0 };
            entry.or_insert_with(new).members += 1;
            index
        });
        self.actions.insert_full(action.clone(), Record::new(habits, family)).0
    }

    /// Drops what was learned about features that are now to be ignored.
    pub(crate) fn ignore(&mut self, similarity: &Similarity) {
        let families = self.families.values_mut().map(|family| &mut family.model);
        for model in self.actions.values_mut().map(|record| &mut record.model).chain(families) {
            model.ignore(similarity);
        }
    }

    /// Whether a loaded estimator is safe to index into.
    pub(crate) fn is_consistent(&self) -> bool {
        let families = self.families.values().map(|family| &family.model);
        self.actions.values().map(|record| &record.model).chain(families).all(Model::is_consistent)
    }
}
