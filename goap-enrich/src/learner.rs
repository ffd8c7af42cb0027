use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use goap_cbr::{CaseBase, CaseId, CaseRef, Forgetting, Name, Similarity, Situation};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::adaptive::Adaptive;
use crate::{Preset, Settings, SettingsError};

/// Under the adaptive preset, a similar case counts half after this many newer similar attempts.
const SIMILAR_HALF_LIFE: u32 = 64;

/// Learns from outcomes how likely each action is to work, and turns that into multipliers.
///
/// ```
/// use goap_cbr::{Attempt, Case, Context, Time};
/// use goap_enrich::{Learner, Query};
///
/// let mut learner = Learner::default();
/// let [wet, dry] = [true, false].map(|rain| Context::new().with("rain", rain));
/// for tick in 0..20 {
///     let at = Time::from_ticks(tick);
///     learner.record(&Case::new(at, wet.clone()).with(Attempt::new("ford", false)));
///     learner.record(&Case::new(at, dry.clone()).with(Attempt::new("ford", true)));
/// }
/// let cost = |context| learner.estimate(Query::new("ford", context, Time::from_ticks(20)));
/// assert!(cost(&wet).multiplier > 5.0 && cost(&dry).multiplier < 1.1);
/// ```
///
/// It serialises with serde, and a loaded copy goes on exactly as the original would.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Learner {
    pub(crate) settings: Settings,
    pub(crate) cases: CaseBase,
    pub(crate) adaptive: Adaptive,
    /// Differs between learners with the same cases and other settings.
    #[serde(skip)]
    pub(crate) setup: u64,
}

impl Default for Learner {
    fn default() -> Self {
        let (settings, cases, adaptive, setup) = Default::default();
        let mut learner = Self { settings, cases, adaptive, setup };
        learner.apply_settings();
        learner
    }
}

impl Learner {
    /// The version of the serialised form. One that was saved under another must be rebuilt from
    /// its cases.
    pub const FORMAT: u32 = 1;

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

    /// Changes the settings and keeps what was learned. After a change of the preset or of the
    /// features' rules, the tallies of similar cases start again from the cases kept whole.
    ///
    /// # Errors
    /// A setting is out of range; nothing changes.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), SettingsError> {
        settings.check()?;
        let old = std::mem::replace(&mut self.settings, settings);
        self.apply_settings();
        if (old.preset, &old.features) != (self.settings.preset, &self.settings.features) {
            self.adaptive.ignore(self.cases.similarity());
            self.restart_summaries();
        }
        self.cases.set_max_cases(self.settings.max_cases);
        Ok(())
    }

    /// Gives the likeness, from 0 to 1, of a recorded situation (the second) to a present one.
    ///
    /// The function is not saved with the learner, so set it again after loading.
    pub fn set_similarity(
        &mut self,
        likeness: impl Fn(Situation<'_>, Situation<'_>) -> f64 + Send + Sync + 'static,
    ) {
        self.change_setup(std::any::type_name_of_val(&likeness));
        self.cases.set_similarity(self.cases.similarity().clone().custom(likeness));
        // Summaries that hold every feature, or more cases than are whole, are better kept.
        if !self.cases.has_summaries() || self.cases.len() as u64 == self.cases.recorded() {
            self.restart_summaries();
        }
    }

    /// See [`CaseBase::set_origin`].
    pub fn set_origin(&mut self, origin: u64) {
        self.cases.set_origin(origin);
    }

    /// Learns from a `&Case` or a [`CaseRef`], and returns its id. A case whose id is already
    /// known changes nothing, and gives `None`.
    pub fn record<'a>(&mut self, case: impl Into<CaseRef<'a>>) -> Option<CaseId> {
        let case = case.into();
        if case.id.is_some_and(|id| self.cases.knows(id)) {
            return None;
        }
        if self.settings.preset == Preset::Adaptive {
            self.adaptive.judge_similar(case, &self.cases);
        }
        self.adaptive.learn(case, self.cases.similarity());
        self.cases.record(case)
    }

    /// Learns from the whole cases of another base that are new here, and returns their number.
    pub fn merge(&mut self, other: &CaseBase) -> usize {
        other.iter().filter_map(|case| self.record(&case)).count()
    }

    /// The cases.
    pub fn cases(&self) -> &CaseBase {
        &self.cases
    }

    /// A copy that keeps only the newest `keep` cases whole, and is quick to save and load. It
    /// gives the same estimates, except that embeddings are compared with whole cases only.
    #[must_use]
    pub fn summarised(&self, keep: usize) -> Self {
        let (settings, adaptive) = (self.settings.clone(), self.adaptive.clone());
        Self {
            settings,
            adaptive,
            cases: self.cases.summarised(keep),
            setup: hash((self.setup, keep)),
        }
    }

    /// The names of the actions that have a record, in the order of their first attempts.
    pub fn actions(&self) -> impl Iterator<Item = &Name> {
        self.adaptive.actions.keys()
    }

    fn apply_settings(&mut self) {
        let adaptive = self.settings.preset == Preset::Adaptive;
        let similarity =
            Similarity::new(&self.settings.features).with_custom_of(self.cases.similarity());
        self.cases.set_similarity(if adaptive { similarity.declared_only() } else { similarity });
        let by_age = self.settings.half_life.map(|life| (self.settings.decay, life));
        self.cases.set_forgetting(Forgetting {
            by_age,
            by_attempts: adaptive.then_some(SIMILAR_HALF_LIFE),
        });
        self.adaptive.ageing = by_age;
        self.change_setup(format!("{:?}", self.settings));
    }

    fn change_setup(&mut self, change: impl Hash) {
        self.setup = hash((self.setup, change));
    }

    fn restart_summaries(&mut self) {
        let textbook = self.settings.preset == Preset::Textbook;
        self.cases.keep_summaries(textbook || self.cases.similarity().is_declared());
    }
}

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

impl Serialize for Learner {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Learner {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut learner = Self::deserialize(deserializer)?;
        learner.settings.check().map_err(de::Error::custom)?;
        if !learner.adaptive.is_consistent() {
            return Err(de::Error::custom("the saved learner is damaged: its tables disagree"));
        }
        learner.apply_settings();
        Ok(learner)
    }
}
