use std::time::Duration;

use goap_cbr::Span;
use serde::{Deserialize, Serialize};

use crate::{AgentError, error::ensure};

/// When an agent plans.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Strategy {
    /// Plans once. It retries a failed step while that is worth it, and concedes if the plan breaks.
    Decomposition,
    /// Plans afresh before each step.
    Dispatch,
    /// Follows its plan, watches it, and repairs it.
    #[default]
    Adaptive,
}

/// What an agent does about a failed step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum OnFailure {
    /// Persists, refines or concedes, whichever has the least expected cost.
    #[default]
    Weigh,
    /// Retries up to `max_retries` times, and only then looks for another way.
    Retry,
    /// Takes another way at once, and retries only if there is none.
    Replan,
}

/// When outcomes reach the memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Learning {
    /// As they happen.
    #[default]
    Online,
    /// When the episode ends.
    BetweenEpisodes,
    /// Never. What the memory already holds is still used.
    Off,
}

/// Which plans and repairs are kept for reuse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum PlanMemory {
    /// Those of episodes that reached their goal with a PEI of 0.8 and a TI of 4, or more.
    #[default]
    Filtered,
    /// Those of every episode.
    Unfiltered,
    /// None, and none is recalled.
    Off,
}

/// How an agent decides. The `[agent]` section of a problem file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "AgentSettings"))]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// When to plan.
    pub strategy: Strategy,
    /// What to do about a failed step.
    pub on_failure: OnFailure,
    /// When outcomes reach the memory.
    pub learning: Learning,
    /// Which plans and repairs are kept for reuse.
    pub plan_memory: PlanMemory,
    /// The plan is reconsidered when PEI falls below this. By default 0.7; 0 switches that off.
    pub pei_threshold: f64,
    /// The most retries of one action in a row. By default 25.
    pub max_retries: u32,
    /// The most changes of plan in one episode. By default 100.
    pub max_revisions: u32,
    /// How many levels of finer actions may be opened. By default 3.
    pub max_depth: u32,
    /// A step with a declared risk above this needs approval. By default 0.8.
    pub max_risk: f64,
    /// A step with any declared risk needs approval if the lower bound of its success rate is
    /// below this. By default 0.7.
    pub min_confidence: f64,
    /// Another goal takes over only if its priority is higher by this share. By default 0.1.
    pub switch_margin: f64,
    /// An action that is told to stop and never reports counts as stopped after this long. By
    /// default 60 seconds or ticks.
    pub stop_timeout: Span,
    /// A conceded goal competes again after this long. An agent with nothing else to do tries it
    /// sooner if a fact that it depends on changes. By default 300 seconds or ticks.
    pub cooldown: Span,
    /// The facts that outcomes are recorded with. By default all, or in a domain of more than 32,
    /// the 32 that the most actions change.
    pub features: Option<Vec<String>>,
    /// The most effort that one search spends. By default twenty million.
    pub max_effort: u64,
    /// The most memory that one search fills, in MiB. By default 1024.
    pub max_memory: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            strategy: Strategy::default(),
            on_failure: OnFailure::default(),
            learning: Learning::default(),
            plan_memory: PlanMemory::default(),
            pei_threshold: 0.7,
            max_retries: 25,
            max_revisions: 100,
            max_depth: 3,
            max_risk: 0.8,
            min_confidence: 0.7,
            switch_margin: 0.1,
            stop_timeout: Duration::from_mins(1).into(),
            cooldown: Duration::from_mins(5).into(),
            features: None,
            max_effort: goap_core::Limits::default().effort,
            max_memory: (goap_core::Limits::default().memory >> 20) as u32,
        }
    }
}

impl Settings {
    pub(crate) fn check(&self) -> Result<(), AgentError> {
        let shares = [
            ("pei_threshold", self.pei_threshold),
            ("max_risk", self.max_risk),
            ("min_confidence", self.min_confidence),
            ("switch_margin", self.switch_margin),
        ];
        shares.into_iter().try_for_each(|(name, share)| {
            ensure((0.0..=1.0).contains(&share), name, share, "from 0 to 1")
        })
    }
}
