//! Seeded game-like planning problems for the benchmarks.
//!
//! A [`Game`] is plain data, so that any planner can be given the same problem.
//!
//! ```
//! use goap_games::{Family, Pricing};
//!
//! let game = Family::Villagers.game(1, 0);
//! let domain = game.domain(Pricing::Fixed);
//! let goal = domain.goal(game.goal_condition())?;
//! for start in game.states(&domain) {
//!     assert!(goal.plan(&start)?.plan().is_some());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![expect(clippy::missing_panics_doc, reason = "only a fault in a generator can cause a panic")]

mod crafting;
mod family;
mod game;
pub mod measure;
mod notation;
mod soldiers;
mod translate;
mod villagers;

pub use family::{Family, SIZES, all_games};
pub use game::{Change, Game, Kind, MULTIPLIER_STEPS, Need, Relation, Rule, Variable};
pub use translate::{Pricing, multipliers};
