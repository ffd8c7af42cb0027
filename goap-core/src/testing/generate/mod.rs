//! Random problems that use every part of the model.

mod actions;
mod dice;
mod facts;
mod problem;
mod world;

use proptest::{bool::weighted, collection::vec, prelude::*};

pub use problem::Problem;
use world::World;

/// How many groups of parts a failing problem can lose as it shrinks.
const GROUPS: usize = 48;

/// Random problems, most of which need plans of several steps.
///
/// Each mixes a few features of the model, and some are large. A failing one shrinks by losing
/// actions, invariants, start states and learned costs.
#[expect(clippy::missing_panics_doc, reason = "only a fault of the generator itself can")]
pub fn problems() -> impl Strategy<Value = Problem> {
    (any::<u64>().no_shrink(), vec(weighted(1.0), GROUPS)).prop_map(|(seed, kept)| {
        let problem = World::draw(seed).and_then(|world| Problem::new(&world, &kept));
        problem.expect("the generator draws only well-formed domains")
    })
}
