//! One run of one task.

mod admit;
mod course;
mod execute;
mod learn;
mod replay;
mod weigh;

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex},
};

use course::Course;
use goap_agent::{Decision, Reason, Remember};
use goap_core::State;
use learn::{Trouble, Work};

use crate::{
    GaveUp, History, NoTree, PlanNode, Request, Runner, Setback, Task, TreePlanner, worker::Board,
};

pub(crate) struct Run<'a, M> {
    runner: &'a Runner,
    task: &'a Task,
    memory: &'a mut M,
    board: Arc<Board>,
    history: History,
    /// The domain's state after the steps that have finished.
    state: Option<State>,
    troubles: HashMap<Work, Trouble>,
    refused: HashSet<Work>,
    /// Whether the planner has been asked at all.
    has_asked: bool,
    /// The declared cost and the steps of the first valid tree.
    baseline: Option<(f64, usize)>,
}

impl<'a, M: Remember> Run<'a, M> {
    pub fn new(runner: &'a Runner, task: &'a Task, memory: &'a mut M) -> Self {
        let board = Board {
            task: task.description.clone(),
            constraints: runner.constraints.clone(),
            finished: Mutex::default(),
        };
        Self {
            runner,
            task,
            memory,
            board: Arc::new(board),
            history: History::default(),
            state: task.goal.as_ref().map(|(goal, start)| start.carried_to(goal.domain())),
            troubles: HashMap::new(),
            refused: HashSet::new(),
            has_asked: false,
            baseline: None,
        }
    }

    pub async fn complete(mut self, planner: &impl TreePlanner) -> Result<History, GaveUp> {
        let Err(reason) = self.pursue(planner).await else { return Ok(self.history) };
        self.history.decisions.push((Decision::Concede, reason));
        let too_dear = || Setback::NoPlan("the first plan costs more than the task's value".into());
        let last = self.history.setbacks.last().cloned().unwrap_or_else(too_dear);
        Err(GaveUp { reason, last, history: Box::new(self.history) })
    }

    async fn pursue(&mut self, planner: &impl TreePlanner) -> Result<(), Reason> {
        let recalled = self.recall();
        let mut course = self.obtain(planner, recalled.as_ref(), None).await?;
        loop {
            self.execute(&mut course).await;
            if course.failed.is_empty() {
                self.keep(&course);
                return Ok(());
            }
            match self.obtain(planner, recalled.as_ref(), Some(&course)).await {
                Ok(revised) => {
                    self.pass_up(&course, &revised);
                    self.history.decisions.push((Decision::Refine, Reason::FullReplan));
                    course = revised;
                }
                Err(_) if self.is_worth_retrying(&course) => self.persist(&mut course),
                Err(reason) => return Err(reason),
            }
        }
    }

    /// Asks until there is a valid tree that is worth running.
    async fn obtain(
        &mut self,
        planner: &impl TreePlanner,
        recalled: Option<&PlanNode>,
        old: Option<&Course>,
    ) -> Result<Course, Reason> {
        loop {
            if std::mem::replace(&mut self.has_asked, true) {
                self.may_revise()?;
                self.history.revisions += 1;
            }
            let prospects = self.prospects();
            let request = Request {
                task: &self.task.description,
                goal: self.task.goal.as_ref().map(|(goal, _)| goal).zip(self.state.as_ref()),
                prospects: &prospects,
                history: &self.history,
                recalled,
                constraints: &self.runner.constraints,
            };
            let admitted = match planner.plan(&request).await {
                Ok(tree) => {
                    let admitted = self.admit(&tree, old);
                    self.history.plans.push(tree);
                    admitted
                }
                Err(NoTree::Malformed(why)) => Err(why),
                Err(NoTree::Unable(why)) => {
                    self.history.setbacks.push(Setback::NoPlan(why));
                    return Err(Reason::NoPlan);
                }
            };
            match admitted {
                Ok(course) if self.is_worth_following(&course, old) => {
                    let declared = course.pending().map(|(_, step)| step.declared).sum();
                    self.baseline.get_or_insert((declared, course.pending().count()));
                    return Ok(course);
                }
                Ok(_) => return Err(Reason::NotWorthIt),
                Err(why) => self.history.setbacks.push(Setback::Invalid(why)),
            }
        }
    }
}
