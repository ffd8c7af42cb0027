//! The bundled scenarios meet their targets.

use goap_sim::Contender;

use crate::{agent, simulate};

fn full_comes_close_to_the_oracle(text: &str) {
    let results = simulate(text, 0);
    let [blind, replan, full, oracle] =
        [Contender::Static, Contender::Replan, Contender::Full, Contender::Oracle]
            .map(|name| agent(&results, name));
    assert_eq!(full.success_rate, oracle.success_rate);
    // Ten runs pin the cost down to about 2%, so the bound is on the interval.
    let least = full.intervals["final_cost"].low / oracle.final_cost - 1.0;
    assert!(least <= 0.05, "full pays at least {least} more");
    let [blind, replan, full] =
        [blind, replan, full].map(|agent| agent.final_cost / oracle.final_cost - 1.0);
    assert!(blind >= 0.1, "static pays only {blind} more");
    assert!(full <= blind.min(replan) / 2.0, "{full} against {replan}");
}

#[test]
fn warehouse() {
    full_comes_close_to_the_oracle(include_str!("../../../examples/warehouse.toml"));
}

#[test]
fn squad() {
    full_comes_close_to_the_oracle(include_str!("../../../examples/squad.toml"));
}

#[test]
fn release() {
    full_comes_close_to_the_oracle(include_str!("../../../examples/release.toml"));
}
