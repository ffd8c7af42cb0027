//! The `[simulation]` section of a problem file, as it is written.

use std::collections::BTreeMap;

use goap_cbr::Feature;
use serde::{Deserialize, Serialize};

/// The truth that agents never see: odds, changes and faults.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Simulation"))]
#[serde(default, deny_unknown_fields)]
pub struct Scenario {
    /// Independent runs, each from an empty memory. By default 10, or fewer if planning is slow.
    pub runs: Option<u32>,
    /// The episodes of each run. By default 200, or fewer if planning is slow.
    pub episodes: Option<u32>,
    /// Features of the circumstances. Each episode draws them afresh, and agents see them.
    pub context: BTreeMap<String, Range>,
    /// The success rate of an action to which no entry of `odds` applies. By default 1.
    pub usual_rate: f64,
    /// True success rates. The last entry that applies wins. Left out, they are drawn from the seed.
    pub odds: Option<Vec<Odds>>,
    /// The faults that are injected.
    pub faults: Faults,
}

impl Default for Scenario {
    fn default() -> Self {
        let (runs, episodes, context, odds, faults) = Default::default();
        Self { runs, episodes, context, usual_rate: 1.0, odds, faults }
    }
}

/// A value of a feature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "expected true, false, a number or a string")]
pub enum Level {
    /// True or false.
    Flag(bool),
    /// A quantity.
    Number(f64),
    /// A name, such as `night`.
    Symbol(String),
}

impl From<&Level> for Feature {
    fn from(level: &Level) -> Self {
        match level {
            Level::Flag(flag) => Self::Flag(*flag),
            Level::Number(number) => Self::Number(*number),
            Level::Symbol(symbol) => Self::Symbol(symbol.as_str().into()),
        }
    }
}

/// The values that a feature takes, all equally likely.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "FeatureRange"))]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a list of values, or a range such as { from = 1, to = 9 }"
)]
pub enum Range {
    /// One of these. Repeat a value to make it commoner.
    OneOf(Vec<Level>),
    /// A number, which is whole if both ends are.
    Between {
        /// The least.
        from: f64,
        /// The greatest.
        to: f64,
    },
}

/// An action's true success rate, in some circumstances or for some time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a table with `action` and `rate`")]
pub struct Odds {
    /// An action's full name, or a template's name for all of its actions.
    pub action: String,
    /// The chance that an attempt works, from 0 to 1.
    pub rate: f64,
    /// Tests of the features in `context`, all of which must hold.
    #[serde(default)]
    pub when: BTreeMap<String, Test>,
    /// It applies once this many episodes are over.
    #[serde(default)]
    pub after: u32,
    /// It applies until this many episodes are over.
    pub until: Option<u32>,
}

impl Odds {
    /// A rate that applies always.
    pub fn new(action: impl Into<String>, rate: f64) -> Self {
        Self { action: action.into(), rate, when: BTreeMap::new(), after: 0, until: None }
    }
}

/// A test of one feature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "FeatureTest"))]
#[serde(untagged, expecting = "expected a value, a list of values, or a table of <, <=, > and >=")]
pub enum Test {
    /// It has this value.
    Is(Level),
    /// It has one of these.
    OneOf(Vec<Level>),
    /// It is a number within these bounds.
    Within(BTreeMap<Bound, f64>),
}

/// A comparison with a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Bound {
    /// Less than it.
    #[serde(rename = "<")]
    Below,
    /// No more than it.
    #[serde(rename = "<=")]
    AtMost,
    /// More than it.
    #[serde(rename = ">")]
    Above,
    /// No less than it.
    #[serde(rename = ">=")]
    AtLeast,
}

impl Test {
    pub(crate) fn holds(&self, feature: &Feature) -> bool {
        match (self, feature) {
            (Self::Is(level), _) => Feature::from(level) == *feature,
            (Self::OneOf(levels), _) => levels.iter().any(|level| Feature::from(level) == *feature),
            (Self::Within(bounds), Feature::Number(number)) => {
                bounds.iter().all(|(bound, limit)| match bound {
                    Bound::Below => number < limit,
                    Bound::AtMost => number <= limit,
                    Bound::Above => number > limit,
                    Bound::AtLeast => number >= limit,
                })
            }
            (Self::Within(_), _) => false,
        }
    }
}

/// Faults that strike whatever the odds. An episode gets at most one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Faults {
    /// The share of episodes that get one. By default 0.5.
    pub rate: f64,
    /// The first and the last attempt that one may strike, counted from 1. By default 3 and 5.
    pub steps: [u32; 2],
    /// The weight in the mix of an action that is out of order for a while. By default 0.4.
    pub tool_failure: f64,
    /// The weight of an attempt that is slow. By default 0.35.
    pub latency: f64,
    /// The weight of an outcome that is observed the wrong way round. By default 0.25.
    pub corrupted_observation: f64,
    /// A tool failure lasts for 1 to this many attempts at the action. By default 4.
    pub outage: u32,
    /// A slow attempt costs this many times as much. By default 3.
    pub slowdown: f64,
}

impl Default for Faults {
    fn default() -> Self {
        Self {
            rate: 0.5,
            steps: [3, 5],
            tool_failure: 0.4,
            latency: 0.35,
            corrupted_observation: 0.25,
            outage: 4,
            slowdown: 3.0,
        }
    }
}
