//! Runs agents against hidden odds and injected faults, and compares them.
//!
//! A [`Scenario`] holds the truth that agents never see. A `Simulation` plays each `Contender`
//! against it with the same luck, and gives `Results`; these need the default feature `simulator`.

mod scenario;
#[cfg(feature = "simulator")]
mod simulator;
mod validation;

pub use scenario::{Bound, Faults, Level, Odds, Range, Scenario, Test};
#[cfg(feature = "simulator")]
pub use simulator::*;
pub use validation::{PathStep, ScenarioError};
