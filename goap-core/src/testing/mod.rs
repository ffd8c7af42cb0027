//! Generators and checks, for testing domains and cost functions.
//!
//! A [`Checker`] compares the planner with a plain Dijkstra search over whole states, on any
//! query. [`problems`] makes random ones for `proptest`.

mod checker;
mod generate;
mod graph;
mod internals;
mod variants;

pub use checker::{Checked, Checker, Failure};
pub use generate::{Problem, problems};
pub use internals::{estimates, footprint, goal_with};

pub use crate::techniques::{Lanes, Techniques};
