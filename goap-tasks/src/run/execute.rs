//! Runs the steps that are ready, all at once.

use std::sync::{Arc, PoisonError};

use futures_util::{StreamExt, stream::FuturesUnordered};
use goap_agent::{Remember, Settings};
use goap_core::ActionRef;
use serde_json::Value;

use super::{Course, Run, course::Step};
use crate::{Failure, Finished, Job, Setback};

impl<'a, M: Remember> Run<'a, M> {
    /// Goes on until the tree is done, or a failure needs the planner. Steps that are under way
    /// then run to their end, so that no output is lost, and no others start.
    pub(super) async fn execute(&mut self, course: &mut Course) {
        let mut running = FuturesUnordered::new();
        loop {
            if course.failed.is_empty() {
                for index in std::mem::take(&mut course.ready) {
                    let Some(step) = course.step(index) else { continue };
                    let (earlier, attempt) =
                        (self.troubles.get(&step.work).copied(), self.attempt(step));
                    running.push(async move { (index, earlier, attempt.await) });
                }
            }
            let Some((index, earlier, result)) = running.next().await else { return };
            let Some(step) = course.step(index) else { continue };
            let node = Arc::clone(&step.node);
            let setback = match result {
                Some(Ok(output)) => {
                    self.record(&step.work, earlier, None);
                    self.note_finished(step, output);
                    course.finish(index);
                    continue;
                }
                Some(Err(failure)) => {
                    self.record(&step.work, earlier, Some(&failure));
                    Setback::Failed { step: node, failure }
                }
                None => {
                    self.refused.insert(step.work.clone());
                    Setback::Refused(node)
                }
            };
            self.history.setbacks.push(setback);
            course.failed.push(index);
            if course.failed.len() == 1 && self.retry_beats_revision(course) {
                self.persist(course);
            }
        }
    }

    /// Gives nothing if the step is not approved.
    fn attempt(
        &self,
        step: &Step,
    ) -> impl Future<Output = Option<Result<Value, Failure>>> + use<'a, M> {
        let runner = self.runner;
        let is_risky = self.action(step).is_some_and(|it| it.risk() > Settings::default().max_risk);
        let needs_approval =
            is_risky || runner.constraints.approvals.iter().any(|applies| applies(&step.node));
        let job = runner.workers.get(step.node.role()).map(|worker| Job {
            step: Arc::clone(&step.node),
            board: Arc::clone(&self.board),
            inputs: self.history.finished.len(),
            worker: Arc::clone(&worker.run),
        });
        async move {
            let job = job?;
            if needs_approval && !runner.approver.as_ref()?(job.clone()).await {
                return None;
            }
            Some(match &runner.executor {
                Some(execute) => execute(job).await,
                None => job.delegate().await,
            })
        }
    }

    pub(super) fn action(&self, step: &Step) -> Option<ActionRef<'a>> {
        self.task.goal.as_ref()?.0.domain().get(step.action?)
    }

    fn note_finished(&mut self, step: &Step, output: Value) {
        if let (Some(action), Some(state)) = (self.action(step), &mut self.state) {
            // The replay has shown that the effects apply.
            _ = action.apply(&state.clone(), state);
        }
        let done = Arc::new(Finished { step: Arc::clone(&step.node), output });
        self.board.finished.lock().unwrap_or_else(PoisonError::into_inner).push(Arc::clone(&done));
        self.history.finished.push(done);
    }
}
