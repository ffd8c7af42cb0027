//! The systems of [`GoapSystems::Think`](crate::GoapSystems::Think).

use std::time::Duration;

use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_platform::time::Instant;
use goap_agent::{Agent, Budget};
use goap_cbr::Outcome;

use crate::{
    Brain, Clock, Crowd, Decided, Directive, Explained, FrameBudget, OwnMemory, SharedMemory,
    actions::{Bindings, Bound},
};

/// The ways in which decisions reach the game.
#[derive(SystemParam)]
pub struct Outbox<'w, 's> {
    bindings: Res<'w, Bindings>,
    decided: MessageWriter<'w, Decided>,
    commands: Commands<'w, 's>,
}

impl Outbox<'_, '_> {
    /// Gives the entity the component of its running action, and no other.
    pub fn bind(&mut self, entity: Entity, agent: &Agent, bound: &mut Bound) {
        bound.set(self.bindings.of(agent), entity, &mut self.commands);
    }

    pub fn send(&mut self, entity: Entity, directive: Directive) {
        self.decided.write(Decided { entity, directive });
    }
}

/// Queues the brains that have something to decide.
pub fn watch(
    mut brains: Query<(Entity, &mut Brain, &mut Bound)>,
    mut crowd: ResMut<Crowd>,
    clock: Res<Clock>,
    mut outbox: Outbox,
) -> Duration {
    let began = Instant::now();
    for (entity, mut brain, mut bound) in &mut brains {
        crowd.0.watch(entity, brain.bypass_change_detection(), clock.0);
        // An action that has reported must not run on while its brain waits for a turn.
        if brain.wants_tick(clock.0) {
            outbox.bind(entity, &brain, &mut bound);
        }
    }
    began.elapsed()
}

pub fn think(
    In(watching): In<Duration>,
    mut brains: Query<(&mut Brain, &mut Bound, Option<&mut OwnMemory>)>,
    mut crowd: ResMut<Crowd>,
    mut shared: ResMut<SharedMemory>,
    (clock, budget): (Res<Clock>, Res<FrameBudget>),
    mut outbox: Outbox,
    mut explained: Option<ResMut<Messages<Explained>>>,
) {
    let began = Instant::now();
    let elapsed = || began.elapsed();
    let budget = match *budget {
        // Half is kept for thinking, or a crowd too large to look over in time would never think.
        FrameBudget::Time(limit) => {
            Budget::time(limit.saturating_sub(watching).max(limit / 2), &elapsed)
        }
        FrameBudget::Effort(units) => Budget::effort(units),
    };
    let mut frame = crowd.0.frame(clock.0, budget);
    while let Some(slot) = frame.next_slot() {
        let entity = slot.key();
        let Ok((mut brain, mut bound, mut own)) = brains.get_mut(entity) else {
            slot.dismiss();
            continue;
        };
        let memory = own.as_mut().map_or_else(|| &mut shared.0, |own| &mut own.0);
        let directive = match slot.tick(&mut brain, memory) {
            Ok(order) => Directive::of(order),
            Err(error) => Some(Directive::logged(entity, error)),
        };
        match directive {
            Some(Directive::Start(_)) => bound.clear(entity, &mut outbox.commands),
            Some(Directive::Stop(_)) if outbox.bindings.of(&brain).is_none_or(|it| !it.lingers) => {
                // Only an action that is under way is told to stop, so this cannot fail.
                brain.report(Outcome::Cancelled).ok();
            }
            _ => {}
        }
        outbox.bind(entity, &brain, &mut bound);
        if let Some(directive) = directive {
            outbox.send(entity, directive);
        }
        if let Some(messages) = &mut explained {
            messages.write_batch(frame.drain_events().map(|event| Explained { entity, event }));
        }
    }
}
