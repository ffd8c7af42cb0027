use std::{
    any::Any,
    ops::{Deref, DerefMut},
};

use bevy_ecs::prelude::*;
use goap_agent::{Agent, Memory, Playbook};

use crate::{actions::Bound, think::Alarm};

/// An [`Agent`] as a component. Sense and report through it; the plugin does the ticking.
///
/// Removing it, or despawning its entity, is safe at any time, and frees whatever it had claimed.
#[derive(Component, Debug)]
#[require(Alarm, Bound)]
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

/// What this entity's [`Brain`] lends to functions made with
/// [`CostFunction::with_data`](goap_core::CostFunction::with_data). Any change to it has the brain
/// check its plan.
#[derive(Component, Debug)]
pub struct CostData(pub(crate) Box<dyn Any + Send + Sync>);

impl CostData {
    /// Data that many brains share is best held in an `Arc`, and asked for as one.
    pub fn new(data: impl Any + Send + Sync) -> Self {
        Self(Box::new(data))
    }

    /// The data, if it is a `T`.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.downcast_ref()
    }

    /// The data to change, if it is a `T`.
    pub fn get_mut<T: Any>(&mut self) -> Option<&mut T> {
        self.0.downcast_mut()
    }
}
