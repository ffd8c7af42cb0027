//! The planner, as its users see it.

mod properties;
