//! Runs agents against hidden odds and injected faults, and compares them.

mod contender;
mod results;

pub use contender::Contender;
pub use results::{
    AgentResult, Cause, Change, Comparison, CurvePoint, Difference, Fault, FaultKind, Interval,
    Plans, RateHistory, RatePoint, Results, SampleEpisode, ShownPlan, ShownStep, Verdict,
};
