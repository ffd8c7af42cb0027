use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use goap_agent::{Agent, Memory, Playbook};

use crate::actions::Bound;

/// An [`Agent`] as a component. Sense and report through it; the plugin does the ticking.
///
/// Removing it, or despawning its entity, is safe at any time, and frees whatever it had claimed.
#[derive(Component, Debug)]
#[require(Bound)]
pub struct Brain(pub Agent);

impl Brain {
    /// A new agent with this playbook.
    pub fn new(playbook: &Playbook) -> Self {
        Self(Agent::new(playbook))
    }
}

impl Deref for Brain {
    type Target = Agent;

    fn deref(&self) -> &Agent {
        &self.0
    }
}

impl DerefMut for Brain {
    fn deref_mut(&mut self) -> &mut Agent {
        &mut self.0
    }
}

/// A memory for this entity's [`Brain`] alone, in place of the
/// [`SharedMemory`](crate::SharedMemory).
#[derive(Component, Clone, Debug, Default)]
pub struct OwnMemory(pub Memory);
