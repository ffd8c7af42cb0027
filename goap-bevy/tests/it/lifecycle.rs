//! Brains that come, go and change.

use bevy_ecs::{entity_disabling::Disabled, prelude::*};
use goap_bevy::{Brain, Crowd, FrameBudget};
use goap_kit::prelude::*;

use crate::game::{Game, OnBridge, bridge, bridge_or_ferry, crossing};

/// The first is on the bridge, and the second waits for it.
fn queue() -> (Game, [Entity; 2]) {
    let mut game = Game::new();
    let walkers = [(); 2].map(|()| game.spawn(&bridge()));
    assert_eq!(game.frame(), "bridge");
    (game, walkers)
}

#[test]
fn despawning_in_the_middle_of_an_action_frees_its_claim() {
    let (mut game, [first, second]) = queue();
    game.entity(first).despawn();
    assert_eq!(game.holders(), []);
    assert_eq!(game.frame(), "bridge");
    assert_eq!(game.holders(), [second]);
}

#[test]
fn removing_or_replacing_a_brain_ends_its_action() {
    let changes: [fn(&mut EntityWorldMut<'_>); 3] = [
        |entity| _ = entity.remove::<Brain>(),
        |entity| _ = entity.insert(Brain::new(&bridge())),
        |entity| *entity.get_mut::<Brain>().unwrap() = Brain::new(&bridge()),
    ];
    for change in changes {
        let (mut game, [first, second]) = queue();
        change(&mut game.entity(first));
        game.frame();
        assert!(!game.is_on_bridge(first) && game.is_on_bridge(second));
    }
}

#[test]
fn a_despawn_that_lands_between_a_decision_and_its_component_is_harmless() {
    let mut game = Game::new();
    game.0.world_mut().resource_mut::<Crowd>().0.set_capacity("plank", 2);
    let [first, doomed] = [(); 2].map(|()| game.spawn(&bridge()));
    game.0.add_observer(move |added: On<Add<OnBridge>>, mut commands: Commands| {
        assert_eq!(added.entity, first);
        commands.entity(doomed).despawn();
    });
    assert_eq!([game.frame(), game.frame()], ["bridge, bridge", ""]);
    assert_eq!(game.holders(), [first]);
}

#[test]
fn despawning_a_queued_brain_takes_it_out_of_the_queue() {
    let mut game = Game::new();
    game.0.insert_resource(FrameBudget::Effort(0));
    let walkers = [(); 2].map(|()| game.spawn(&bridge()));
    game.frame();
    game.entity(walkers[0]).despawn();
    assert_eq!(game.0.world().resource::<Crowd>().0.waiting(), 1);
}

#[test]
fn a_brain_that_was_disabled_in_a_line_blocks_nobody_and_goes_on_later() {
    let (mut game, [first, second]) = queue();
    let third = game.spawn(&bridge());
    game.frame();
    game.entity(second).insert(Disabled);
    game.entity(first).despawn();
    game.frame();
    assert_eq!(game.holders(), [third]);
    game.entity(third).despawn();
    game.entity(second).remove::<Disabled>();
    game.frame();
    assert_eq!(game.holders(), [second]);
}

#[test]
fn a_loaded_brain_keeps_its_actions_progress_and_has_its_claim_back() {
    let (mut game, [first, _]) = queue();
    let agent = Agent::resume(&bridge(), &game.brain(first).save()).unwrap();
    let mut game = Game::new();
    let loaded = game.0.world_mut().spawn((Brain(agent), OnBridge(7))).id();
    assert_eq!(game.frame(), "");
    assert_eq!(game.entity(loaded).get::<OnBridge>().unwrap().0, 7);
    assert_eq!(game.holders(), [loaded]);
}

#[test]
fn what_was_learned_outlives_a_swap_of_the_domain() {
    let (mut game, old) = (Game::new(), bridge_or_ferry());
    let new = crossing(&[("swim", 9), ("ferry", 3), ("bridge", 2)]);
    let scout = game.spawn(&old);
    (0..5).for_each(|_| drop(game.trip(scout)));
    game.swap(&old, &new);
    assert_eq!(*game.brain(scout).playbook(), new);
    assert_eq!(game.trip(scout), "ferry");
}

#[test]
fn a_swap_stops_only_the_actions_that_it_takes_away() {
    let (mut game, old, kept) = (Game::new(), bridge(), bridge_or_ferry());
    let walker = game.spawn(&old);
    game.frame();
    game.swap(&bridge(), &crossing(&[("swim", 9)]));
    game.swap(&old, &kept);
    assert_eq!(game.frame(), "");
    assert!(game.is_on_bridge(walker) && game.holders() == [walker]);
    game.swap(&kept, &crossing(&[("swim", 9)]));
    assert!(!game.is_on_bridge(walker));
    assert_eq!(game.frame(), "stop bridge, swim");
}

#[test]
fn a_brain_whose_own_aim_does_not_fit_keeps_its_playbook_and_says_so() {
    let (mut game, old) = (Game::new(), bridge());
    let walker = game.spawn(&old);
    game.brain(walker).pursue(Aim::new("visit", fact("across"))).unwrap();
    let desert = Domain::builder().fact("thirsty", true).build().unwrap();
    game.swap(&old, &Playbook::builder(&desert).build().unwrap());
    assert_eq!(game.frame(), "error, bridge");
}

#[test]
fn a_queued_brain_has_its_turn_even_under_a_new_scheduler() {
    let mut game = Game::new();
    game.0.insert_resource(FrameBudget::Effort(0));
    game.spawn(&bridge());
    assert_eq!([game.frame(), game.frame()], ["", ""]);
    game.0.insert_resource(Crowd::default()).insert_resource(FrameBudget::Effort(100));
    assert_eq!(game.frame(), "bridge");
}

#[test]
fn a_loaded_action_that_reports_before_its_first_turn_loses_its_component() {
    let (mut game, [first, _]) = queue();
    let agent = Agent::resume(&bridge(), &game.brain(first).save()).unwrap();
    let mut game = Game::new();
    game.0.insert_resource(FrameBudget::Effort(0));
    let loaded = game.0.world_mut().spawn((Brain(agent), OnBridge(7))).id();
    game.frame();
    game.brain(loaded).report(true).unwrap();
    game.frame();
    assert!(!game.is_on_bridge(loaded));
}

#[test]
fn a_new_scheduler_takes_over_claims_and_lines() {
    let (mut game, [first, second]) = queue();
    game.0.insert_resource(Crowd::default());
    assert_eq!((game.frame(), game.holders()), (String::new(), vec![first]));
    game.brain(first).report(true).unwrap();
    assert_eq!((game.frame(), game.holders()), ("Done, bridge".into(), vec![second]));
}

#[test]
fn what_happens_under_a_disabling_component_of_the_games_own_is_not_missed() {
    #[derive(Component)]
    struct Pooled;

    let mut game = Game::new();
    game.0.world_mut().register_disabling_component::<Pooled>();
    let walker = game.0.world_mut().spawn((Brain::new(&bridge()), Pooled)).id();
    let leave_the_pool = |game: &mut Game| {
        assert_eq!([game.frame(), game.frame()], ["", ""]);
        game.entity(walker).remove::<Pooled>();
        game.frame()
    };
    assert_eq!(leave_the_pool(&mut game), "bridge");
    game.entity(walker).insert(Pooled);
    game.brain(walker).report(true).unwrap();
    assert_eq!(leave_the_pool(&mut game), "Done");
}

#[test]
fn a_brain_that_is_rolled_back_or_forward_has_the_component_of_its_action() {
    let mut game = Game::new();
    let walker = game.spawn(&bridge());
    game.frame();
    let walking = game.brain(walker).0.clone();
    game.brain(walker).report(true).unwrap();
    assert_eq!(game.frame(), "Done");
    let arrived = game.brain(walker).0.clone();
    for (agent, is_on_bridge) in [(walking, true), (arrived, false)] {
        game.0.insert_resource(FrameBudget::Effort(0));
        game.brain(walker).0 = agent;
        game.frame();
        assert_eq!(game.is_on_bridge(walker), is_on_bridge);
    }
}
