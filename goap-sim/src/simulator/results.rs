//! What a simulation found. Its size does not grow with the number of episodes.

use std::collections::BTreeMap;

use goap_agent::{Event, Reason};
use serde::{Deserialize, Serialize};

use crate::Contender;

/// All that a simulation found. Episodes are counted from 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// The seed of every draw.
    pub seed: u64,
    /// The independent runs, each of which starts with an empty memory.
    pub runs: u32,
    /// The episodes of each run.
    pub episodes: u32,
    /// The first of the episodes that a `final_cost` is over.
    pub final_from: u32,
    /// Whether the odds were drawn from the seed, because the problem gave none.
    pub default_odds: bool,
    /// Each agent's figures, in the order of [`Contender::ALL`].
    pub agents: Vec<AgentResult>,
    /// `full` against each baseline, and the oracle against `full`.
    pub comparisons: Vec<Comparison>,
    /// What each component adds.
    pub ablation: Vec<Comparison>,
    /// The FRR of `full_lmin` less that of `full`, if there were faults.
    pub estimation_gap: Option<f64>,
    /// When the true odds change, in order; at most 32.
    pub changes: Vec<Change>,
    /// The plans before and after learning, unless the goal holds from the start.
    pub plans: Option<Plans>,
    /// An eventful episode of `full`, from the first run.
    pub sample: Option<SampleEpisode>,
    /// What `full` made of the odds in the first run, for at most 24 actions. Those that failed
    /// the most come first.
    pub rates: Vec<RateHistory>,
}

impl Results {
    /// The figures of one agent.
    pub fn agent(&self, name: Contender) -> Option<&AgentResult> {
        self.agents.iter().find(|agent| agent.name == name)
    }
}

/// A mean over independent runs, with its 95% interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    /// The mean.
    pub mean: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

/// How one agent did. PEI and FRR are measured against the oracle's plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentResult {
    /// Which agent.
    pub name: Contender,
    /// The setting that served a baseline best, such as `max_retries = 2`.
    pub tuning: Option<String>,
    /// The share of episodes that reached the goal.
    pub success_rate: f64,
    /// What an episode cost.
    pub mean_cost: f64,
    /// The same, over the episodes from [`Results::final_from`] on.
    pub final_cost: f64,
    /// Planning efficiency, from 0 to 1.
    pub pei: f64,
    /// PEI just before an injected fault, if there were any.
    pub pei_before_fault: Option<f64>,
    /// PEI at the end of those episodes.
    pub pei_after_fault: Option<f64>,
    /// Failure resilience, from 0 to 1, over the episodes with a fault, if there were any.
    pub frr: Option<f64>,
    /// Traceability, from 1 to 5.
    pub ti: f64,
    /// Searches in an episode.
    pub searches: f64,
    /// States expanded in an episode.
    pub expansions: f64,
    /// Each of the figures above with its interval, under the same name.
    pub intervals: BTreeMap<String, Interval>,
    /// Why episodes missed the goal, the commonest cause first; at most 8.
    pub causes: Vec<Cause>,
    /// The learning curve, in at most 60 points. Every agent's points cover the same episodes.
    pub curve: Vec<CurvePoint>,
}

/// One reason why episodes missed the goal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    /// Why the agent gave up. `None` if it never stopped trying.
    pub reason: Option<Reason>,
    /// The same in words.
    pub description: String,
    /// The last action that failed.
    pub action: Option<String>,
    /// How many episodes ended so, over all runs.
    pub episodes: u64,
}

/// A stretch of episodes, over all runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CurvePoint {
    /// Its first episode.
    pub episode: u32,
    /// What an episode cost.
    pub cost: Interval,
    /// The share that reached the goal.
    pub success_rate: f64,
    /// The mean PEI.
    pub pei: f64,
}

/// One agent against another, over all episodes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// What sets them apart, such as `quality filter`.
    pub component: String,
    /// The agent that has it.
    pub agent: Contender,
    /// The agent that lacks it.
    pub baseline: Contender,
    /// The difference in mean cost.
    pub cost: Difference,
    /// The difference in success rate.
    pub success_rate: Difference,
    /// The difference in FRR, if there were faults.
    pub frr: Option<Difference>,
    /// By success rate if that differs significantly, or else by cost, or else by FRR.
    pub verdict: Verdict,
}

/// An agent's figure less the baseline's, with Welch's t-test over independent runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// The difference of the means.
    pub difference: Interval,
    /// The two-sided p-value, after Bonferroni's correction.
    pub p: f64,
    /// Cohen's d. `None` if neither figure varies between runs.
    pub cohens_d: Option<f64>,
}

/// What a comparison shows, at a corrected p below 0.05.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The agent does better than the baseline.
    Helps,
    /// No difference was found.
    AddsNothing,
    /// The agent does worse.
    Hurts,
}

/// A moment at which the true odds change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    /// The first episode under the new odds.
    pub episode: u32,
    /// The actions or templates whose odds change.
    pub actions: Vec<String>,
}

/// Plans from the start state, in the same circumstances, at the end of the first run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plans {
    /// Each feature of the circumstances, with its value.
    pub context: BTreeMap<String, String>,
    /// On declared costs.
    pub before: ShownPlan,
    /// On what `full` has learned.
    pub after: ShownPlan,
    /// On the true odds.
    pub oracle: ShownPlan,
}

/// A plan, with the truth about it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ShownPlan {
    /// Its steps, in order.
    pub steps: Vec<ShownStep>,
    /// What it costs if nothing fails.
    pub declared_cost: f64,
    /// What it is expected to cost under the true odds, retrying each step until it works. `None`
    /// if a step never works.
    pub true_cost: Option<f64>,
}

/// One step of a [`ShownPlan`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShownStep {
    /// The action's name.
    pub action: String,
    /// Its declared cost.
    pub cost: f64,
    /// Its success rate, as `full` has learned it.
    pub learned_rate: f64,
    /// Its true success rate.
    pub true_rate: f64,
    /// The earlier steps that it must wait for, by their places in the plan.
    pub after: Vec<usize>,
}

/// One episode, decision by decision.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SampleEpisode {
    /// Which episode of the run.
    pub episode: u32,
    /// Each feature of the circumstances, with its value.
    pub context: BTreeMap<String, String>,
    /// The fault that was injected.
    pub fault: Option<Fault>,
    /// The agent's events, each with its PEI; at most 400.
    pub events: Vec<Event>,
    /// The PEI below which the agent looks for a better plan.
    pub pei_threshold: f64,
    /// Whether it reached the goal.
    pub reached: bool,
    /// What it cost.
    pub cost: f64,
}

/// An injected fault.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// What went wrong.
    pub kind: FaultKind,
    /// The attempt that it struck, counted from 1.
    pub step: u32,
    /// That attempt's action.
    pub action: String,
}

/// The kinds of injected fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    /// The action is out of order for a few attempts.
    ToolFailure,
    /// The attempt takes longer, and costs more.
    Latency,
    /// The attempt's outcome is reported the wrong way round.
    CorruptedObservation,
}

/// One action's success rate, as learned and as it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RateHistory {
    /// The action's name.
    pub action: String,
    /// Its attempts in the run.
    pub attempts: u64,
    /// How many of them failed.
    pub failures: u64,
    /// At most 60 points, in order, from its first attempt on.
    pub points: Vec<RatePoint>,
}

/// A success rate at the start of one episode, in the circumstances of [`Plans::context`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RatePoint {
    /// The episode.
    pub episode: u32,
    /// The learner's estimate.
    pub learned: f64,
    /// The lower end of its 90% interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// The true rate.
    pub truth: f64,
}
