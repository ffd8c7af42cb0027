use goap_agent::{Decision, Reason, Strategy};
use goap_cbr::Context;

use crate::rig::{Rig, failing, playbook, river, settings, step, trade, trader};

fn with(strategy: Strategy) -> Rig {
    Rig::new(trader().settings(settings(|s| s.strategy = strategy)))
}

#[test]
fn the_same_cases_change_the_choice_under_each_strategy() {
    for strategy in [Strategy::Decomposition, Strategy::Dispatch, Strategy::Adaptive] {
        assert_eq!(with(strategy).play(|_| true), "pack bridge sell");
        let mut rig = with(strategy);
        rig.teach("ferry", &Context::new(), true, 20);
        rig.teach("bridge", &Context::new(), false, 20);
        assert_eq!(rig.play(|_| true), "pack ferry sell", "{strategy:?}");
    }
}

#[test]
fn dispatch_searches_at_each_step_and_the_others_once() {
    for (strategy, searches) in
        [(Strategy::Decomposition, 1), (Strategy::Dispatch, 3), (Strategy::Adaptive, 1)]
    {
        let mut rig = with(strategy);
        rig.play(|_| true);
        assert_eq!(rig.workspace.searches(), searches, "{strategy:?}");
    }
}

#[test]
fn decomposition_retries_without_planning_again() {
    let mut rig = with(Strategy::Decomposition);
    assert_eq!(rig.play(failing("bridge", 1)), "pack bridge bridge sell");
    assert_eq!(rig.workspace.searches(), 1);
}

#[test]
fn decomposition_concedes_a_broken_plan() {
    let mut rig = with(Strategy::Decomposition);
    rig.tick();
    assert_eq!(rig.sense("bridge_up", false).report(true), "Conceded");
    assert_eq!((rig.summary().reason, rig.workspace.searches()), (Reason::PlanBroken, 1));
}

#[test]
fn dispatch_picks_among_the_actions_available_now() {
    let mut rig = with(Strategy::Dispatch);
    rig.tick();
    rig.agent.set_unavailable(&[rig.id("bridge")]).unwrap();
    assert_eq!(rig.report(true), "ferry");
    assert_eq!(rig.reasons(Decision::Refine), [Reason::Unavailable]);
}

#[test]
fn an_agent_waits_for_the_only_action_that_serves() {
    let mut rig = with(Strategy::Adaptive);
    rig.agent.set_unavailable(&[rig.id("pack")]).unwrap();
    assert_eq!([rig.tick(), rig.tick()], ["Wait", "Wait"]);
    rig.agent.set_unavailable(&[]).unwrap();
    assert_eq!(rig.tick(), "pack");
}

#[test]
fn an_independent_step_goes_first_while_another_is_unavailable() {
    let domain = river(3).fact("fed", false).action(step("eat", 1, &[], "fed"));
    let mut rig = Rig::new(playbook(domain, trade()));
    let both =
        goap_core::Condition::all(["packed", "fed"].map(|name| goap_core::fact(name).into()));
    rig.agent.pursue(goap_agent::Aim::new("trade", both)).unwrap();
    for (busy, free) in [("pack", "eat"), ("eat", "pack")] {
        let busy = rig.id(busy);
        rig.restart().agent.set_unavailable(&[busy]).unwrap();
        assert_eq!(rig.tick(), free);
    }
}

#[test]
fn the_hosts_costs_and_bans_change_the_plan() {
    let mut rig = Rig::new(trader());
    rig.tick();
    rig.agent.set_costs(&[(rig.id("bridge"), 9.0)]).unwrap();
    assert_eq!(rig.report(true), "ferry");
    rig.agent.set_forbidden(&[rig.id("ferry")]).unwrap();
    assert_eq!([rig.tick(), rig.report(false)], ["stop ferry", "bridge"]);
}
