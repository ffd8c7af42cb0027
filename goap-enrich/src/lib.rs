//! Learns how often each action succeeds, and prices that into plans.
//!
//! Give a [`Learner`] what happened, and ask it for the multipliers of the next plan.

mod adaptive;
mod costs;
mod enrichment;
mod estimation;
mod explanation;
mod learner;
mod query;
mod settings;

pub use enrichment::Enrichment;
pub use explanation::{Adjustment, Explanation, Influence};
pub use learner::Learner;
pub use query::{Estimate, Query};
pub use settings::{Preset, Settings, SettingsError};
