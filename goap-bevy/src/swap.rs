use bevy_ecs::{entity_disabling::Disabled, prelude::*};
use goap_agent::Playbook;

use crate::{Brain, Directive, actions::Bound, think::Outbox};

/// A command that moves every [`Brain`] with the playbook `old` to `new`, all at once.
///
/// Facts, aims and plans carry over by name, and so does all that was learned. A running action
/// goes on if `new` has it, and is otherwise told to stop. A brain with an aim of its own that does
/// not fit `new` keeps `old`, and sends a [`Directive::Error`].
pub fn swap_playbook(old: &Playbook, new: &Playbook) -> impl Command<Out = Result> + use<> {
    let playbooks = (old.clone(), new.clone());
    move |world: &mut World| -> Result { Ok(world.run_system_cached_with(swap, playbooks)?) }
}

fn swap(
    In((old, new)): In<(Playbook, Playbook)>,
    mut brains: Query<(Entity, &mut Brain, &mut Bound), Allow<Disabled>>,
    mut outbox: Outbox,
) {
    for (entity, mut brain, mut bound) in &mut brains {
        if *brain.playbook() != old {
            continue;
        }
        let running = brain.action().map(|action| action.name().into());
        if let Err(error) = brain.adopt(&new) {
            outbox.send(entity, Directive::logged(entity, error));
        } else if let Some(lost) = running.filter(|_| brain.action().is_none()) {
            outbox.bind(entity, &brain, &mut bound);
            outbox.send(entity, Directive::Stop(lost));
        }
    }
}
