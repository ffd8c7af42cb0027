//! The agent, driven as a host would.

mod aims;
#[cfg(feature = "rayon")]
mod batch;
mod chaos;
mod claims;
mod crowd;
mod escalation;
mod execution;
mod failures;
mod fixtures;
mod footprint;
mod measures;
mod memory;
mod partial_order;
mod rig;
mod saving;
mod scheduling;
mod slicing;
mod strategies;
mod traces;
