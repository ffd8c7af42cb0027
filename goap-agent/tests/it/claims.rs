//! Scarce resources.

use std::time::Duration;

use goap_agent::{Agent, Aim, Budget, Handling, PlaybookBuilder, Scheduler};
use goap_cbr::Span;
use goap_core::{ActionRef, fact};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::{
    crowd::Crowd,
    rig::{Rig, flags, playbook, settings, step, trader},
};

fn smithy() -> PlaybookBuilder {
    let domain = flags(&["armed"]).action(step("forge", 1, &[], "armed"));
    playbook(domain, Aim::new("arm", fact("armed")))
        .handle("forge", Handling::new().claims("anvil"))
}

/// The first of three has the anvil.
fn smiths(playbook: PlaybookBuilder) -> Crowd {
    let mut crowd = Crowd::new(playbook, 3);
    assert_eq!(crowd.ample_frame(), "0 forge");
    assert_eq!(crowd.effort_of_frame(u64::MAX), 0, "waiting costs nothing");
    crowd
}

#[test]
fn a_claim_passes_on_after_a_success_or_a_failure() {
    for worked in [true, false] {
        let mut crowd = smiths(smithy());
        crowd.report_all(|_| worked);
        assert_eq!(crowd.ample_frame(), "1 forge");
        assert!(crowd.scheduler.holders("anvil").eq([1]));
    }
}

#[test]
fn a_cancelled_action_keeps_its_claim_until_it_has_stopped() {
    let mut crowd = smiths(smithy());
    crowd.agents[0].cancel();
    assert_eq!(crowd.ample_frame(), "0 stop forge");
    crowd.report_all(|_| false);
    assert_eq!(crowd.ample_frame(), "1 forge");
}

#[test]
fn a_stop_that_is_never_confirmed_frees_the_claim_in_the_end() {
    let quick = settings(|settings| settings.stop_timeout = Duration::ZERO.into());
    let mut crowd = smiths(smithy().settings(quick));
    crowd.agents[0].cancel();
    assert_eq!([crowd.ample_frame(), crowd.ample_frame()], ["0 stop forge", "1 forge"]);
}

#[test]
fn those_who_are_removed_or_give_up_make_way() {
    let mut crowd = smiths(smithy());
    crowd.agents[1].cancel();
    crowd.agents.remove(0);
    assert_eq!(crowd.ample_frame(), "1 forge");
}

#[test]
fn more_capacity_lets_the_next_in_line_in() {
    let mut crowd = smiths(smithy());
    crowd.scheduler.set_capacity("anvil", 2);
    assert_eq!(crowd.ample_frame(), "1 forge");
}

#[test]
fn a_loaded_game_has_its_claims_back() {
    let saved = smiths(smithy());
    let resume = |agent: &Agent| Agent::resume(agent.playbook(), &agent.save()).unwrap();
    let mut crowd =
        Crowd { agents: saved.agents.iter().rev().map(resume).collect(), ..Crowd::default() };
    assert_eq!(crowd.ample_frame(), "");
    assert!(crowd.scheduler.holders("anvil").eq([2]));
}

#[test]
fn an_agent_goes_round_what_is_taken() {
    let mut crowd = Crowd::new(trader().handle("bridge", Handling::new().claims("plank")), 2);
    crowd.ample_frame();
    crowd.report_all(|_| true);
    assert_eq!(crowd.ample_frame(), "0 bridge, 1 ferry");
}

#[test]
fn overlapping_claims_never_pass_capacity_or_deadlock() {
    let needs =
        [("pack", ["a", "b"]), ("bridge", ["b", "c"]), ("ferry", ["c", "b"]), ("sell", ["c", "a"])];
    for seed in 0..40 {
        let mut random = Pcg64::seed_from_u64(seed);
        let playbook = needs.iter().fold(trader(), |playbook, &(action, [first, second])| {
            playbook.handle(action, Handling::new().claims(first).claims(second))
        });
        let mut crowd = Crowd::new(playbook, 12);
        crowd.scheduler.set_capacity("a", 2);
        crowd.scheduler.set_capacity("b", 3);
        for _ in 0..1000 {
            crowd.frame(Budget::effort(random.random_range(0..300)));
            for (resource, capacity) in [("a", 2), ("b", 3), ("c", 1)] {
                let needs_it = |agent: &&Agent| {
                    let action = agent.action().map(ActionRef::name);
                    needs.iter().any(|(name, all)| action == Some(name) && all.contains(&resource))
                };
                let users = crowd.agents.iter().filter(needs_it).count();
                assert!(users <= capacity, "seed {seed}");
                assert_eq!(crowd.scheduler.holders(resource).count(), users, "seed {seed}");
            }
            let agent = &mut crowd.agents[random.random_range(0..12)];
            agent.report(random.random_bool(0.9)).ok();
            if random.random_bool(0.3) {
                crowd.report_all(|_| true);
            }
        }
        assert!(crowd.agents.iter().all(Agent::is_satisfied), "seed {seed}");
    }
}

