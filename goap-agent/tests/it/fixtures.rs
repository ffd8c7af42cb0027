//! Saves that every later version must resume. Never make one again: a new format adds a new file.

use goap_agent::Agent;
use goap_core::Value;

use crate::rig::{Rig, trader};

/// The trader has packed and, forbidden the bridge, is on the ferry.
const FORMAT_1: &str = "tests/fixtures/format-1.json";

#[test]
fn format_1_resumes_in_the_middle_of_its_plan() {
    let mut rig = Rig::new(trader());
    let saved = serde_json::from_slice(&std::fs::read(FORMAT_1).unwrap()).unwrap();
    (rig.agent, rig.now) = (Agent::resume(rig.agent.playbook(), &saved).unwrap(), 2);
    assert_eq!(rig.agent.aim(), Some("trade"));
    assert_eq!(rig.agent.action().unwrap().name(), "ferry");
    let raised = rig.agent.state().iter().filter(|(_, value)| *value == Value::from(true));
    let raised: Vec<_> = raised.map(|(fact, _)| fact).collect();
    assert_eq!(raised, ["packed", "birdsong", "bridge_up", "ferry_runs"]);

    assert_eq!(rig.tick(), "Wait");
    assert_eq!(rig.play(|_| true), "pack ferry sell");
    assert_eq!(rig.workspace.searches(), 0);
    assert_eq!(rig.restart().play(|_| true), "pack ferry sell", "the bridge is still forbidden");
}
