//! Actions as components and as messages.

use bevy_app::Update;
use bevy_ecs::prelude::*;
use goap_bevy::{
    Brain, CostData, Explained, FrameBudget, GoapAppExt, GoapPlugin, GoapSystems, OwnMemory,
    SharedMemory,
};
use goap_kit::{agent::Decision, prelude::*};

use crate::game::{Game, OnBridge, bridge, bridge_or_ferry};

#[test]
fn a_sensor_a_decision_and_an_action_follow_in_one_frame_and_a_retry_starts_afresh() {
    let sense = |mut brains: Query<&mut Brain>| {
        brains.single_mut().unwrap().sense("across", false).unwrap();
    };
    let walk = |mut walkers: Query<&mut OnBridge>| walkers.iter_mut().for_each(|mut it| it.0 += 1);
    let mut game = Game::new();
    game.0.add_systems(Update, (walk.in_set(GoapSystems::Act), sense.in_set(GoapSystems::Sense)));
    let walker = game.spawn(&bridge());
    game.brain(walker).sense("across", true).unwrap();
    for _ in 0..2 {
        assert_eq!([game.frame(), game.frame()], ["bridge", ""]);
        assert_eq!(game.entity(walker).get::<OnBridge>().unwrap().0, 2);
        game.brain(walker).report(false).unwrap();
    }
}

#[test]
fn an_action_that_has_reported_loses_its_component_even_with_no_budget_left() {
    let mut game = Game::new();
    let walker = game.spawn(&bridge());
    game.frame();
    game.brain(walker).report(true).unwrap();
    game.0.insert_resource(FrameBudget::Effort(0));
    assert_eq!(game.frame(), "");
    assert!(!game.is_on_bridge(walker) && game.holders().is_empty());
}

#[test]
fn a_stop_that_nobody_handles_does_not_hang_the_brain() {
    let mut game = Game::new();
    let walker = game.spawn(&bridge());
    game.frame();
    game.brain(walker).cancel();
    assert_eq!(game.frame(), "stop bridge");
    assert!(!game.is_on_bridge(walker));
    assert_eq!(game.frame(), "Abandoned");
    assert_eq!(game.holders(), []);
}

#[test]
fn a_lingering_action_keeps_its_component_and_its_claim_until_it_reports() {
    let mut game = Game::new();
    game.0.add_lingering_action::<OnBridge>("bridge");
    let walker = game.spawn(&bridge());
    game.frame();
    game.brain(walker).cancel();
    assert_eq!([game.frame(), game.frame()], ["stop bridge", ""]);
    assert!(game.is_on_bridge(walker) && game.holders() == [walker]);
    game.brain(walker).report(false).unwrap();
    assert_eq!(game.frame(), "Abandoned");
    assert!(!game.is_on_bridge(walker));
}

#[test]
fn brains_learn_together_unless_they_have_their_own_memory() {
    let (mut game, playbook) = (Game::new(), bridge_or_ferry());
    let scout = game.spawn(&playbook);
    let trips: Vec<_> = (0..5).map(|_| game.trip(scout)).collect();
    assert_eq!([&trips[0], &trips[4]], ["bridge", "ferry"]);
    let follower = game.spawn(&playbook);
    assert_eq!(game.trip(follower), "ferry");

    let shared = |game: &Game| game.0.world().resource::<SharedMemory>().0.learner.cases().len();
    let (before, loner) = (shared(&game), game.spawn(&playbook));
    game.entity(loner).insert(OwnMemory::default());
    assert_eq!(game.trip(loner), "bridge");
    assert_eq!(shared(&game), before);
}

#[test]
fn a_risky_step_waits_for_approval() {
    let leap = Action::new("leap").risk(0.9).sets("across", true);
    let domain = Domain::builder().fact("across", false).action(leap).build().unwrap();
    let playbook = Playbook::builder(&domain).aim(Aim::new("cross", fact("across")));
    let mut game = Game::new();
    let daredevil = game.spawn(&playbook.build().unwrap());
    assert_eq!([game.frame(), game.frame()], ["ask leap", ""]);
    game.brain(daredevil).approve().unwrap();
    assert_eq!(game.frame(), "leap");
}

#[test]
fn decisions_are_explained_on_request() {
    let mut game = Game::with(GoapPlugin::default().explaining());
    let walker = game.spawn(&bridge());
    game.frame();
    let mut messages = game.0.world_mut().resource_mut::<Messages<Explained>>();
    let told: Vec<_> = messages.drain().map(|it| (it.entity, it.event.decision)).collect();
    assert_eq!(told, [(walker, Decision::Plan), (walker, Decision::Act)]);
}

#[test]
fn cost_functions_are_lent_the_entitys_data_and_a_change_is_noticed() {
    let toll = CostFunction::with_data(|_, toll: &f64| *toll);
    let bridge = Action::new("bridge").cost_function(toll).sets("across", true);
    let domain = Domain::builder().fact("across", false).action(bridge).build().unwrap();
    let playbook = Playbook::builder(&domain).aim(Aim::new("cross", fact("across")));
    let mut game = Game::new();
    let walker = game.spawn(&playbook.build().unwrap());
    game.entity(walker).insert(CostData::new(f64::INFINITY));
    assert_eq!([game.frame(), game.frame()], ["", ""]);
    *game.entity(walker).get_mut::<CostData>().unwrap().get_mut().unwrap() = 2.0;
    assert_eq!(game.frame(), "bridge");
}
