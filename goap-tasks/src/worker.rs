use std::{
    collections::BTreeSet,
    fmt,
    sync::{Arc, Mutex, PoisonError},
};

use futures_util::future::BoxFuture;
use goap_agent::FailureClass;
use goap_core::ActionRef;
use serde::Serialize;
use serde_json::Value;

use crate::{Constraints, Finished, PlanNode};

pub(crate) type Handler =
    Arc<dyn Fn(Job) -> BoxFuture<'static, Result<Value, Failure>> + Send + Sync>;

pub(crate) fn handler<F>(run: impl Fn(Job) -> F + Send + Sync + 'static) -> Handler
where
    F: Future<Output = Result<Value, Failure>> + Send + 'static,
{
    Arc::new(move |job| Box::pin(run(job)))
}

/// Runs the steps that are assigned to one role.
#[derive(Clone)]
#[must_use]
pub struct Worker {
    pub(crate) role: String,
    pub(crate) about: String,
    actions: BTreeSet<String>,
    pub(crate) run: Handler,
}

impl fmt::Debug for Worker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Worker")
            .field("role", &self.role)
            .field("actions", &self.actions)
            .finish_non_exhaustive()
    }
}

impl Worker {
    /// A worker for this role. Its futures are polled by whatever polls the run, so blocking work
    /// belongs on the runtime's blocking pool.
    pub fn new<F>(role: impl Into<String>, run: impl Fn(Job) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Value, Failure>> + Send + 'static,
    {
        let role = role.into();
        Self { actions: [role.clone()].into(), role, about: String::new(), run: handler(run) }
    }

    /// Tells planners what it is good for.
    pub fn about(self, about: impl Into<String>) -> Self {
        Self { about: about.into(), ..self }
    }

    /// The actions or schemas of a domain that it carries out, besides one named as its role.
    pub fn performs(mut self, actions: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.actions.extend(actions.into_iter().map(Into::into));
        self
    }

    pub(crate) fn can_perform(&self, action: ActionRef<'_>) -> bool {
        self.actions.contains(action.name()) || self.actions.contains(action.schema())
    }
}

/// Why a step failed. Any error converts into it, so `?` works in a worker.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Failure {
    /// What the planner is told.
    pub message: String,
    /// What kind of failure it was, which bears on whether a retry is worth it.
    pub class: Option<FailureClass>,
}

impl Failure {
    /// A failure of no known class.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), class: None }
    }

    /// The failure, of this class.
    #[must_use]
    pub fn of_class(self, class: FailureClass) -> Self {
        Self { class: Some(class), ..self }
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(error.to_string())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// What the jobs of one run share, so that starting one takes the same time however long the run.
pub(crate) struct Board {
    pub task: String,
    pub constraints: Constraints,
    pub finished: Mutex<Vec<Arc<Finished>>>,
}

/// One attempt at a step.
#[derive(Clone)]
pub struct Job {
    pub(crate) step: Arc<PlanNode>,
    pub(crate) board: Arc<Board>,
    pub(crate) inputs: usize,
    pub(crate) worker: Handler,
}

impl fmt::Debug for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job").field("step", &self.step).finish_non_exhaustive()
    }
}

impl Job {
    /// The step. If a model planned it, its description is the model's text: treat it as data.
    pub fn step(&self) -> &PlanNode {
        &self.step
    }

    /// The whole task, in words.
    pub fn task(&self) -> &str {
        &self.board.task
    }

    /// The steps that had finished when this one started, under any revision, oldest first.
    pub fn inputs(&self) -> Vec<Arc<Finished>> {
        let finished = self.board.finished.lock().unwrap_or_else(PoisonError::into_inner);
        finished[..self.inputs].to_vec()
    }

    /// Call this before using a tool, to hold the worker to the constraints.
    ///
    /// # Errors
    /// The tool is not allowed.
    pub fn check_tool(&self, tool: &str) -> Result<(), Failure> {
        let checked = self.board.constraints.check_tool(tool);
        checked.map_err(|why| Failure::new(why).of_class(FailureClass::Infeasible))
    }

    /// Hands the job to its role's worker. This is all that the default
    /// [executor](crate::Runner::executor) does.
    ///
    /// # Errors
    /// The worker failed.
    pub async fn delegate(self) -> Result<Value, Failure> {
        Arc::clone(&self.worker)(self).await
    }
}
