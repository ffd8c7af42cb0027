use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use goap_cbr::{CaseBase, Decay, FeatureRule, Span};
use serde::{Deserialize, Serialize};

/// How success rates are estimated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Preset {
    /// Learns which features matter and how fast to forget, shrinks thin evidence toward a
    /// prior, notices bursts of failure, and probes shunned actions.
    #[default]
    Adaptive,
    /// Weighted successes over weighted attempts, and nothing else: 40% failures cost 1.67×.
    Textbook,
}

/// How a [`Learner`](crate::Learner) learns. This is the `[learning]` section of a problem file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Learning"))]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// How success rates are estimated.
    pub preset: Preset,
    /// The largest multiplier.
    pub cap: f64,
    /// An action's multiplier is 1 until this many attempts bear on it.
    pub min_evidence: f64,
    /// The age at which evidence counts half. Left out, the adaptive preset forgets as fast as
    /// outcomes show the world to change, and the textbook preset never forgets.
    pub half_life: Option<Span>,
    /// How evidence loses weight with age, if there is a half-life.
    pub decay: Decay,
    /// Whether a shunned action is tried again now and then. Risky actions never are.
    pub probing: bool,
    /// Whether observed costs correct the declared ones.
    pub learn_costs: bool,
    /// How many of the newest cases are kept whole in memory. Older ones live on in summaries.
    pub max_cases: usize,
    /// Weights and similarities of features, by name. None need be declared.
    pub features: BTreeMap<String, FeatureRule>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            preset: Preset::Adaptive,
            cap: 10.0,
            min_evidence: 3.0,
            half_life: None,
            decay: Decay::Exponential,
            probing: true,
            learn_costs: false,
            max_cases: CaseBase::DEFAULT_MAX_CASES,
            features: BTreeMap::new(),
        }
    }
}

/// A setting that is out of range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{}` is {value}, and must be {expected}", path.join("."))]
pub struct SettingsError {
    /// The keys that lead to it, such as `["features", "load", "scale"]`.
    pub path: Vec<String>,
    value: f64,
    expected: &'static str,
}

type Limit = (RangeInclusive<f64>, &'static str);
const CAP: Limit = (1.0..=1e12, "from 1 to 1e12");
const AMOUNT: Limit = (0.0..=1e12, "from 0 to 1e12");
const POSITIVE: Limit = (f64::MIN_POSITIVE..=f64::MAX, "above 0 and finite");
const SHARE: Limit = (0.0..=1.0, "from 0 to 1");

impl Settings {
    /// The defaults, with [`Preset::Textbook`].
    pub fn textbook() -> Self {
        Self { preset: Preset::Textbook, ..Self::default() }
    }

    /// Checks every number.
    ///
    /// # Errors
    /// The first that is out of range.
    pub fn check(&self) -> Result<(), SettingsError> {
        within(&["cap"], self.cap, CAP)?;
        within(&["min_evidence"], self.min_evidence, AMOUNT)?;
        for (name, rule) in &self.features {
            within(&["features", name, "weight"], rule.weight, AMOUNT)?;
            within(&["features", name, "scale"], rule.scale.unwrap_or(1.0), POSITIVE)?;
            within(&["features", name, "min_cosine"], rule.min_cosine, SHARE)?;
            for (symbol, others) in &rule.similar {
                for (other, &likeness) in others {
                    within(&["features", name, "similar", symbol, other], likeness, SHARE)?;
                }
            }
        }
        Ok(())
    }
}

fn within(path: &[&str], value: f64, (range, expected): Limit) -> Result<(), SettingsError> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(SettingsError { path: path.iter().map(ToString::to_string).collect(), value, expected })
}
