use goap_agent::Agent;

use crate::rig::{Rig, flags, playbook, step, trade, trader};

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
