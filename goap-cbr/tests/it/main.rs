//! Behaviour of the case base.

mod cases;
mod contexts;
mod identity;
mod retrieval;

use goap_cbr::{Attempt, Case, Context, Time};

/// A case of one attempt at `go`.
fn case(tick: u64, context: Context, worked: bool) -> Case {
    Case::new(Time::from_ticks(tick), context).with(Attempt::new("go", worked))
}
