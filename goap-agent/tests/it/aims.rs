use std::time::Duration;

use goap_agent::{Aim, Decision, Handling, PlaybookBuilder, Reason};
use goap_core::fact;

use crate::rig::{Rig, playbook, river, step, trade, trader};

fn threatened(flee: Aim) -> PlaybookBuilder {
    playbook(river(3).fact("safe", true).action(step("flee", 1, &[], "safe")), trade()).aim(flee)
}

fn survive() -> Aim {
    Aim::new("survive", fact("safe")).priority(9)
}

#[test]
fn with_no_plan_it_tries_again_only_when_a_relevant_fact_changes() {
    let mut rig = Rig::new(trader());
    rig.sense("bridge_up", false).sense("ferry_runs", false);
    assert!((0..1000).all(|tick| rig.sense("birdsong", tick % 2 == 0).tick() == "Idle"));
    assert_eq!((rig.workspace.searches(), rig.agent.obstacle("trade")), (1, Some(Reason::NoPlan)));
    assert!(rig.events[0].figures.obstacle.is_some());
    assert_eq!(rig.sense("ferry_runs", true).tick(), "pack");
    assert_eq!(rig.agent.obstacle("trade"), None);
}

#[test]
fn a_satisfied_or_impossible_aim_starves_no_other() {
    let mut rig =
        Rig::new(threatened(survive()).aim(Aim::new("dream", fact("birdsong")).priority(5)));
    assert_eq!(rig.play(|_| true), "pack bridge sell");
}

#[test]
fn a_conceded_aim_makes_way_and_comes_back_after_its_cooldown() {
    let mut rig = Rig::new(threatened(survive().emergency()));
    rig.sense("safe", false).play(|_| false);
    assert_eq!(rig.agent.obstacle("survive"), Some(Reason::NotWorthIt));
    assert_eq!([rig.tick(), rig.tick()], ["pack", "Wait"]);
    rig.now += 300;
    assert_eq!(rig.tick(), "stop pack");
}

#[test]
fn a_conceded_emergency_that_passes_and_returns_is_an_emergency_again() {
    let mut rig = Rig::new(threatened(survive().emergency()));
    rig.sense("safe", false).play(|_| false);
    assert_eq!(rig.sense("safe", true).tick(), "pack");
    assert_eq!(rig.sense("safe", false).tick(), "stop pack");
}

#[test]
fn near_ties_do_not_flip_flop() {
    let mut rig = Rig::new(threatened(survive().priority(0.95)));
    assert_eq!(rig.sense("safe", false).tick(), "pack");
    rig.agent.set_priority("survive", 1.05).unwrap();
    assert_eq!(rig.report(true), "bridge");
    rig.agent.set_priority("survive", 1.2).unwrap();
    assert_eq!([rig.tick(), rig.report(true), rig.tick()], ["Wait", "Abandoned", "flee"]);
}

#[test]
fn an_emergency_preempts() {
    let mut rig = Rig::new(threatened(survive().emergency()));
    rig.tick();
    assert_eq!(rig.sense("safe", false).tick(), "stop pack");
    assert_eq!(
        [rig.report(false), rig.tick(), rig.report(true), rig.tick()],
        ["Abandoned", "flee", "Done", "pack"]
    );
    assert_eq!(rig.reasons(Decision::Abandon), [Reason::Preempted]);
}

#[test]
fn an_emergency_waits_for_an_uninterruptible_action() {
    let mut rig = Rig::new(
        threatened(survive().emergency()).handle("pack", Handling::new().uninterruptible()),
    );
    rig.tick();
    assert_eq!(
        [rig.sense("safe", false).tick(), rig.report(true), rig.tick()],
        ["Wait", "Abandoned", "flee"]
    );
}

#[test]
fn an_emergency_does_not_wait_for_effects_to_settle() {
    let slow = Handling::new().settling_time(Duration::from_secs(50));
    let mut rig = Rig::new(threatened(survive().emergency()).handle("pack", slow));
    rig.sense("packed", false).tick();
    assert_eq!([rig.report(true), rig.sense("safe", false).tick()], ["Wait", "Abandoned"]);
    assert_eq!(rig.summary().failures, 0);
}

#[test]
fn a_last_step_that_succeeds_as_it_is_preempted_finishes_its_aim() {
    let mut rig = Rig::new(threatened(survive().emergency()));
    rig.sense("across", true).tick();
    assert_eq!([rig.sense("safe", false).tick(), rig.report(true)], ["stop sell", "Done"]);
}

#[test]
fn a_new_goal_replaces_the_old() {
    let mut rig = Rig::new(trader());
    rig.tick();
    rig.report(true);
    rig.agent.pursue(Aim::new("trade", fact("packed"))).unwrap();
    assert_eq!([rig.tick(), rig.report(false), rig.tick()], ["stop bridge", "Abandoned", "Idle"]);
    assert!(rig.agent.is_satisfied());
}

#[test]
fn an_emergency_wins_at_an_equal_priority_but_not_at_a_lower_one() {
    let alarmed = |priority| {
        let mut rig = Rig::new(threatened(survive().priority(priority).emergency()));
        assert_eq!(rig.tick(), "pack");
        let while_busy = rig.sense("safe", false).tick();
        [while_busy, rig.restart().sense("safe", false).tick()]
    };
    assert_eq!(alarmed(1.0), ["stop pack", "flee"]);
    assert_eq!(alarmed(0.9), ["Wait", "pack"]);
}

#[test]
fn an_emergency_does_not_stop_an_action_only_to_lose_to_a_third_aim() {
    let prepare = Aim::new("prepare", fact("packed")).priority(1.05);
    let mut rig = Rig::new(threatened(survive().priority(1).emergency()).aim(prepare));
    assert_eq!(rig.sense("packed", true).sense("across", true).tick(), "sell");
    assert_eq!(rig.sense("packed", false).sense("safe", false).tick(), "Wait");
}
