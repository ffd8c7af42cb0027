//! Keeps what a planner learns in one SQLite file, which several processes can share.
//!
//! A running program uses a [`DurableMemory`]: a learner whose cases reach the disk in the background.
//! A tool uses a [`Store`], to import, export, merge and prune.
//!
//! ```
//! use goap_cbr::{Attempt, Case, Context, Time};
//! use goap_enrich::Settings;
//! use goap_store::DurableMemory;
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("robot.db");
//! let mut memory = DurableMemory::open(&path, Settings::default())?;
//! let rain = Context::new().with("weather", "rain");
//! memory.record(&Case::new(Time::from_ticks(1), rain).with(Attempt::new("ford", false)))?;
//! memory.close()?;
//!
//! let memory = DurableMemory::open(&path, Settings::default())?;
//! assert_eq!(memory.learner().cases().recorded(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod addition;
mod codec;
mod collection;
mod connection;
mod error;
mod exchange;
mod lessons;
mod link;
mod memory;
mod prune;
mod snapshot;
mod store;

pub use addition::Added;
pub use collection::Collection;
pub use error::Error;
pub use exchange::{Column, DateOrder, DecimalMark, Exported, ImportOptions, TimeUnit};
pub use memory::DurableMemory;
pub use store::{Overview, Store};
