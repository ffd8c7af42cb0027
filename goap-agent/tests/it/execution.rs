use std::time::Duration;

use goap_agent::{AgentError, Aim, Decision, Handling, Reason};
use goap_cbr::Outcome;
use goap_core::{Action, Domain, Kind, fact};

use crate::rig::{Rig, flags, playbook, step, trader};

fn packing(handling: Handling) -> Rig {
    let mut rig = Rig::new(trader().handle("pack", handling));
    assert_eq!(rig.sense("packed", false).tick(), "pack");
    rig
}

fn outcomes(rig: &Rig) -> Vec<Outcome> {
    rig.events.iter().filter_map(|event| event.figures.outcome).collect()
}

#[test]
fn an_action_lasts_until_it_is_reported_once() {
    let mut rig = packing(Handling::new());
    assert!((0..500).all(|_| rig.tick() == "Wait"));
    rig.agent.report(true).unwrap();
    assert_eq!(rig.agent.report(true), Err(AgentError::NothingUnderWay));
    assert_eq!(rig.tick(), "bridge");
}

#[test]
fn a_timeout_stops_the_action_and_counts_as_a_failure() {
    let mut rig = packing(Handling::new().timeout(Duration::from_secs(2)).uninterruptible());
    assert_eq!([rig.tick(), rig.tick(), rig.tick()], ["Wait", "stop pack", "Wait"]);
    assert_eq!(rig.report(Outcome::Cancelled), "pack");
    assert_eq!(outcomes(&rig), [Outcome::Timeout]);
}

#[test]
fn a_cancellation_takes_several_ticks_and_blames_nothing() {
    let mut rig = packing(Handling::new());
    rig.agent.cancel();
    assert_eq!([rig.tick(), rig.tick(), rig.tick()], ["stop pack", "Wait", "Wait"]);
    assert!(rig.agent.is_stopping());
    assert_eq!([rig.report(false), rig.tick()], ["Abandoned", "Idle"]);
    assert_eq!((outcomes(&rig), rig.summary().failures), (vec![Outcome::Cancelled], 0));
}

#[test]
fn an_ignored_stop_does_not_hang_the_agent() {
    let mut rig = packing(Handling::new());
    rig.agent.cancel();
    rig.tick();
    rig.now += 60;
    assert_eq!(rig.tick(), "Abandoned");
}

#[test]
fn a_relevant_change_replans_without_restarting_the_action() {
    let mut rig = packing(Handling::new());
    assert_eq!(rig.sense("bridge_up", false).tick(), "Wait");
    assert_eq!(rig.plan(), "ferry sell");
    assert_eq!(rig.play(|_| true), "pack ferry sell");
}

#[test]
fn an_unrelated_change_costs_no_search() {
    let mut rig = packing(Handling::new());
    rig.sense("birdsong", true).tick();
    rig.play(|_| true);
    assert_eq!(rig.workspace.searches(), 1);
}

#[test]
fn a_fact_that_changes_back_leaves_the_best_plan() {
    for ticks_between in [0, 1] {
        let mut rig = packing(Handling::new());
        rig.sense("bridge_up", false);
        (0..ticks_between).for_each(|_| drop(rig.tick()));
        assert_eq!(rig.sense("bridge_up", true).tick(), "Wait");
        assert_eq!(rig.play(|_| true), "pack bridge sell");
    }
}

#[test]
fn an_action_that_lost_its_use_is_stopped() {
    let mut rig = packing(Handling::new());
    rig.report(true);
    assert_eq!(rig.sense("bridge_up", false).tick(), "stop bridge");
    assert_eq!(rig.report(false), "ferry");
    assert_eq!(outcomes(&rig), [Outcome::Success, Outcome::Cancelled]);
}

#[test]
fn an_actions_own_progress_does_not_stop_it() {
    let walk = Action::new("walk").requires(fact("at").is("home")).sets("at", "town");
    let domain = Domain::builder().fact("at", "home").action(walk);
    let mut rig = Rig::new(playbook(domain, Aim::new("go", fact("at").is("town"))));
    rig.tick();
    assert_eq!([rig.sense("at", "road").tick(), rig.report(true)], ["Wait", "Done"]);
}

#[test]
fn a_success_without_its_effects_is_a_failure() {
    let mut rig = packing(Handling::new());
    assert_eq!(rig.sense("packed", false).report(true), "pack");
    assert_eq!(rig.reasons(Decision::Observe), [Reason::EffectsMissing]);
    assert_eq!(outcomes(&rig), [Outcome::Failure]);
}

#[test]
fn effects_may_take_the_settling_time_and_no_longer() {
    for (appears, next, outcome) in
        [(true, "bridge", Outcome::Success), (false, "pack", Outcome::Failure)]
    {
        let mut rig = packing(Handling::new().settling_time(Duration::from_secs(2)));
        assert_eq!([rig.report(true), rig.tick()], ["Wait", "Wait"]);
        assert_eq!(rig.sense("packed", appears).tick(), next);
        assert_eq!(outcomes(&rig), [outcome]);
    }
}

#[test]
fn an_unexpected_answer_replans_without_blame() {
    let domain = flags(&["in"]).unknown_fact("open", Kind::Flag).actions([
        Action::new("look").senses("open", true),
        step("enter", 1, &["open"], "in"),
        step("break_in", 5, &[], "in"),
    ]);
    let mut rig = Rig::new(playbook(domain, Aim::new("enter", fact("in"))));
    assert_eq!([rig.tick(), rig.sense("open", false).report(true)], ["look", "break_in"]);
    assert_eq!(rig.reasons(Decision::Refine), [Reason::UnexpectedAnswer]);
    rig.report(true);
    assert_eq!((rig.summary().failures, rig.summary().frr), (0, None));
}
