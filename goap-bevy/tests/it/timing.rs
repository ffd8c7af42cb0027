//! Clocks, schedules and budgets.

use std::time::Duration;

use bevy_app::FixedUpdate;
use bevy_time::{TimePlugin, TimeUpdateStrategy, Virtual};
use goap_bevy::{Clock, CostData, FrameBudget, GoapPlugin};
use goap_kit::prelude::*;

use crate::game::{Game, bridge, crossing};

fn at_ten_frames_a_second(plugin: GoapPlugin) -> Game {
    let mut game = Game::with(plugin);
    let step = TimeUpdateStrategy::ManualDuration(Duration::from_millis(100));
    game.0.add_plugins(TimePlugin).insert_resource(step);
    game
}

#[test]
fn a_timeout_goes_by_game_time_or_else_by_ticks() {
    let plugin = GoapPlugin::default;
    for (mut game, frames) in [
        (at_ten_frames_a_second(plugin()), 300),
        (at_ten_frames_a_second(plugin().counting_ticks()), 30),
        (Game::new(), 30),
    ] {
        game.spawn(&bridge());
        assert_eq!((0..400).position(|_| game.frame() == "stop bridge"), Some(frames));
    }
}

#[test]
fn the_clock_stands_still_in_a_pause() {
    let mut game = at_ten_frames_a_second(GoapPlugin::default());
    game.0.insert_resource(Clock(Time::from_ticks(99)));
    game.0.world_mut().resource_mut::<bevy_time::Time<Virtual>>().pause();
    (0..3).for_each(|_| game.0.update());
    assert_eq!(game.0.world().resource::<Clock>().0, Time::from_ticks(99));
}

#[test]
fn brains_think_in_the_chosen_schedule_and_within_the_budget() {
    let mut game = Game::with(GoapPlugin::in_schedule(FixedUpdate));
    game.0.insert_resource(FrameBudget::Effort(40));
    let playbook = crossing(&[("swim", 9), ("ferry", 3)]);
    let travellers = [(); 9].map(|()| game.spawn(&playbook));
    assert_eq!(game.frame(), "");
    let mut started = Vec::new();
    for _ in 0..4 {
        game.0.world_mut().run_schedule(FixedUpdate);
        started.push(travellers.iter().filter(|&&it| game.brain(it).action().is_some()).count());
    }
    assert_eq!(started, [3, 6, 9, 9]);
}

#[test]
fn cost_data_that_changes_in_every_frame_does_not_starve_a_search() {
    let toll = CostFunction::with_data(|_, toll: &f64| *toll).at_least(1.0);
    let work = Action::new("work").cost_function(toll).adds("gold", 1);
    let domain = Domain::builder().fact("gold", 0).action(work).build().unwrap();
    let playbook = Playbook::builder(&domain).aim(Aim::new("save", fact("gold").at_least(3000)));
    let mut game = Game::new();
    game.0.insert_resource(FrameBudget::Effort(1000));
    let saver = game.spawn(&playbook.build().unwrap());
    let mut frames = (1..20).map(|toll| {
        game.entity(saver).insert(CostData::new(f64::from(toll)));
        game.frame()
    });
    assert_eq!(frames.next().unwrap(), "");
    assert!(frames.any(|said| said == "work"));
}
