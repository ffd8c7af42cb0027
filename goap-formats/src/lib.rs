//! Reads planning problems from TOML, JSON and [PDDL](pddl) files.
//!
//! ```
//! let problem = goap_formats::Problem::from_toml(
//!     r#"
//!     state = { wood = 0 }
//!     goal = { wood = { ">=" = 3 } }
//!     actions = [{ name = "chop", effects = { wood = { add = 1 } } }]
//!     "#,
//! )?;
//! assert!(problem.domain.action("chop")?.can_run(&problem.start));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod conduct;
mod error;
mod events;
mod file;
mod goals;
pub mod json;
mod lower;
mod mistake;
pub mod pddl;
mod problem;
mod source;
mod states;
mod syntax;

pub use error::{LoadError, Position};
pub use events::load_events;
pub use file::schema;
pub use goals::{GoalsError, WrittenCondition, WrittenGoals};
pub use problem::{Draft, Problem, Sections};
pub use source::MAX_FILE_BYTES;
pub use states::{Facts, load_states};
