use goap_agent::{Agent, Handling};
use goap_cbr::Span;

use crate::rig::{Rig, flags, playbook, river, step, trade, trader};

pub fn through_json(agent: &Agent) -> Agent {
    let json = serde_json::to_string(&agent.save()).unwrap();
    Agent::resume(agent.playbook(), &serde_json::from_str(&json).unwrap()).unwrap()
}

#[test]
fn an_agent_resumes_in_the_middle_of_an_action() {
    let mut rig = Rig::new(trader());
    rig.tick();
    rig.report(true);
    rig.agent = through_json(&rig.agent);
    assert_eq!(rig.tick(), "Wait");
    assert_eq!(rig.play(|_| true), "pack bridge sell");
    assert_eq!(rig.workspace.searches(), 1);
}

#[test]
fn a_plan_is_mended_for_a_new_domain() {
    let mut rig = Rig::new(trader());
    rig.tick();
    let actions = [step("mail", 1, &["packed"], "sold"), step("pack", 1, &[], "packed")];
    rig.agent
        .adopt(&playbook(flags(&["sold", "packed"]).actions(actions), trade()).build().unwrap())
        .unwrap();
    assert_eq!(rig.tick(), "Wait");
    assert_eq!(rig.play(|_| true), "pack mail");
}

#[test]
fn a_timeout_and_a_cooldown_start_again_with_the_clock() {
    let mut rig = Rig::new(trader().handle("pack", Handling::new().timeout(Span::ticks(2))));
    rig.now = 100_000;
    rig.tick();
    (rig.agent, rig.now) = (through_json(&rig.agent), 0);
    assert_eq!([rig.tick(), rig.tick(), rig.tick()], ["Wait", "Wait", "stop pack"]);

    rig.now = 100_000;
    rig.play(|_| false);
    (rig.agent, rig.now) = (through_json(&rig.agent), 0);
    assert_eq!(rig.tick(), "Idle");
    rig.now = 300;
    assert_eq!(rig.tick(), "pack");
}

#[test]
fn a_rebuilt_playbook_keeps_its_aims_and_handling() {
    let mut rig = Rig::new(trader().handle("pack", Handling::new().needs_approval()));
    let domain = river(1).build().unwrap();
    rig.agent.adopt(&rig.agent.playbook().rebuild(&domain).build().unwrap()).unwrap();
    assert_eq!([rig.tick(), rig.plan()], ["ask pack", "pack ferry sell"]);
}
