//! All that runs a scenario. Reading a problem file needs none of it.

mod contender;
mod diary;
mod dice;
mod error;
mod lineup;
mod oracle;
mod player;
mod results;
mod run;
mod simulation;
mod stage;
mod statistics;
mod summary;
mod tally;
mod truth;
mod world;

pub use contender::Contender;
pub use error::SimulationError;
pub use results::{
    AgentResult, Cause, Change, Comparison, CurvePoint, Difference, Fault, FaultKind, Interval,
    Plans, RateHistory, RatePoint, Results, SampleEpisode, ShownPlan, ShownStep, Verdict,
};
pub use simulation::Simulation;
