//! The systems of [`GoapSystems::Think`](crate::GoapSystems::Think).

use bevy_ecs::{change_detection::Tick, prelude::*, system::SystemParam};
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

/// When a brain must next be watched. A sweep of these and of Bevy's change ticks reads far less
/// memory than one of the brains would.
#[derive(Component, Default)]
pub struct Alarm {
    due: Option<Time>,
    seen: Option<Changes>,
}

/// When the things that bear on a brain last changed. Unlike `is_changed`, comparing these also
/// finds what happened while the entity was disabled.
#[derive(Clone, Copy, PartialEq)]
struct Changes {
    brain: Tick,
    data: Option<Tick>,
    crowd: Tick,
}

type Thinker<'a> = (&'a mut Brain, &'a mut Alarm, &'a mut Bound, Extras<'a>);
type Extras<'a> = (Option<&'a mut OwnMemory>, Option<Ref<'a, CostData>>);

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
    let crowd_changed = crowd.last_changed();
    let mut frame = crowd.bypass_change_detection().0.frame(clock.0, budget);
    for (entity, (mut brain, mut alarm, mut bound, (_, data))) in &mut brains {
        let data = data.map(|data| data.last_changed());
        let changes = Changes { brain: brain.last_changed(), data, crowd: crowd_changed };
        if alarm.seen == Some(changes) && alarm.due.is_none_or(|time| time > clock.0) {
            continue;
        }
        let brain = brain.bypass_change_detection();
        if alarm.seen.is_some_and(|seen| seen.data != data) {
            brain.rethink();
        }
        frame.watch(entity, brain);
        *alarm =
            Alarm { due: brain.next_tick().filter(|&time| time > clock.0), seen: Some(changes) };
        // Its action may have reported, or the game may have put in another agent.
        outbox.bind(entity, brain, &mut bound);
    }
    while let Some(slot) = frame.next_slot() {
        let entity = slot.key();
        let Ok((_, (mut brain, mut alarm, mut bound, (mut own, data)))) = brains.get_mut(entity)
        else {
            slot.dismiss();
            // It may only be disabled, and must then be watched when it is back.
            outbox.commands.entity(entity).queue_silenced(|mut entity: EntityWorldMut| {
                if let Some(mut alarm) = entity.get_mut::<Alarm>() {
                    alarm.due = Some(Time::from_micros(i64::MIN));
                }
            });
            continue;
        };
        let memory = own.as_mut().map_or_else(|| &mut shared.0, |own| &mut own.0);
        let host = data.map_or(Host::new(), |data| Host::new().data(&*data.into_inner().0));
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
        alarm.due = brain.next_tick();
        alarm.seen.iter_mut().for_each(|seen| seen.brain = brain.last_changed());
        outbox.bind(entity, &brain, &mut bound);
        if let Some(directive) = directive {
            outbox.send(entity, directive);
        }
        if let Some(messages) = &mut explained {
            messages.write_batch(frame.drain_events().map(|event| Explained { entity, event }));
        }
    }
}
