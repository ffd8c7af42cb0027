use goap_cbr::Outcome;
use goap_core::ActionRef;
use serde::{Deserialize, Serialize};

use crate::{FailureClass, Summary};

/// What a [`tick`](crate::Agent::tick) tells the host.
#[derive(Clone, Debug, PartialEq)]
pub enum Order<'a> {
    /// There is nothing to pursue: each aim is met, has no plan, or was given up.
    Idle,
    /// Carry on: an action is running, stopping or settling, or the agent waits for an approval
    /// or for an action to become available.
    Wait,
    /// Start this action. Answer with one [`report`](crate::Agent::report) when it is over.
    Start(ActionRef<'a>),
    /// Stop the action under way, and report when it has stopped.
    Stop(ActionRef<'a>),
    /// This step is risky: [`approve`](crate::Agent::approve) or [`refuse`](crate::Agent::refuse) it.
    Escalate(ActionRef<'a>),
    /// A search has used up the workspace's allowance. It goes on at the next tick.
    Thinking,
    /// An episode is over. The next tick turns to the next aim.
    Ended(Box<Summary>),
}

/// How an action ended. A `bool` and an [`Outcome`] convert into it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Report {
    pub(crate) outcome: Outcome,
    pub(crate) class: Option<FailureClass>,
    pub(crate) cost: Option<f64>,
}

impl Report {
    /// A report of this outcome.
    pub fn new(outcome: impl Into<Outcome>) -> Self {
        Self { outcome: outcome.into(), class: None, cost: None }
    }

    /// How the action ended.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// Says what kind of failure it was. The odds of a retry are learned for each kind.
    pub fn class(mut self, class: FailureClass) -> Self {
        self.class = Some(class);
        self
    }

    /// Says what the attempt really cost, in the units of declared costs.
    pub fn cost(mut self, cost: f64) -> Self {
        self.cost = Some(cost);
        self
    }
}

impl<T: Into<Outcome>> From<T> for Report {
    fn from(outcome: T) -> Self {
        Self::new(outcome)
    }
}
