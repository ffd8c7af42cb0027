//! A case base of action outcomes: cases, similarity, decay and retrieval.
//!
//! It reads no clock, does no I/O and draws no random numbers.

mod base;
mod case;
mod context;
mod decay;
mod feature;
mod hash;
mod identity;
mod log;
mod name;
mod similarity;
mod time;
mod wire;

pub use base::{CaseBase, Neighbour};
pub use case::{Attempt, Case, CaseRef, Outcome};
pub use context::Context;
pub use decay::{Decay, Span, SpanError};
pub use feature::{Embedding, Feature, Set};
pub use identity::{CaseId, LogIds};
pub use name::Name;
pub use similarity::{Curve, FeatureRule};
pub use time::{Time, TimeError};
