//! Each decision of an agent, with its reason and numbers.

use std::fmt;

use goap_cbr::{Name, Outcome, Time};
use serde::{Deserialize, Serialize};

/// One thing that an agent saw or decided. See [`Workspace::events`](crate::Workspace::events).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// When.
    pub at: Time,
    /// The aim's name.
    pub goal: Name,
    /// What was decided.
    pub decision: Decision,
    /// Why.
    pub reason: Reason,
    /// The action that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<Name>,
    /// The PEI that the agent steered by.
    pub pei: f64,
    /// The numbers that were weighed.
    #[serde(flatten)]
    pub figures: Figures,
}

/// What an agent decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    /// An episode begins with a plan.
    Plan,
    /// A step starts.
    Act,
    /// An attempt is over, and is recorded.
    Observe,
    /// The plan stays, in spite of a failure or a doubt.
    Persist,
    /// The plan changes.
    Refine,
    /// The aim is given up, or has no plan.
    Concede,
    /// A step waits for approval.
    Escalate,
    /// The action under way is told to stop.
    Stop,
    /// The episode makes way for another, or is called off.
    Abandon,
    /// The aim is met.
    Done,
}

macro_rules! reasons {
    ($($name:ident => $text:literal,)*) => {
        /// Why an agent decided as it did.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Reason {
            $(#[doc = concat!("Reads \"", $text, "\".")] $name,)*
        }

        impl fmt::Display for Reason {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self { $(Self::$name => $text,)* })
            }
        }
    };
}

reasons! {
    CheapestPlan => "this is the cheapest plan",
    RecalledPlan => "a remembered plan serves, with no time to search",
    NextStep => "it is the plan's next step",
    AsReported => "the host reported it",
    EffectsMissing => "success was reported, but the effects did not appear",
    UnexpectedAnswer => "sensing gave an unexpected answer",
    RetryIsCheapest => "trying again has the least expected cost",
    RetryByRule => "the settings say to try again",
    PlanStillWorks => "the plan still works, and no other was looked for",
    RememberedRepair => "a remembered repair gets round the failure",
    LocalRepair => "a local repair keeps the rest of the plan",
    FinerActions => "finer actions reach the same effects",
    FullReplan => "a new plan gets round the failure",
    WorldChanged => "the world or the costs have changed",
    LowEfficiency => "the plan's efficiency has fallen",
    Unavailable => "the next step is not available now",
    Refused => "a step was refused",
    ApprovalRequired => "it always needs approval",
    HighRisk => "its declared risk is high",
    LowConfidence => "it is risky, and not known to be reliable",
    TimedOut => "the action timed out",
    NoLongerUseful => "the action no longer serves the plan",
    Preempted => "a more urgent goal takes over",
    Cancelled => "the host called it off",
    GoalMet => "the goal holds",
    NoPlan => "there is no plan",
    SearchLimit => "the search reached its limit",
    NotWorthIt => "going on is expected to cost more than the goal is worth",
    OverBudget => "going on would pass the budget",
    TooManyRetries => "the limit on retries is reached",
    TooManyRevisions => "the limit on revisions is reached",
    PlanBroken => "the plan no longer works, and this strategy plans only once",
}

/// The numbers behind an [`Event`]. Each is there only where it played a part.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Figures {
    /// How the attempt counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    /// What the attempt cost, or is declared to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
    /// The action's estimated success rate, here and now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub success_rate: Option<f64>,
    /// The lower bound of that rate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
    /// The action's declared risk.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risk: Option<f64>,
    /// Its failures in a row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failures: Option<u32>,
    /// The chance that the next retry works.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_chance: Option<f64>,
    /// The expected cost to the goal by keeping the plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub persist_cost: Option<f64>,
    /// The expected cost to the goal by the best other way found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan_cost: Option<f64>,
    /// The expected cost above which the agent concedes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worth: Option<f64>,
    /// The steps of a new plan.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Name>,
    /// Why there is no plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub obstacle: Option<String>,
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// As in `eat: observe raid (failure), as the host reported it`.
impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.goal, self.decision)?;
        self.action.iter().try_for_each(|action| write!(f, " {action}"))?;
        self.figures.outcome.iter().try_for_each(|outcome| write!(f, " ({outcome})"))?;
        if !self.figures.steps.is_empty() {
            write!(f, " [{}]", self.figures.steps.join(" → "))?;
        }
        write!(f, ", as {}", self.why())
    }
}

impl Event {
    /// The reason, with the numbers.
    pub fn why(&self) -> impl fmt::Display {
        fmt::from_fn(|f| self.write_reason(f))
    }

    fn write_reason(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let figures = &self.figures;
        // What a limit says of itself already holds the reason.
        if let (Reason::SearchLimit, Some(obstacle)) = (self.reason, &figures.obstacle) {
            return f.write_str(obstacle);
        }
        write!(f, "{}", self.reason)?;
        let mut separator = ": ";
        for (name, figure) in [
            ("failures in a row", figures.failures.map(f64::from)),
            ("chance of a retry", figures.retry_chance),
            ("cost by persisting", figures.persist_cost),
            ("cost by a new plan", figures.plan_cost),
            ("worth", figures.worth),
            ("risk", figures.risk),
            ("confidence", figures.confidence),
        ] {
            if let Some(figure) = figure {
                write!(f, "{separator}{name} {}", (figure * 100.0).round() / 100.0)?;
                separator = ", ";
            }
        }
        figures.obstacle.iter().try_for_each(|obstacle| write!(f, "{separator}{obstacle}"))
    }
}
