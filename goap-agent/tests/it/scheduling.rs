//! Many agents under one budget.

use std::{cell::Cell, time::Duration};

use goap_agent::{Agent, Aim, Budget, Memory, Order, PlaybookBuilder, Scheduler};
use goap_cbr::Time;
use goap_core::{Action, Condition, Domain, fact};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::{
    crowd::Crowd,
    rig::{playbook, river, trade, trader},
};

const ONE_TURN: u64 = 20;

#[test]
fn emergencies_go_first_then_higher_priorities_then_the_longest_waiting() {
    let mut crowd = Crowd::new(trader(), 4);
    crowd.agents[2].set_priority("trade", 5.0).unwrap();
    crowd.agents[3].pursue(trade().emergency()).unwrap();
    assert_eq!(crowd.frame(Budget::effort(0)), "");
    assert_eq!(crowd.ample_frame(), "3 pack, 2 pack, 0 pack, 1 pack");
}

#[test]
fn a_queued_agent_moves_up_when_an_emergency_arises() {
    let mut crowd = Crowd::new(trader(), 9);
    assert_eq!(crowd.frame(Budget::effort(ONE_TURN)), "0 pack");
    crowd.agents[8].pursue(trade().emergency()).unwrap();
    assert_eq!(crowd.frame(Budget::effort(ONE_TURN)), "8 pack");
}

#[test]
fn a_queued_agent_is_not_lost_on_another_scheduler_or_in_a_copy() {
    let mut crowd = Crowd::new(trader(), 1);
    crowd.frame(Budget::effort(0));
    crowd.scheduler = Scheduler::new();
    crowd.frame(Budget::effort(0));
    crowd.agents.push(crowd.agents[0].clone());
    assert_eq!(crowd.ample_frame(), "0 pack, 1 pack");
}

#[test]
fn endless_emergencies_starve_nobody() {
    let mut crowd = Crowd::new(playbook(river(3), trade().emergency()), 6);
    let start = crowd.agents[0].state().clone();
    crowd.agents[5].pursue(trade()).unwrap();
    for _ in 0..4 * 6 {
        crowd.frame(Budget::effort(ONE_TURN));
        crowd.agents[..5].iter_mut().for_each(|agent| agent.restart(&start).unwrap());
    }
    assert!(crowd.agents[5].action().is_some());
}

#[test]
fn a_time_budget_goes_by_the_callers_clock_and_watching_uses_up_half_at_most() {
    let turns = |budget, watching: u64| {
        let (mut crowd, readings) = (Crowd::new(trader(), 20), Cell::new(0));
        // The first reading is before watching, and each turn takes a millisecond.
        let clock = || match readings.replace(readings.get() + 1) {
            0 => Duration::from_millis(7),
            turn => Duration::from_millis(7 + watching + turn - 1),
        };
        crowd.frame(Budget::time(Duration::from_micros(budget), &clock)).matches("pack").count()
    };
    assert_eq!([0, 3, 500].map(|watching| turns(10_000, watching)), [10, 7, 5]);
    assert_eq!([turns(1, 500), turns(0, 0)], [1, 0]);
}

#[test]
fn recording_comes_out_of_the_budget() {
    let mut crowd = Crowd::new(trader(), 100);
    for _ in 0..3 {
        crowd.ample_frame();
        crowd.report_all(|_| true);
    }
    crowd.frame(Budget::effort(200));
    assert!((205..=220).contains(&crowd.memory.learner.cases().len()));
}

#[test]
fn a_reading_from_before_a_success_does_not_deny_it_however_late_the_turn() {
    for (is_fresh, next) in [(false, "0 bridge"), (true, "0 pack")] {
        let mut crowd = Crowd::new(trader(), 1);
        crowd.ample_frame();
        crowd.agents[0].sense("packed", false).unwrap();
        crowd.agents[0].rethink();
        crowd.frame(Budget::effort(0));
        crowd.report_all(|_| true);
        if is_fresh {
            crowd.agents[0].sense("packed", false).unwrap();
        }
        crowd.frame(Budget::effort(0));
        assert_eq!(crowd.ample_frame(), next);
    }
}

