//! Answers and errors as `--json` and `serve` write them.

use std::time::Duration;

use goap_core::{
    Answer, Cause, Comparison, Domain, Limit, Operand, Plan, Planner, StepCost, Value,
};
use serde::Serialize;

use crate::{error::Error, order::StepOrder};

/// What one search gave.
#[derive(Serialize)]
pub struct Report<'a> {
    #[serde(flatten)]
    pub outcome: Outcome<'a>,
    #[serde(flatten)]
    pub progress: Option<Progress<'a>>,
    pub expanded: u64,
}

/// How far a search had come when it was stopped.
#[derive(Serialize)]
pub struct Progress<'a> {
    /// No plan costs less.
    pub lower_bound: f64,
    /// The cheapest plan found, which is not proved optimal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best: Option<Solved<'a>>,
}

impl<'a> Progress<'a> {
    pub fn of(planner: &Planner, domain: &'a Domain) -> Self {
        let best = planner.best_so_far().map(|plan| Solved::of(plan, domain));
        Self { lower_bound: planner.lower_bound(), best }
    }
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Outcome<'a> {
    Solved(Solved<'a>),
    NoPlan { reason: String, blockers: Vec<Blocker> },
    Limit { reason: String },
}

#[derive(Default, Serialize)]
pub struct Solved<'a> {
    pub cost: f64,
    pub steps: Vec<&'a str>,
    /// One for each step.
    pub costs: Vec<Layers>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<StepOrder>,
}

#[derive(Serialize)]
pub struct Layers {
    pub fixed: f64,
    pub dynamic: f64,
    pub learned: f64,
    pub total: f64,
}

#[derive(Serialize)]
pub struct Blocker {
    fact: String,
    comparison: Comparison,
    wanted: Wanted,
    actual: Value<'static>,
    cause: Cause,
    needed_by: Option<String>,
    providers: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    likely: Option<String>,
}

/// An operand, spelt as in a problem file.
#[derive(Serialize)]
#[serde(untagged)]
enum Wanted {
    Value(Value<'static>),
    Fact { fact: String },
}

impl<'a> Solved<'a> {
    fn of(plan: &Plan, domain: &'a Domain) -> Self {
        Self {
            cost: plan.cost(),
            steps: plan.actions().filter_map(|id| Some(domain.get(id)?.name())).collect(),
            costs: plan.steps().map(|step| step.cost.into()).collect(),
            order: None,
        }
    }
}

impl<'a> Outcome<'a> {
    pub fn of(answer: &Answer, domain: &'a Domain) -> Self {
        match answer {
            Answer::Solved(plan) => Self::Solved(Solved::of(plan, domain)),
            Answer::AlreadyMet => Self::Solved(Solved::default()),
            Answer::Impossible(impossible) => Self::NoPlan {
                reason: impossible.to_string(),
                blockers: impossible.blockers().iter().cloned().map(Into::into).collect(),
            },
            Answer::Limit(Limit::Effort(count)) => {
                Self::Limit { reason: reached(&format!("{count} units of effort"), "--max-effort") }
            }
            Answer::Limit(Limit::Memory(bytes)) => {
                Self::Limit { reason: reached(&format!("{} MiB", bytes >> 20), "--max-memory") }
            }
            Answer::Limit(limit) => Self::Limit { reason: limit.to_string() },
        }
    }
}

pub fn out_of_time(limit: Duration) -> String {
    reached(&format!("{} s", limit.as_secs_f64()), "--time-limit")
}

fn reached(limit: &str, flag: &str) -> String {
    format!("the search reached its limit of {limit}; raise it with {flag}")
}

impl From<StepCost> for Layers {
    fn from(StepCost { fixed, dynamic, learned, total, .. }: StepCost) -> Self {
        Self { fixed, dynamic, learned, total }
    }
}

impl From<goap_core::Blocker> for Blocker {
    fn from(blocker: goap_core::Blocker) -> Self {
        let goap_core::Blocker { unmet, needed_by, cause, providers, likely } = blocker;
        let wanted = match unmet.wanted {
            Operand::Value(value) => Wanted::Value(value),
            Operand::Fact(fact) => Wanted::Fact { fact },
        };
        let (fact, comparison, actual) = (unmet.fact, unmet.comparison, unmet.actual);
        Self { fact, comparison, wanted, actual, cause, needed_by, providers, likely }
    }
}

#[derive(Serialize)]
#[serde(tag = "status", rename = "error")]
pub struct Failure<'a> {
    message: String,
    #[serde(flatten)]
    place: Option<Place<'a>>,
}

#[derive(Serialize)]
struct Place<'a> {
    file: &'a str,
    line: usize,
    column: usize,
}

impl<'a> From<&'a Error> for Failure<'a> {
    fn from(error: &'a Error) -> Self {
        let place = match error {
            Error::Load(error) => error.position().map(|at| Place {
                file: error.file(),
                line: at.line,
                column: at.column,
            }),
            _ => None,
        };
        Self { message: error.to_string(), place }
    }
}