#[test]
fn the_line_goes_on_however_the_agents_are_moved() {
    type Move = fn(&mut Crowd);
    let moves: [(&str, Move); 6] = [
        ("remove", |crowd| drop(crowd.agents.remove(0))),
        ("swap", |crowd| crowd.agents.swap(0, 1)),
        ("reverse", |crowd| crowd.agents.reverse()),
        ("clone", |crowd| crowd.agents.push(crowd.agents[2].clone())),
        ("forget", |crowd| (0..3).for_each(|key| crowd.scheduler.remove(key))),
        ("new scheduler", |crowd| crowd.scheduler = Scheduler::new()),
    ];
    for (name, change) in moves {
        let mut crowd = smiths(smithy());
        change(&mut crowd);
        for _ in 0..10 {
            crowd.ample_frame();
            let forging =
                (0..crowd.agents.len()).filter(|&key| crowd.agents[key].action().is_some());
            assert!(
                forging.clone().count() <= 1 && forging.eq(crowd.scheduler.holders("anvil")),
                "{name}"
            );
            crowd.report_all(|_| true);
        }
        assert!(crowd.agents.iter().all(Agent::is_satisfied), "{name}");
    }
}

#[test]
fn a_claim_is_freed_when_its_place_is_gone_or_taken_by_an_idle_agent() {
    let mut crowd = smiths(smithy());
    crowd.agents[0].report(true).unwrap();
    assert_eq!(crowd.ample_frame(), "1 forge");
    crowd.agents[1] = crowd.agents[0].clone();
    assert_eq!(crowd.ample_frame(), "2 forge");
    crowd.agents.pop();
    crowd.ample_frame();
    assert_eq!(crowd.scheduler.holders("anvil").count(), 0);
}

#[test]
fn a_later_handling_adds_to_an_earlier_one() {
    let mut crowd = smiths(smithy().handle("forge", Handling::new().timeout(Span::ticks(2))));
    assert_eq!(crowd.ample_frame(), "0 stop forge");
    assert!(crowd.scheduler.holders("anvil").eq([0]));
}

#[test]
fn a_claim_follows_an_agent_that_moves_while_it_is_queued() {
    let mut crowd = smiths(smithy());
    crowd.agents.iter_mut().for_each(Agent::rethink);
    crowd.frame(Budget::effort(0));
    crowd.agents.swap(0, 2);
    assert_eq!(crowd.ample_frame(), "");
    assert!(crowd.scheduler.holders("anvil").eq([2]));
}

#[test]
fn an_agent_that_began_alone_brings_its_claim_to_a_scheduler() {
    let (mut alone, mut crowd) = (Rig::new(smithy()), Crowd::new(smithy(), 1));
    assert_eq!(alone.tick(), "forge");
    crowd.agents.push(alone.agent);
    assert_eq!(crowd.ample_frame(), "");
    assert!(crowd.scheduler.holders("anvil").eq([1]));
}

#[test]
fn the_holders_are_those_who_forge_whatever_the_host_does_between_frames() {
    for seed in 0..200 {
        let (mut rng, mut crowd) = (Pcg64::seed_from_u64(seed), Crowd::new(smithy(), 4));
        for _ in 0..60 {
            for _ in 0..2 {
                let [one, other] = [(); 2].map(|()| rng.random_range(0..crowd.agents.len()));
                let agents = &mut crowd.agents;
                match rng.random_range(0..8) {
                    0 | 1 => _ = agents[one].report(rng.random_bool(0.8)),
                    2 => agents[one].sense("armed", false).unwrap(),
                    3 => agents[one].rethink(),
                    4 => agents.swap(one, other),
                    5 if agents.len() > 2 => drop(agents.remove(one)),
                    6 => agents.insert(one, Agent::new(agents[0].playbook())),
                    _ => crowd.scheduler = Scheduler::new(),
                }
            }
            crowd.frame(Budget::effort([0, 1, 10_000][rng.random_range(0..3)]));
            let forging =
                (0..crowd.agents.len()).filter(|&key| crowd.agents[key].action().is_some());
            assert!(forging.clone().count() <= 1, "seed {seed}");
            assert!(forging.eq(crowd.scheduler.holders("anvil")), "seed {seed}");
        }
    }
}
