//! Searches that span ticks.

use goap_agent::{Aim, Event};
use goap_core::{Action, fact};

use crate::rig::{Rig, failing, flags, playbook, step, trader};

fn tick_with(rig: &mut Rig, allowance: u64) -> String {
    rig.workspace.allow(allowance);
    rig.tick()
}

#[test]
fn a_small_allowance_repeats_no_event_and_no_case() {
    let told = |allowance| {
        let (mut rig, mut world) = (Rig::new(trader()), failing("bridge", 1));
        for _ in 0..50 {
            tick_with(&mut rig, allowance);
            if let Some(worked) = rig.agent.action().map(|action| world(action.name())) {
                rig.agent.report(worked).unwrap();
            }
        }
        let gist = |event: &Event| (event.decision, event.action.clone());
        (
            rig.events.iter().map(gist).collect::<Vec<_>>(),
            rig.memory.learner.cases().len(),
            rig.summary().clone(),
        )
    };
    assert_eq!(told(1), told(u64::MAX));
}

fn miner() -> Rig {
    let dig = Action::new("dig").requires(fact("safe")).adds("gold", 1);
    let domain = flags(&["safe"]).fact("gold", 0).actions([dig, step("flee", 1, &[], "safe")]);
    let survive = Aim::new("survive", fact("safe")).priority(9).emergency();
    let mut rig =
        Rig::new(playbook(domain, Aim::new("rich", fact("gold").at_least(100))).aim(survive));
    assert_eq!(tick_with(rig.sense("safe", true), 5), "Thinking");
    rig
}

#[test]
fn an_emergency_does_not_wait_for_another_aims_search() {
    assert_eq!(tick_with(miner().sense("safe", false), 5), "flee");
}

#[test]
fn a_plan_found_for_an_older_world_is_not_followed() {
    let mut rig = miner();
    rig.sense("gold", -3);
    assert!((0..100).any(|_| tick_with(&mut rig, 5) == "dig"));
    assert_eq!(rig.agent.plan().count(), 102);
}
