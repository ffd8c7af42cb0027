//! Facts, actions and goals, and a planner that finds the cheapest way from one to the other.
//!
//! ```
//! use goap_core::{Action, Domain, fact};
//!
//! let domain = Domain::builder()
//!     .fact("at", "camp")
//!     .fact("wood", 0)
//!     .action(Action::new("walk").sets("at", "forest"))
//!     .action(Action::new("chop").cost(2.5).requires(fact("at").is("forest")).adds("wood", 1))
//!     .build()?;
//! let goal = domain.goal(fact("wood").at_least(2))?;
//!
//! let answer = goal.plan(&domain.initial_state())?;
//! assert_eq!(answer.to_string(), "walk → chop → chop (cost 6)");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Domain`] and a [`Goal`] are immutable and can be shared. A [`Planner`] is the memory of
//! one search: keep it to plan without allocating, or to search in slices. A [`Query`] adds
//! learned [`Multipliers`], [`Limits`] and the caller's data. Nothing here does I/O, reads a
//! clock or starts a thread, and the same inputs always give the same plan.

mod answer;
mod bits;
mod error;
mod goal;
mod heuristic;
mod host;
mod lint;
mod lists;
mod model;
mod search;
mod task;
mod techniques;
#[cfg(feature = "testing")]
pub mod testing;

pub use answer::{
    Answer, Blocker, Breach, Cause, Impossible, Limit, Need, Plan, Step, Unmet, Verdict, Violation,
};
pub use error::{CostFault, PlanError};
pub use goal::Goal;
pub use host::Host;
pub use lint::{Finding, Lint, Severity, Slip};
pub use model::{
    Action, ActionId, ActionRef, Comparison, Condition, CostContext, CostFunction, Domain,
    DomainBuilder, Effect, Fact, FactId, FactKey, Flaw, Kind, Mention, ModelError, Multipliers,
    Operand, Part, Place, State, StepCost, Value, fact, likely_meant,
};
pub use search::{Limits, Planner, Query};
use techniques::Techniques;
