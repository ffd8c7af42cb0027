//! Whatever gives a tree.

mod goap;

use std::future::ready;

pub use goap::Goap;
use goap_core::{ActionId, ActionRef, Goal, State};

use crate::{Constraints, History, PlanNode};

/// Anything that returns a tree: [`Goap`], a model, a [`Fallback`] chain, a closure, or a fixed
/// [`PlanNode`]. Nothing that it returns is trusted; the runner checks every tree.
pub trait TreePlanner: Sync {
    /// A tree for what is left of the task. It may hold steps that have finished, which are
    /// passed over.
    fn plan(&self, request: &Request<'_>) -> impl Future<Output = Result<PlanNode, NoTree>> + Send;

    /// A chain that asks `other` only when this planner gives no tree.
    fn or<P: TreePlanner>(self, other: P) -> Fallback<Self, P>
    where
        Self: Sized,
    {
        Fallback(self, other)
    }
}

/// Why a planner gave no tree.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoTree {
    /// It cannot plan this, and asking again would not help.
    #[error("{0}")]
    Unable(String),
    /// Its answer was no tree. It is told so, and asked again.
    #[error("{0}")]
    Malformed(String),
}

/// All that a planner is told.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request<'a> {
    /// The task in words.
    pub task: &'a str,
    /// The task's goal if it has one, and the state after the steps that have finished.
    pub goal: Option<(&'a Goal, &'a State)>,
    /// Who may do what, and how well that is expected to go.
    pub prospects: &'a [Prospect<'a>],
    /// Every earlier tree, finished step and failure of this run.
    pub history: &'a History,
    /// A tree that went well for a task that means the same.
    pub recalled: Option<&'a PlanNode>,
    /// What the tree will be held to.
    pub constraints: &'a Constraints,
}

impl<'a> Request<'a> {
    /// The action of a prospect, if the task has a goal.
    pub fn action(&self, prospect: &Prospect<'_>) -> Option<ActionRef<'a>> {
        self.goal?.0.domain().get(prospect.action?)
    }
}

/// An allowed worker and, if the task has a goal, one of its actions.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prospect<'a> {
    /// The worker's role.
    pub role: &'a str,
    /// What the worker is good for.
    pub about: &'a str,
    /// The action.
    pub action: Option<ActionId>,
    /// The learned chance that an attempt works.
    pub success_rate: f64,
    /// How many attempts have been seen.
    pub samples: u64,
    /// The attempts that a success should take, given any failure in this run.
    pub multiplier: f64,
}

/// Two planners, of which the second is asked only when the first gives no tree.
#[derive(Clone, Debug)]
pub struct Fallback<A, B>(pub A, pub B);

impl<A: TreePlanner, B: TreePlanner> TreePlanner for Fallback<A, B> {
    async fn plan(&self, request: &Request<'_>) -> Result<PlanNode, NoTree> {
        let first = match self.0.plan(request).await {
            Ok(tree) => return Ok(tree),
            Err(first) => first,
        };
        self.1.plan(request).await.map_err(|second| match second {
            NoTree::Unable(second) => NoTree::Unable(format!("{first}; then {second}")),
            NoTree::Malformed(_) => second,
        })
    }
}

impl TreePlanner for PlanNode {
    fn plan(&self, _: &Request<'_>) -> impl Future<Output = Result<PlanNode, NoTree>> + Send {
        ready(Ok(self.clone()))
    }
}

impl<F: Fn(&Request<'_>) -> Result<PlanNode, NoTree> + Sync> TreePlanner for F {
    fn plan(&self, request: &Request<'_>) -> impl Future<Output = Result<PlanNode, NoTree>> + Send {
        ready(self(request))
    }
}
