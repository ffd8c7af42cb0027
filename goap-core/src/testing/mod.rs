//! Generators and checks, for testing domains and cost functions.

mod internals;

pub use internals::{estimates, goal_with};

pub use crate::techniques::Techniques;
