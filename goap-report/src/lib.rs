//! Draws domains and plans, and turns simulations and logs into self-contained pages.
//!
//! ```
//! use goap_core::{Action, Domain, fact};
//! use goap_report::Graph;
//!
//! let strike = Action::new("strike").sets("lit", true);
//! let domain = Domain::builder().fact("lit", false).action(strike).build()?;
//! let graph = Graph::of_domain(&domain.initial_state(), &domain.goal(fact("lit"))?);
//! assert!(graph.svg()?.contains("strike"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The same input always gives the same bytes, and names stay text in every format.

mod graph;
mod log;
mod page;
mod text;

pub use graph::{Graph, TooLarge};
pub use log::{Log, NoEpisode};
pub use page::{log_page, simulation_page};
