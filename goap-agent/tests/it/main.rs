//! The agent, driven as a host would.

mod aims;
mod chaos;
mod escalation;
mod execution;
mod failures;
mod footprint;
mod measures;
mod memory;
mod partial_order;
mod rig;
mod saving;
mod slicing;
mod strategies;
mod traces;
