use std::collections::BTreeMap;

use goap_cbr::{CaseBase, CaseId, CaseRef, Name};
use serde::{Deserialize, Serialize};

use crate::{Adjustment, Estimate, Explanation, Query, Settings, SettingsError};

/// Learns from outcomes how likely each action is to work, and turns that into multipliers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Learner {
    settings: Settings,
    cases: CaseBase,
    counts: BTreeMap<Name, (u64, u64)>,
}

impl Learner {
    /// The version of the serialised form. One that was saved under another must be rebuilt from
    /// its cases.
    pub const FORMAT: u32 = 0;

    /// A learner that knows nothing yet. [`Learner::default`] has the default settings.
    ///
    /// # Errors
    /// A setting is out of range.
    pub fn new(settings: Settings) -> Result<Self, SettingsError> {
        let mut learner = Self::default();
        learner.set_settings(settings)?;
        Ok(learner)
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes the settings and keeps what was learned.
    ///
    /// # Errors
    /// A setting is out of range; nothing changes.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), SettingsError> {
        settings.check()?;
        self.cases.set_max_cases(settings.max_cases);
        self.settings = settings;
        Ok(())
    }

    /// See [`CaseBase::set_origin`].
    pub fn set_origin(&mut self, origin: u64) {
        self.cases.set_origin(origin);
    }

    /// Learns from a `&Case` or a [`CaseRef`], and returns its id. A case whose id is already
    /// known changes nothing, and gives `None`.
    pub fn record<'a>(&mut self, case: impl Into<CaseRef<'a>>) -> Option<CaseId> {
        let case = case.into();
        let id = self.cases.record(case)?;
        for attempt in case.attempts {
            if let Some(won) = attempt.outcome.succeeded() {
                let counts = self.counts.entry(attempt.action.clone()).or_default();
                *counts = (counts.0 + u64::from(won), counts.1 + 1);
            }
        }
        Some(id)
    }

    /// Learns from the whole cases of another base that are new here, and returns their number.
    pub fn merge(&mut self, other: &CaseBase) -> usize {
        other.iter().filter_map(|case| self.record(&case)).count()
    }

    /// The cases.
    pub fn cases(&self) -> &CaseBase {
        &self.cases
    }

    /// A copy that keeps only the newest `keep` cases whole, and is quick to save and load.
    #[must_use]
    pub fn summarised(&self, keep: usize) -> Self {
        let (settings, counts) = (self.settings.clone(), self.counts.clone());
        Self { settings, counts, cases: self.cases.summarised(keep) }
    }

    /// The names of the actions that have a record.
    pub fn actions(&self) -> impl Iterator<Item = &Name> {
        self.counts.keys()
    }

    /// The success rate and the multiplier of one action.
    pub fn estimate(&self, query: Query<'_>) -> Estimate {
        let (wins, samples) = self.counts.get(query.action).copied().unwrap_or_default();
        let _ = (query.context, query.features, query.at, query.risky);
        let evidence = samples as f64;
        let success_rate = (wins as f64 + 0.9) / (evidence + 1.0);
        let margin = 1.645 * (success_rate * (1.0 - success_rate) / (evidence + 1.0)).sqrt();
        let thin = evidence < self.settings.min_evidence;
        Estimate {
            success_rate,
            low: (success_rate - margin).max(0.0),
            high: (success_rate + margin).min(1.0),
            evidence,
            samples,
            multiplier: if thin { 1.0 } else { success_rate.recip().min(self.settings.cap) },
            observed_cost: None,
        }
    }

    /// The estimate, with its reasons.
    pub fn explain(&self, query: Query<'_>) -> Explanation {
        let estimate = self.estimate(query);
        let counts = self.counts.get(query.action);
        let thin = estimate.evidence < self.settings.min_evidence;
        Explanation {
            action: query.action.into(),
            estimate,
            overall_rate: counts.map(|&(wins, samples)| wins as f64 / samples as f64),
            recent_shift: 0.0,
            adjustment: thin.then_some(Adjustment::ThinEvidence),
            features: Vec::new(),
            closest: Vec::new(),
        }
    }
}
