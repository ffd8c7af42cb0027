//! A goal-oriented action planner that learns which actions fail.
