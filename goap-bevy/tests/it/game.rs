//! Travellers who cross a river by a bridge with room for one, or by a ferry.

use bevy_app::App;
use bevy_ecs::{prelude::*, system::RunSystemOnce};
use goap_bevy::{Brain, Crowd, Decided, Directive, FrameBudget, GoapAppExt, GoapPlugin};
use goap_kit::prelude::*;

/// How many frames it has been walked on.
#[derive(Component, Default)]
pub struct OnBridge(pub u32);

pub fn crossing(ways: &[(&str, u32)]) -> Playbook {
    let way = |&(name, cost): &(&str, u32)| Action::new(name).cost(cost).sets("across", true);
    let domain = Domain::builder().fact("across", false).actions(ways.iter().map(way));
    let playbook =
        Playbook::builder(&domain.build().unwrap()).aim(Aim::new("cross", fact("across")));
    let handling = Handling::new().claims("plank").timeout(std::time::Duration::from_secs(30));
    playbook.handle(ways[0].0, handling).build().unwrap()
}

pub fn bridge() -> Playbook {
    crossing(&[("bridge", 2)])
}

pub fn bridge_or_ferry() -> Playbook {
    crossing(&[("bridge", 2), ("ferry", 3)])
}

pub struct Game(pub App);

impl Game {
    pub fn new() -> Self {
        Self::with(GoapPlugin::default())
    }

    pub fn with(plugin: GoapPlugin) -> Self {
        let mut app = App::new();
        app.insert_resource(FrameBudget::Effort(100_000));
        app.add_action::<OnBridge>("bridge").add_plugins(plugin);
        Self(app)
    }

    pub fn spawn(&mut self, playbook: &Playbook) -> Entity {
        self.0.world_mut().spawn(Brain::new(playbook)).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.0.world_mut().entity_mut(entity)
    }

    pub fn brain(&mut self, entity: Entity) -> Mut<'_, Brain> {
        self.0.world_mut().get_mut(entity).unwrap()
    }

    pub fn is_on_bridge(&self, entity: Entity) -> bool {
        self.0.world().get::<OnBridge>(entity).is_some()
    }

    pub fn holders(&self) -> Vec<Entity> {
        self.0.world().resource::<Crowd>().0.holders("plank").collect()
    }

    pub fn swap(&mut self, old: &Playbook, new: &Playbook) {
        let (old, new) = (old.clone(), new.clone());
        let swap =
            move |mut commands: Commands| commands.queue(goap_bevy::swap_playbook(&old, &new));
        self.0.world_mut().run_system_once(swap).unwrap();
    }

    /// Runs a frame, and gives the decisions since the last.
    pub fn frame(&mut self) -> String {
        self.0.update();
        let mut messages = self.0.world_mut().resource_mut::<Messages<Decided>>();
        let words = messages.drain().map(|decided| match decided.directive {
            Directive::Start(action) => action.to_string(),
            Directive::Stop(action) => format!("stop {action}"),
            Directive::Escalate(action) => format!("ask {action}"),
            Directive::Ended(summary) => format!("{:?}", summary.ending),
            Directive::Error(_) => "error".into(),
        });
        words.collect::<Vec<_>>().join(", ")
    }

    /// Makes a trip on which only the ferry works, and gives the first way that was tried.
    pub fn trip(&mut self, entity: Entity) -> String {
        let start = self.brain(entity).playbook().domain().initial_state();
        self.brain(entity).restart(&start).unwrap();
        let first = self.frame();
        while let Some(worked) = self.brain(entity).action().map(|it| it.name() == "ferry") {
            self.brain(entity).report(worked).unwrap();
            self.frame();
        }
        first
    }
}
