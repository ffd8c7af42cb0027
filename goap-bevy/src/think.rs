//! The systems of [`GoapSystems::Think`](crate::GoapSystems::Think).

use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_platform::time::Instant;
use goap_agent::{Agent, Budget};
use goap_cbr::{Outcome, Time};
use goap_core::Host;

use crate::{
    Brain, Clock, CostData, Crowd, Decided, Directive, Explained, FrameBudget, OwnMemory,
    SharedMemory,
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

/// When a brain must be watched even if nothing has changed it. A sweep of these and of Bevy's
/// change ticks reads far less memory than one of the brains would.
#[derive(Component, Default)]
pub struct Alarm(Option<Time>);

type Thinker<'a> = (&'a mut Brain, &'a mut Alarm, &'a mut Bound, Extras<'a>);
type Extras<'a> = (Option<&'a mut OwnMemory>, Option<&'a CostData>);

pub fn notice_cost_data(mut brains: Query<&mut Brain, Changed<CostData>>) {
    brains.iter_mut().for_each(|mut brain| brain.rethink());
}

pub fn think(
    mut brains: Query<(Entity, Thinker)>,
    mut crowd: ResMut<Crowd>,
    mut shared: ResMut<SharedMemory>,
    (clock, budget): (Res<Clock>, Res<FrameBudget>),
    mut outbox: Outbox,
    mut explained: Option<ResMut<Messages<Explained>>>,
) {
    let began = Instant::now();
    let elapsed = || began.elapsed();
    let budget = match *budget {
        FrameBudget::Time(limit) => Budget::time(limit, &elapsed),
        FrameBudget::Effort(units) => Budget::effort(units),
    };
    // The game may have put in a scheduler that knows nobody.
    let watches_all = crowd.is_changed();
    let mut frame = crowd.0.frame(clock.0, budget);
    for (entity, (mut brain, mut alarm, mut bound, _)) in &mut brains {
        if watches_all || brain.is_changed() || alarm.0.is_some_and(|time| time <= clock.0) {
            frame.watch(entity, brain.bypass_change_detection());
            alarm.0 = brain.next_tick().filter(|&time| time > clock.0);
            // An action that has reported must not run on while its brain waits for a turn.
            if bound.is_set() && brain.wants_tick(clock.0) {
                outbox.bind(entity, &brain, &mut bound);
            }
        }
    }
    while let Some(slot) = frame.next_slot() {
        let entity = slot.key();
        let Ok((_, (mut brain, mut alarm, mut bound, (mut own, data)))) = brains.get_mut(entity)
        else {
            slot.dismiss();
            continue;
        };
        let memory = own.as_mut().map_or_else(|| &mut shared.0, |own| &mut own.0);
        let host = data.map_or(Host::new(), |data| Host::new().data(&*data.0));
        let directive = match slot.tick_with(&mut brain, memory, host) {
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
        alarm.0 = brain.next_tick();
        outbox.bind(entity, &brain, &mut bound);
        if let Some(directive) = directive {
            outbox.send(entity, directive);
        }
        if let Some(messages) = &mut explained {
            messages.write_batch(frame.drain_events().map(|event| Explained { entity, event }));
        }
    }
}
