use std::{collections::BTreeMap, fmt, sync::Arc, time::SystemTime};

use futures_util::future::BoxFuture;
use goap_agent::Remember;
use goap_cbr::Time;
use serde_json::Value;

use crate::{
    Constraints, Failure, GaveUp, History, Job, Task, TreePlanner, Worker,
    run::Run,
    worker::{Handler, handler},
};

type Approver = Arc<dyn Fn(Job) -> BoxFuture<'static, bool> + Send + Sync>;

/// Workers, and the rules that they run under. One runner serves any number of runs.
#[derive(Clone)]
#[must_use]
pub struct Runner {
    pub(crate) workers: BTreeMap<String, Worker>,
    pub(crate) constraints: Constraints,
    pub(crate) executor: Option<Handler>,
    pub(crate) approver: Option<Approver>,
    pub(crate) clock: Arc<dyn Fn() -> Time + Send + Sync>,
    pub(crate) max_revisions: u32,
    pub(crate) max_retries: u32,
    pub(crate) revision_cost: f64,
}

impl fmt::Debug for Runner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runner")
            .field("workers", &self.workers)
            .field("constraints", &self.constraints)
            .finish_non_exhaustive()
    }
}

impl Runner {
    /// A runner with these workers. Of two with one role, the later counts.
    pub fn new(workers: impl IntoIterator<Item = Worker>) -> Self {
        Self {
            workers: workers.into_iter().map(|worker| (worker.role.clone(), worker)).collect(),
            constraints: Constraints::default(),
            executor: None,
            approver: None,
            clock: Arc::new(|| SystemTime::now().into()),
            max_revisions: 3,
            max_retries: 3,
            revision_cost: 1.0,
        }
    }

    /// Sets what a tree may do.
    pub fn constraints(self, constraints: Constraints) -> Self {
        Self { constraints, ..self }
    }

    /// How often the planner may be asked again after the first plan. By default 3.
    pub fn max_revisions(self, max_revisions: u32) -> Self {
        Self { max_revisions, ..self }
    }

    /// How often in a row a failed step may be tried again without a revision. By default 3. Set
    /// 0 if every failure should go to the planner.
    pub fn max_retries(self, max_retries: u32) -> Self {
        Self { max_retries, ..self }
    }

    /// What asking the planner again costs, in the costs of steps. By default 1.
    pub fn revision_cost(self, cost: impl Into<f64>) -> Self {
        Self { revision_cost: cost.into(), ..self }
    }

    /// Replaces the step executor, for timeouts, tracing or remote work. It gets each job after
    /// the checks and the approval, and may [`delegate`](Job::delegate) it.
    pub fn executor<F>(self, execute: impl Fn(Job) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Value, Failure>> + Send + 'static,
    {
        Self { executor: Some(handler(execute)), ..self }
    }

    /// Sets who is asked about steps that need approval. With nobody to ask, they are refused.
    pub fn approver<F>(self, approve: impl Fn(Job) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = bool> + Send + 'static,
    {
        Self { approver: Some(Arc::new(move |job| Box::pin(approve(job)))), ..self }
    }

    /// Sets the clock that dates outcomes. By default it is the system's.
    pub fn clock(self, now: impl Fn() -> Time + Send + Sync + 'static) -> Self {
        Self { clock: Arc::new(now), ..self }
    }

    /// Plans the task, runs it and revises it. Each outcome goes to the memory as it happens.
    ///
    /// # Errors
    /// The revisions ran out, there was no plan, or going on was not worth its cost.
    pub async fn run(
        &self,
        task: &Task,
        planner: &impl TreePlanner,
        memory: &mut impl Remember,
    ) -> Result<History, GaveUp> {
        Run::new(self, task, memory).complete(planner).await
    }
}
