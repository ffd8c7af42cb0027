//! Task trees, run on workers that fail as they are told to.

mod constraints;
mod domains;
#[cfg(feature = "llm")]
mod endpoints;
#[cfg(feature = "llm")]
mod models;
mod revisions;
#[cfg(feature = "llm")]
mod server;
mod trees;

use std::sync::{Arc, Mutex};

use goap_agent::Memory;
use goap_tasks::{
    Failure, GaveUp, History, NoTree, PlanNode, Request, Runner, Task, TreePlanner, Worker,
};

/// Every attempt that its workers make, as `role:description`.
#[derive(Clone, Default)]
struct Attempts(Arc<Mutex<Vec<String>>>);

impl Attempts {
    /// A worker whose first attempts fail.
    fn worker(&self, role: &'static str, failures: usize) -> Worker {
        let log = self.clone();
        Worker::new(role, move |job| {
            let mut log = log.0.lock().unwrap();
            let earlier = log.iter().filter(|it| it.starts_with(&format!("{role}:"))).count();
            log.push(format!("{role}:{}", job.step().description));
            let output = job.step().description.to_uppercase().into();
            let failure = Failure::new(format!("{role} broke {}", earlier + 1));
            std::future::ready(if earlier < failures { Err(failure) } else { Ok(output) })
        })
    }

    /// `good` always works, and `bad` never does.
    fn runner(&self) -> Runner {
        Runner::new([self.worker("good", 0), self.worker("bad", usize::MAX)])
    }

    fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

fn step(role: &str, id: &str) -> PlanNode {
    PlanNode::step(id, role, id)
}

/// A planner that gives these trees in turn.
fn in_turn<const N: usize>(trees: [PlanNode; N]) -> impl TreePlanner {
    move |request: &Request<'_>| {
        let tree = trees.get(request.history.revisions as usize);
        tree.cloned().ok_or_else(|| NoTree::Unable("out of ideas".into()))
    }
}

fn run_task(runner: &Runner, task: &Task, planner: &impl TreePlanner) -> Result<History, GaveUp> {
    pollster::block_on(runner.run(task, planner, &mut Memory::default()))
}

fn run(runner: &Runner, planner: &impl TreePlanner) -> Result<History, GaveUp> {
    run_task(runner, &Task::new("test"), planner)
}

#[track_caller]
fn assert_mentions(text: &impl ToString, words: &str) {
    assert!(text.to_string().contains(words), "{words:?} is not in {:?}", text.to_string());
}
