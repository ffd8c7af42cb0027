use std::sync::Arc;

use goap_agent::{Decision, Reason};
use serde::Serialize;
use serde_json::Value;

use crate::{Failure, PlanNode};

/// A step that worked.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finished {
    /// The step.
    pub step: Arc<PlanNode>,
    /// What its worker gave.
    pub output: Value,
}

/// Something that went wrong.
#[derive(Clone, Debug, PartialEq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Setback {
    /// An attempt at a step failed.
    #[error("step {:?} ({:?}, by {}) failed: {failure}", step.id, step.description, step.role())]
    Failed {
        /// The step.
        step: Arc<PlanNode>,
        /// Why.
        failure: Failure,
    },
    /// A step was not approved.
    #[error("step {:?} ({:?}, by {}) was not approved", .0.id, .0.description, .0.role())]
    Refused(Arc<PlanNode>),
    /// A proposal was turned down before any of it ran.
    #[error("the plan was invalid: {0}")]
    Invalid(String),
    /// The planner gave no tree.
    #[error("there was no plan: {0}")]
    NoPlan(String),
}

/// The account of a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct History {
    /// Every tree that was proposed, valid or not.
    pub plans: Vec<PlanNode>,
    /// The steps that worked, in the order that they finished.
    pub finished: Vec<Arc<Finished>>,
    /// Everything that went wrong, oldest first.
    pub setbacks: Vec<Setback>,
    /// Each choice to persist, refine or concede.
    pub decisions: Vec<(Decision, Reason)>,
    /// How often the planner was asked again.
    pub revisions: u32,
}

impl History {
    /// The output of the finished step with this id.
    pub fn output(&self, id: &str) -> Option<&Value> {
        self.finished.iter().find(|done| done.step.id == id).map(|done| &done.output)
    }
}

/// A run that did not finish its task.
#[derive(Clone, Debug, PartialEq, Serialize, thiserror::Error)]
#[error("gave up ({reason}): {last}")]
#[non_exhaustive]
pub struct GaveUp {
    /// `TooManyRevisions`, `NotWorthIt` or `NoPlan`.
    pub reason: Reason,
    /// The last thing that went wrong.
    pub last: Setback,
    /// All that happened, with the outputs of the steps that finished.
    pub history: Box<History>,
}
