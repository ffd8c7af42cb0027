//! Runs agents against hidden odds and injected faults, and compares them.
//!
//! A [`Scenario`] holds the truth that agents never see. A [`Simulation`] plays each
//! [`Contender`] against it with the same luck, and gives [`Results`].

mod contender;
mod diary;
mod dice;
mod error;
mod lineup;
mod oracle;
mod player;
mod results;
mod run;
mod scenario;
mod simulation;
mod stage;
mod statistics;
mod summary;
mod tally;
mod truth;
mod validation;
mod world;

pub use contender::Contender;
pub use error::SimulationError;
pub use results::{
    AgentResult, Cause, Change, Comparison, CurvePoint, Difference, Fault, FaultKind, Interval,
    Plans, RateHistory, RatePoint, Results, SampleEpisode, ShownPlan, ShownStep, Verdict,
};
pub use scenario::{Bound, Faults, Level, Odds, Range, Scenario, Test};
pub use simulation::Simulation;
pub use validation::{PathStep, ScenarioError};
