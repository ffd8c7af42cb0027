use goap_agent::{AgentError, Decision, Handling, Reason};
use goap_cbr::Context;

use crate::rig::{Rig, playbook, river, step, trade, trader};

/// The cheapest plan is `swim sell`.
fn swimmer(risk: f64) -> Rig {
    let domain = river(3).action(step("swim", 1, &[], "across").risk(risk));
    Rig::new(playbook(domain, trade()))
}

#[test]
fn a_high_risk_halts_before_each_attempt() {
    let mut rig = swimmer(0.9);
    rig.teach("swim", &Context::new(), true, 50);
    rig.agent.set_forbidden(&[rig.id("pack")]).unwrap();
    assert_eq!([rig.tick(), rig.tick()], ["ask swim", "Wait"]);
    rig.agent.approve().unwrap();
    assert_eq!([rig.tick(), rig.report(false)], ["swim", "ask swim"]);
    assert_eq!(rig.reasons(Decision::Escalate), [Reason::HighRisk; 2]);
}

#[test]
fn a_small_risk_halts_until_the_action_is_known_to_work() {
    let mut rig = swimmer(0.1);
    assert_eq!(rig.tick(), "ask swim");
    assert_eq!(rig.reasons(Decision::Escalate), [Reason::LowConfidence]);
    rig.teach("swim", &Context::new(), true, 50);
    assert_eq!(
        rig.sense("bridge_up", false).tick(),
        "Wait",
        "a question once asked needs its answer"
    );
    assert_eq!(rig.restart().tick(), "swim");
}

#[test]
fn a_handling_can_ask_for_approval_without_a_risk() {
    let mut rig = Rig::new(trader().handle("pack", Handling::new().needs_approval()));
    rig.teach("pack", &Context::new(), true, 50);
    assert_eq!(rig.tick(), "ask pack");
    assert_eq!(rig.reasons(Decision::Escalate), [Reason::ApprovalRequired]);
    rig.agent.approve().unwrap();
    assert_eq!(rig.tick(), "pack");
}

#[test]
fn an_ordinary_action_never_escalates() {
    let mut rig = Rig::new(trader());
    rig.teach("pack", &Context::new(), false, 50);
    assert_eq!(rig.tick(), "pack");
    assert_eq!(rig.agent.approve(), Err(AgentError::NothingToApprove));
}

#[test]
fn a_refusal_goes_round_or_concedes() {
    for (has_way_round, next) in [(true, "pack"), (false, "Conceded")] {
        let mut rig = swimmer(0.9);
        rig.sense("bridge_up", has_way_round).sense("ferry_runs", false).tick();
        rig.agent.refuse().unwrap();
        assert_eq!(rig.tick(), next);
        assert!(rig.events.iter().any(|event| event.reason == Reason::Refused));
        assert!(rig.memory.learner.cases().is_empty());
    }
}

#[test]
fn an_approval_lapses_with_its_plan() {
    let mail = step("mail", 5, &["across"], "sold");
    let mut rig = Rig::new(playbook(
        river(3).actions([step("swim", 1, &[], "across").risk(0.9), mail]),
        trade(),
    ));
    rig.tick();
    rig.agent.approve().unwrap();
    rig.agent.set_forbidden(&[rig.id("sell")]).unwrap();
    assert_eq!(rig.tick(), "ask swim");
    assert_eq!(rig.sense("across", true).tick(), "mail");
    assert_eq!(rig.agent.approve(), Err(AgentError::NothingToApprove));
}
