//! A case base of action outcomes: cases, similarity, decay and retrieval.
//!
//! It reads no clock, does no I/O and draws no random numbers.

mod base;
mod case;
mod context;
mod decay;
mod embedding;
mod feature;
mod hash;
mod identity;
mod log;
mod name;
mod names;
mod retrieval;
mod rule;
mod scales;
mod similarity;
mod summaries;
mod tally;
mod time;
mod vectors;
mod wire;

pub use base::CaseBase;
pub use case::{Attempt, Case, CaseRef, Outcome};
pub use context::{Context, Situation};
pub use decay::{Decay, Span, SpanError};
pub use embedding::Embedding;
pub use feature::{Feature, Set};
pub use identity::{CaseId, LogIds};
pub use name::Name;
pub use retrieval::{Neighbour, Related};
pub use rule::{Curve, FeatureRule};
pub use similarity::Similarity;
pub use tally::{Forgetting, Tally};
pub use time::{Time, TimeError};