#[test]
fn agents_with_their_own_memories_learn_apart() {
    let agent = Agent::new(&trader().build().unwrap());
    let mut crowd = [(agent.clone(), Memory::default()), (agent, Memory::default())];
    let (mut scheduler, mut waits) = (Scheduler::new(), Vec::new());
    for tick in 0..2 {
        let now = Time::from_ticks(tick);
        let mut frame = scheduler.frame(now, Budget::effort([ONE_TURN, 1000][tick as usize]));
        (0..2).for_each(|key| frame.watch(key, &mut crowd[key].0));
        while let Some(slot) = frame.next_slot() {
            let (agent, memory) = &mut crowd[slot.key()];
            waits.push(slot.waited());
            assert!(matches!(slot.tick(agent, memory), Ok(Order::Start(_))));
            agent.report(true).unwrap();
        }
    }
    assert_eq!(crowd.map(|(_, memory)| memory.learner.cases().len()), [1, 0]);
    assert_eq!(waits, [0, 1, 0]);
}

#[test]
fn a_game_on_ticks_and_effort_replays_exactly_whatever_the_scheduler_did_before() {
    let play = |scheduler| {
        let mut crowd = Crowd { scheduler, ..Crowd::new(trader(), 40) };
        let mut random = Pcg64::seed_from_u64(1);
        let mut frame = |_| {
            crowd.report_all(|_| random.random_bool(0.7));
            crowd.frame(Budget::effort(300))
        };
        let orders: Vec<_> = (0..200).map(&mut frame).collect();
        assert!(crowd.agents.iter().all(Agent::is_satisfied));
        (orders, crowd.scheduler)
    };
    let (first, used) = play(Scheduler::new());
    assert_eq!(first, play(used).0);
}

/// The fifteen puzzle, far from solved.
fn puzzle() -> PlaybookBuilder {
    const START: [usize; 16] = [14, 13, 15, 7, 11, 12, 9, 5, 6, 0, 2, 1, 4, 8, 10, 3];
    let (tile, square) = (|tile| format!("tile {tile}"), |square| format!("square {square}"));
    let (mut domain, mut solved) = (Domain::builder(), Condition::default());
    for (from, &number) in START.iter().enumerate() {
        domain = domain.fact(tile(number), square(from).as_str());
        solved = solved.and(fact(tile(number)).is(square(number).as_str()));
        let is_next = |to: &usize| (to / 4).abs_diff(from / 4) + (to % 4).abs_diff(from % 4) == 1;
        for (to, moved) in (0..16).filter(is_next).flat_map(|to| (1..16).map(move |n| (to, n))) {
            let slide = Action::new(format!("slide {moved} {from} {to}"))
                .requires(fact(tile(moved)).is(square(from).as_str()))
                .requires(fact(tile(0)).is(square(to).as_str()));
            let slide = slide.sets(tile(moved), square(to).as_str());
            domain = domain.action(slide.sets(tile(0), square(from).as_str()));
        }
    }
    playbook(domain, Aim::new("solve", solved).priority(9))
}

#[test]
fn a_really_hard_search_takes_bounded_effort_each_frame_and_holds_nobody_up() {
    const BUDGET: u64 = 10_000;
    let mut crowd = Crowd::new(trader(), 20);
    let start = crowd.agents[0].state().clone();
    crowd.agents.push(Agent::new(&puzzle().build().unwrap()));
    for frame in 0..400 {
        crowd.agents[..20].iter_mut().for_each(|agent| agent.restart(&start).unwrap());
        let effort = crowd.effort_of_frame(BUDGET);
        assert!((BUDGET..2 * BUDGET).contains(&effort), "{effort} in frame {frame}");
        assert!(crowd.agents[..20].iter().all(|agent| agent.action().is_some()), "frame {frame}");
    }
    assert_eq!(crowd.scheduler.waiting(), 1, "the search goes on");
}

#[test]
fn a_search_of_several_turns_is_not_cut_short_by_a_remembered_plan() {
    let [dig, pan] =
        [("dig", 1), ("pan", 2)].map(|(name, cost)| Action::new(name).cost(cost).adds("gold", 1));
    let domain = Domain::builder().fact("gold", 0).actions([dig, pan]);
    let mut crowd = Crowd::new(playbook(domain, Aim::new("rich", fact("gold").at_least(30))), 1);
    let start = crowd.agents[0].state().clone();
    for _ in 0..32 {
        crowd.ample_frame();
        crowd.report_all(|_| true);
    }
    assert_eq!(crowd.memory.lessons.plans().count(), 1);
    crowd.agents[0].set_costs(&[(start.domain().action("dig").unwrap().id(), 5.0)]).unwrap();
    for (budget, expected) in [(15, "0 pan"), (2, "0 dig")] {
        crowd.agents[0].restart(&start).unwrap();
        assert_eq!(
            (0..4).map(|_| crowd.frame(Budget::effort(budget))).collect::<String>(),
            expected
        );
    }
}
