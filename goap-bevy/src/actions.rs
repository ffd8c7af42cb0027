//! Components that stand for running actions.

use std::any::TypeId;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_platform::collections::HashMap;
use goap_agent::Agent;
use goap_cbr::Name;

/// Ties components to actions.
pub trait GoapAppExt {
    /// Gives an entity a fresh `C` while it runs this action, or any action of this schema.
    ///
    /// When the brain calls the action off, the component is removed, and that is all.
    fn add_action<C: Component + Default>(&mut self, action: &str) -> &mut Self;

    /// As [`add_action`](Self::add_action), for one that takes time to stop. It keeps its
    /// component, sees [`is_stopping`](Agent::is_stopping), and reports when it has stopped.
    fn add_lingering_action<C: Component + Default>(&mut self, action: &str) -> &mut Self;
}

impl GoapAppExt for App {
    fn add_action<C: Component + Default>(&mut self, action: &str) -> &mut Self {
        bind::<C>(self, action, false)
    }

    fn add_lingering_action<C: Component + Default>(&mut self, action: &str) -> &mut Self {
        bind::<C>(self, action, true)
    }
}

fn bind<'a, C: Component + Default>(app: &'a mut App, action: &str, lingers: bool) -> &'a mut App {
    let kind = const {
        &Kind {
            id: TypeId::of::<C>(),
            // A loaded game may have brought the component, with the action's progress in it.
            insert: |entity| _ = entity.try_insert_if_new(C::default()),
            remove: |entity| _ = entity.try_remove::<C>(),
        }
    };
    let mut bindings = app.world_mut().get_resource_or_init::<Bindings>();
    bindings.0.insert(action.into(), Binding { kind, lingers });
    app
}

/// A type of component.
struct Kind {
    id: TypeId,
    insert: fn(&mut EntityCommands<'_>),
    remove: fn(&mut EntityCommands<'_>),
}

pub struct Binding {
    kind: &'static Kind,
    pub lingers: bool,
}

#[derive(Resource, Default)]
pub struct Bindings(HashMap<Name, Binding>);

impl Bindings {
    /// That of the agent's running action. One for its own name wins over one for its schema.
    pub fn of(&self, agent: &Agent) -> Option<&Binding> {
        let action = agent.action()?;
        self.0.get(action.name()).or_else(|| self.0.get(action.schema()))
    }
}

/// The action component that the plugin has given an entity.
#[derive(Component, Default)]
pub struct Bound(Option<&'static Kind>);

impl Bound {
    pub fn set(&mut self, binding: Option<&Binding>, entity: Entity, commands: &mut Commands) {
        let kind = binding.map(|binding| binding.kind);
        if self.0.map(|kind| kind.id) == kind.map(|kind| kind.id) {
            return;
        }
        let entity = &mut commands.entity(entity);
        if let Some(old) = std::mem::replace(&mut self.0, kind) {
            (old.remove)(entity);
        }
        if let Some(new) = kind {
            (new.insert)(entity);
        }
    }

    pub fn clear(&mut self, entity: Entity, commands: &mut Commands) {
        self.set(None, entity, commands);
    }
}
