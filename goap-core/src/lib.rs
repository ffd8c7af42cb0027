//! Facts, actions, goals and an optimal planner.
