use goap_sim::{Contender, FaultKind, Results};

use crate::{agent, river};

/// One fault of this kind at this step of every episode, and no other trouble.
fn struck(kind: &str, step: u32, keys: &str) -> Results {
    let kinds = ["tool_failure", "latency", "corrupted_observation"];
    let mix = kinds.map(|name| format!("{name} = {}", u8::from(name == kind))).join(", ");
    river(10, &format!("odds = []\nfaults = {{ rate = 1, steps = [{step}, {step}], {mix}{keys} }}"))
}

#[test]
fn latency_costs_time_and_no_steps() {
    for agent in struck("latency", 5, "").agents {
        assert_eq!((agent.mean_cost, agent.pei, agent.frr), (11.0, 1.0, Some(1.0)));
    }
}

#[test]
fn a_tool_failure_lowers_pei() {
    let results = struck("tool_failure", 3, ", outage = 1");
    let blind = agent(&results, Contender::Static);
    assert_eq!((blind.mean_cost, blind.pei_before_fault, blind.frr), (8.0, Some(1.0), Some(1.0)));
    assert!((blind.pei_after_fault.unwrap() - 6.0 / 7.0).abs() < 1e-9);
    let fault = results.sample.unwrap().fault.unwrap();
    assert_eq!((fault.kind, fault.step, &*fault.action), (FaultKind::ToolFailure, 3, "walk"));
}

#[test]
fn a_slow_recovery_counts_half() {
    let results = struck("tool_failure", 3, ", outage = 4");
    let frr = agent(&results, Contender::Static).frr.unwrap();
    assert!(0.6 < frr && frr < 0.9, "{frr}");
}

#[test]
fn a_corrupted_observation_wastes_a_step_of_all_but_the_oracle() {
    let results = struck("corrupted_observation", 4, "");
    assert_eq!(agent(&results, Contender::Oracle).mean_cost, 7.0);
    let blind = agent(&results, Contender::Static);
    assert_eq!((blind.success_rate, blind.mean_cost), (1.0, 8.0));
}

#[test]
fn a_failure_that_looks_like_the_goal_is_found_out() {
    let results = river(
        20,
        "odds = [{ action = 'knock', rate = 0.5 }]
         faults = { rate = 1, steps = [6, 6], tool_failure = 0, latency = 0 }",
    );
    assert_eq!(agent(&results, Contender::Static).success_rate, 1.0);
}
