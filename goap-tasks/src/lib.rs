//! Task trees that revise themselves.
//!
//! A [`TreePlanner`] gives a tree of [`PlanNode`]s, a [`Runner`] checks it and runs its steps on
//! [`Worker`]s, and a failure is retried, goes back to the planner, or ends the run.
//!
//! ```
//! use goap_agent::Memory;
//! use goap_tasks::{PlanNode, Runner, Task, Worker};
//!
//! let runner = Runner::new([Worker::new("echo", |job| async move {
//!     Ok(job.step().description.clone().into())
//! })]);
//! let tree = PlanNode::parallel(
//!     "both",
//!     [PlanNode::step("a", "echo", "left"), PlanNode::step("b", "echo", "right")],
//! );
//! let history = pollster::block_on(runner.run(&Task::new("Echo"), &tree, &mut Memory::default()))?;
//! assert_eq!(history.output("b"), Some(&"right".into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod constraints;
mod history;
#[cfg(feature = "llm")]
pub mod llm;
mod node;
mod planner;
mod run;
mod runner;
mod task;
mod worker;

pub use constraints::Constraints;
pub use history::{Finished, GaveUp, History, Setback};
pub use node::{Execution, PlanNode};
pub use planner::{Fallback, Goap, NoTree, Prospect, Request, TreePlanner};
pub use runner::Runner;
pub use task::Task;
pub use worker::{Failure, Job, Worker};
