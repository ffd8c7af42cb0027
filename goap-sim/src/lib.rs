//! Runs agents against hidden odds and injected faults, and compares them.
//!
//! A [`Scenario`] holds the truth that agents never see. A `Simulation` plays each `Contender`
//! against it with the same luck, and gives `Results`; these need the default feature `simulator`.

#[cfg(feature = "simulator")]
mod contender;
#[cfg(feature = "simulator")]
mod diary;
#[cfg(feature = "simulator")]
mod dice;
#[cfg(feature = "simulator")]
mod error;
#[cfg(feature = "simulator")]
mod lineup;
#[cfg(feature = "simulator")]
mod oracle;
#[cfg(feature = "simulator")]
mod player;
#[cfg(feature = "simulator")]
mod results;
#[cfg(feature = "simulator")]
mod run;
mod scenario;
#[cfg(feature = "simulator")]
mod simulation;
#[cfg(feature = "simulator")]
mod stage;
#[cfg(feature = "simulator")]
mod statistics;
#[cfg(feature = "simulator")]
mod summary;
#[cfg(feature = "simulator")]
mod tally;
#[cfg(feature = "simulator")]
mod truth;
mod validation;
#[cfg(feature = "simulator")]
mod world;

#[cfg(feature = "simulator")]
pub use contender::Contender;
#[cfg(feature = "simulator")]
pub use error::SimulationError;
#[cfg(feature = "simulator")]
pub use results::{
    AgentResult, Cause, Change, Comparison, CurvePoint, Difference, Fault, FaultKind, Interval,
    Plans, RateHistory, RatePoint, Results, SampleEpisode, ShownPlan, ShownStep, Verdict,
};
pub use scenario::{Bound, Faults, Level, Odds, Range, Scenario, Test};
#[cfg(feature = "simulator")]
pub use simulation::Simulation;
pub use validation::{PathStep, ScenarioError};
