//! What users describe: facts, conditions and actions, checked once into a [`Domain`].

pub(crate) mod action;
mod action_ref;
mod builder;
mod condition;
mod cost_function;
pub(crate) mod domain;
mod error;
mod footprint;
mod multipliers;
pub(crate) mod number;
mod outline;
pub(crate) mod price;
pub(crate) mod resolve;
pub(crate) mod rules;
mod state;
mod value;

pub use action::{Action, Effect};
pub use action_ref::ActionRef;
pub use builder::DomainBuilder;
pub use condition::{Comparison, Condition, Fact, Operand, fact};
pub use cost_function::{CostContext, CostFunction};
pub use domain::{ActionId, Domain, FactId, FactKey};
pub use error::{Flaw, ModelError, Part, Place, likely_meant};
pub use multipliers::Multipliers;
pub use outline::Mention;
pub use price::StepCost;
pub use state::State;
pub use value::{Kind, Value};
