//! Facts, actions, goals and an optimal planner.

mod error;
mod host;
mod model;

pub use error::{CostFault, PlanError};
pub use host::Host;
pub use model::{
    Action, ActionId, ActionRef, Comparison, Condition, CostContext, CostFunction, Domain,
    DomainBuilder, Effect, Fact, FactId, FactKey, Flaw, Kind, ModelError, Multipliers, Operand,
    Part, Place, State, StepCost, Value, fact, likely_meant,
};
