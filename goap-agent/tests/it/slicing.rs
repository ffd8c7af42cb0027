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

/// It needs three slices of 100 to find its plan.
fn saver() -> Rig {
    let earn = |name, cost| Action::new(name).cost(cost).adds("gold", 1);
    let actions = [earn("work", 1), earn("beg", 2), step("nap", 1, &[], "rested")];
    let domain = flags(&["rested"]).fact("gold", 0).actions(actions);
    Rig::new(playbook(domain, Aim::new("save", fact("gold").at_least(300)).value(1000)))
}

#[test]
fn terms_that_never_rest_do_not_starve_a_search() {
    let mut rig = saver();
    let (beg, nap) = (rig.id("beg"), [rig.id("nap")]);
    let mut orders = (2..20).map(|tick| {
        rig.agent.set_costs(&[(beg, tick as f64)]).unwrap();
        rig.agent.set_unavailable(&nap[..tick % 2]).unwrap();
        rig.agent.rethink();
        tick_with(&mut rig, 100)
    });
    assert_eq!(orders.next().unwrap(), "Thinking");
    assert!(orders.any(|order| order == "work"));
}

#[test]
fn the_last_costs_count_however_often_they_changed_during_a_search() {
    // At 100, a plan of work is not worth following at all.
    for (costs, most_work) in [(&[3.0][..], 0), (&[1.1, 3.0], 1), (&[1.1, 100.0], 0)] {
        let mut rig = saver();
        for &cost in costs {
            assert_eq!(tick_with(&mut rig, 50), "Thinking");
            rig.agent.set_costs(&[(rig.id("work"), cost)]).unwrap();
        }
        rig.workspace.allow(u64::MAX);
        assert_eq!(rig.play(|_| true).matches("work").count(), most_work, "{costs:?}");
        assert!(rig.agent.is_satisfied() && rig.now < 310, "{costs:?}");
    }
}
