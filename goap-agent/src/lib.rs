//! An agent that follows plans, learns from what happens, and persists, refines or concedes.
//!
//! The agent is a state machine. The host tells it what happened, and each
//! [`tick`](Agent::tick) says what to do.
//!
//! ```
//! use goap_agent::{Agent, Aim, Memory, Order, Playbook, Workspace};
//! use goap_cbr::Time;
//! use goap_core::{Action, Domain, fact};
//!
//! let domain = Domain::builder()
//!     .fact("across", false)
//!     .action(Action::new("bridge").cost(2).sets("across", true))
//!     .action(Action::new("ferry").cost(3).sets("across", true))
//!     .build()?;
//! let playbook = Playbook::builder(&domain).aim(Aim::new("cross", fact("across"))).build()?;
//! let (mut memory, mut workspace) = (Memory::default(), Workspace::new());
//! let mut agent = Agent::new(&playbook);
//!
//! let mut tried = Vec::new();
//! for tick in 0.. {
//!     match agent.tick(Time::from_ticks(tick), &mut memory, &mut workspace)? {
//!         Order::Start(action) => {
//!             tried.push(action.name().to_owned());
//!             let worked = action.name() != "bridge";
//!             agent.report(worked)?;
//!         }
//!         Order::Ended(_) => break,
//!         _ => {}
//!     }
//! }
//! assert_eq!(tried, ["bridge", "ferry"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Nothing here does I/O, reads a clock or draws random numbers.

mod agent;
mod aim;
#[cfg(feature = "rayon")]
mod batch;
mod belief;
mod episode;
mod error;
mod event;
mod features;
mod handling;
mod memory;
mod meter;
mod mind;
mod order;
mod outside;
mod partial_order;
mod playbook;
mod route;
mod scheduler;
mod settings;
mod situation;
mod turn;
mod workspace;

pub use agent::{Agent, SavedAgent};
pub use aim::Aim;
#[cfg(feature = "rayon")]
pub use batch::plan_batch;
pub use error::AgentError;
pub use event::{Decision, Event, Figures, Reason};
pub use handling::Handling;
pub use memory::{FailureClass, Lesson, Lessons, Memory, Recollection, Remember, RetryOdds};
pub use meter::{Ending, Summary};
pub use order::{Order, Report};
pub use partial_order::{Link, PartialOrder};
pub use playbook::{Playbook, PlaybookBuilder};
pub use scheduler::{Budget, Frame, Scheduler, Slot};
pub use settings::{Learning, OnFailure, PlanMemory, Settings, Strategy};
pub use workspace::Workspace;
