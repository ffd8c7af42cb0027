use std::time::Duration;

use bevy_app::{App, Plugin, Update};
use bevy_ecs::{
    prelude::*,
    schedule::{InternedScheduleLabel, ScheduleLabel},
    world::DeferredWorld,
};
use bevy_time::Time;

use crate::{
    Brain, Clock, Crowd, Decided, Explained, FrameBudget, SharedMemory,
    actions::{Bindings, Bound},
    think::think,
};

/// The parts of an agent's frame, which run in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GoapSystems {
    /// For your systems that tell brains about the world.
    Sense,
    /// The plugin's own: brains take turns until the [`FrameBudget`] is spent.
    Think,
    /// For your systems that carry out actions, and report how they ended.
    Act,
}

/// Runs every [`Brain`], by default in `Update`.
#[derive(Clone, Debug)]
#[must_use]
pub struct GoapPlugin {
    schedule: InternedScheduleLabel,
    counts_ticks: bool,
    explains: bool,
}

impl GoapPlugin {
    /// Puts the [`GoapSystems`] in this schedule, such as `FixedUpdate`.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), counts_ticks: false, explains: false }
    }

    /// Has the [`Clock`] count runs of the schedule. A tick stands for a second in every setting.
    pub fn counting_ticks(self) -> Self {
        Self { counts_ticks: true, ..self }
    }

    /// Sends [`Explained`] messages too. There are about two for each step of each brain.
    pub fn explaining(self) -> Self {
        Self { explains: true, ..self }
    }
}

impl Default for GoapPlugin {
    fn default() -> Self {
        Self::in_schedule(Update)
    }
}

impl Plugin for GoapPlugin {
    fn build(&self, app: &mut App) {
        let counts_ticks = self.counts_ticks;
        let advance = move |mut clock: ResMut<Clock>, time: Option<Res<Time>>| {
            let delta = time.filter(|_| !counts_ticks).map(|time| time.delta());
            clock.0 = clock.0 + delta.unwrap_or(Duration::from_secs(1));
        };
        if self.explains {
            app.add_message::<Explained>();
        }
        let sets = (GoapSystems::Sense, GoapSystems::Think, GoapSystems::Act);
        app.init_resource::<Bindings>()
            .init_resource::<Clock>()
            .init_resource::<Crowd>()
            .init_resource::<FrameBudget>()
            .init_resource::<SharedMemory>()
            .add_message::<Decided>()
            .add_observer(forget)
            .configure_sets(self.schedule, sets.chain())
            .add_systems(self.schedule, (advance, think).chain().in_set(GoapSystems::Think));
    }
}

/// A brain is being replaced, removed or despawned. A query would miss one that is disabled.
fn forget(discard: On<Discard<Brain>>, mut world: DeferredWorld) {
    let entity = discard.entity;
    if let Some(mut crowd) = world.get_resource_mut::<Crowd>() {
        crowd.bypass_change_detection().0.remove(entity);
    }
    if let Some(mut bound) =
        world.get_mut(entity).map(|mut bound| std::mem::take::<Bound>(&mut bound))
    {
        bound.clear(entity, &mut world.commands());
    }
}
