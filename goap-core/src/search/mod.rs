//! Optimal search, whole or in slices.

mod astar;
mod guides;
mod open;
mod planner;
mod prices;
mod query;
mod race;
mod range_guard;
mod registry;
mod stubborn;
mod work;

pub use astar::Losses;
pub use planner::Planner;
pub use query::{Limits, Query};
pub use range_guard::RangeGuard;
pub use stubborn::Stubborn;
