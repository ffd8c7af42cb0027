//! Goal-oriented agents that learn, as a Bevy plugin.
//!
//! Add [`GoapPlugin`], and give entities a [`Brain`]. Sensors are systems in
//! [`GoapSystems::Sense`] that tell brains facts. Actions are systems in [`GoapSystems::Act`] that
//! work on the components given to [`add_action`](GoapAppExt::add_action), or that read
//! [`Decided`] messages, and report to the brain when they are done.
//!
//! ```
//! use bevy_app::prelude::*;
//! use bevy_ecs::prelude::*;
//! use goap_bevy::{Brain, GoapAppExt, GoapPlugin, GoapSystems};
//! use goap_kit::prelude::*;
//!
//! #[derive(Component, Default)]
//! struct Eating;
//!
//! fn eat(mut eaters: Query<&mut Brain, With<Eating>>) -> Result {
//!     for mut brain in &mut eaters {
//!         brain.report(true)?;
//!     }
//!     Ok(())
//! }
//!
//! let domain = Domain::builder().fact("fed", false).action(Action::new("eat").sets("fed", true)).build()?;
//! let playbook = Playbook::builder(&domain).aim(Aim::new("dine", fact("fed"))).build()?;
//!
//! let mut app = App::new();
//! app.add_plugins(GoapPlugin::default())
//!     .add_action::<Eating>("eat")
//!     .add_systems(Update, eat.in_set(GoapSystems::Act));
//! let diner = app.world_mut().spawn(Brain::new(&playbook)).id();
//! app.update();
//! app.update();
//! assert!(app.world().get::<Brain>(diner).is_some_and(|brain| brain.is_satisfied()));
//! # Ok::<(), BevyError>(())
//! ```

#![expect(clippy::needless_pass_by_value, reason = "Bevy gives systems their parameters by value")]

mod actions;
mod brain;
mod messages;
mod plugin;
mod resources;
mod swap;
mod think;

pub use actions::GoapAppExt;
pub use brain::{Brain, CostData, OwnMemory};
pub use messages::{Decided, Directive, Explained};
pub use plugin::{GoapPlugin, GoapSystems};
pub use resources::{Clock, Crowd, FrameBudget, SharedMemory};
pub use swap::swap_playbook;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod manual {}
