//! Persist, refine or concede.

use goap_agent::{
    AgentError, Aim, Decision, Ending, Event, FailureClass, Handling, Learning, OnFailure,
    PlaybookBuilder, Reason, Report,
};
use goap_core::{Action, Domain, fact};

use crate::rig::{Rig, failing, flags, playbook, river, settings, step, trade, trader};

#[test]
fn it_retries_when_the_way_round_is_dear_and_goes_round_when_it_is_cheap() {
    for (ferry, attempts) in [(30, "pack bridge bridge sell"), (3, "pack bridge ferry sell")] {
        assert_eq!(Rig::new(playbook(river(ferry), trade())).play(failing("bridge", 1)), attempts);
    }
}

#[test]
fn it_never_concedes_while_an_untried_route_exists() {
    let mut rig = Rig::new(playbook(river(10_000), trade()));
    assert!(rig.play(|action| action != "bridge").ends_with("bridge ferry sell"));
}

#[test]
fn an_untried_route_is_taken_when_the_world_closes_the_detour() {
    let mut rig = Rig::new(playbook(river(3).action(step("swim", 500, &[], "across")), trade()));
    rig.sense("packed", true).tick();
    assert_eq!(rig.report(Report::new(false).class(FailureClass::Infeasible)), "ferry");
    assert_eq!([rig.sense("ferry_runs", false).tick(), rig.report(false)], ["stop ferry", "swim"]);
}

#[test]
fn it_concedes_what_costs_more_than_the_value_or_the_budget() {
    for (aim, reason) in
        [(trade().value(8), Reason::NotWorthIt), (trade().budget(8), Reason::OverBudget)]
    {
        let mut rig = Rig::new(playbook(river(30), aim));
        assert!(!rig.play(|action| action != "bridge").contains("ferry"));
        assert_eq!((rig.summary().ending, rig.summary().reason), (Ending::Conceded, reason));
        assert!(rig.summary().cost <= 8.0);
    }
}

#[test]
fn the_odds_of_a_retry_are_learned_for_each_class() {
    let mut rig = Rig::new(trader());
    let chance = |rig: &Rig, class| {
        rig.memory.lessons.retry_odds(&"pack".into(), Some(class)).chance(1, 0.5)
    };
    let untaught =
        [FailureClass::Transient, FailureClass::Knowledge].map(|class| chance(&rig, class));
    for _ in 0..10 {
        let mut world = failing("pack", 1);
        rig.restart().play(|action| Report::new(world(action)).class(FailureClass::Transient));
    }
    assert!(chance(&rig, FailureClass::Transient) > untaught[0].max(0.7));
    assert_eq!(chance(&rig, FailureClass::Knowledge), untaught[1]);
}

#[test]
fn a_decision_carries_its_numbers_and_survives_serde() {
    let mut rig = Rig::new(trader());
    rig.play(failing("bridge", 1));
    let refine = rig.events.iter().find(|event| event.decision == Decision::Refine).unwrap();
    assert_eq!((refine.reason, refine.figures.failures), (Reason::LocalRepair, Some(1)));
    assert!(refine.figures.plan_cost.unwrap() < refine.figures.persist_cost.unwrap());
    let json = serde_json::to_string(&rig.events).unwrap();
    assert_eq!(serde_json::from_str::<Vec<Event>>(&json).unwrap(), rig.events);
}

#[test]
fn a_full_replan_serves_where_no_repair_does() {
    let mut rig =
        Rig::new(playbook(river(300).action(step("mail", 5, &["packed"], "sold")), trade()));
    assert!(rig.play(|action| action != "bridge").ends_with("bridge mail"));
    assert_eq!(rig.reasons(Decision::Refine), [Reason::FullReplan]);
}

#[test]
fn retries_are_bounded() {
    let rule = settings(|s| (s.on_failure, s.max_retries) = (OnFailure::Retry, 2));
    let mut rig = Rig::new(trader().settings(rule));
    assert_eq!(rig.play(|_| false), "pack pack pack");
    assert_eq!(rig.summary().reason, Reason::TooManyRetries);
}

#[test]
fn revisions_are_bounded_in_a_world_that_undoes_each_step() {
    let mut rig = Rig::new(trader().settings(settings(|s| s.max_revisions = 3)));
    let mut order = rig.tick();
    for _ in 0..20 {
        order = match order.as_str() {
            "Conceded" => break,
            "bridge" => rig.sense("packed", false).tick(),
            stopped => rig.report(stopped == "pack"),
        };
    }
    assert_eq!(rig.summary().reason, Reason::TooManyRevisions);
}

#[test]
fn successful_steps_use_up_no_bound() {
    let domain = Domain::builder().fact("gold", 0).action(Action::new("dig").adds("gold", 1));
    let bounds = settings(|s| (s.max_revisions, s.max_retries, s.learning) = (0, 1, Learning::Off));
    let mut rig =
        Rig::new(playbook(domain, Aim::new("rich", fact("gold").at_least(200))).settings(bounds));
    let mut works = true;
    rig.play(|_| {
        works = !works;
        works
    });
    assert_eq!((rig.summary().ending, rig.summary().attempts.len()), (Ending::Done, 400));
}

/// The finer actions are the cheaper, so only holding them back keeps them out of a plan.
fn courier() -> PlaybookBuilder {
    let domain = flags(&["held", "gripped", "delivered", "paid"]).actions([
        step("deliver", 9, &[], "delivered"),
        step("pick", 3, &[], "held"),
        step("carry", 1, &["held"], "delivered"),
        step("grip", 1, &[], "gripped"),
        step("lift", 1, &["gripped"], "held"),
        step("bill", 1, &["delivered"], "paid"),
    ]);
    playbook(domain, Aim::new("earn", fact("paid")))
        .handle("deliver", Handling::new().finer(["pick", "carry"]))
        .handle("pick", Handling::new().finer(["grip", "lift"]))
}

#[test]
fn a_coarse_step_is_split_only_when_it_fails() {
    assert_eq!(Rig::new(courier()).play(|_| true), "deliver bill");
    let mut rig = Rig::new(courier());
    assert_eq!(
        rig.play(|action| !["deliver", "pick"].contains(&action)),
        "deliver pick grip lift carry bill"
    );
    assert_eq!(rig.reasons(Decision::Refine), [Reason::FinerActions; 2]);
}

#[test]
fn splitting_stops_at_the_greatest_depth() {
    let mut rig = Rig::new(courier().settings(settings(|s| s.max_depth = 1)));
    assert!(!rig.play(|action| !["deliver", "pick"].contains(&action)).contains("grip"));
    assert_eq!(rig.summary().ending, Ending::Conceded);
}

#[test]
fn a_forbidden_finer_action_stays_out() {
    let mut rig = Rig::new(courier());
    rig.agent.set_forbidden(&[rig.id("carry")]).unwrap();
    assert!(!rig.play(|action| action != "deliver").contains("carry"));
}

#[test]
fn a_circle_of_finer_actions_is_refused() {
    let built = courier().handle("lift", Handling::new().finer(["pick"])).build();
    assert!(matches!(built, Err(AgentError::CircularDecomposition(_))));
}
