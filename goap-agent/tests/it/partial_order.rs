use goap_agent::{Aim, Link, PartialOrder};
use goap_core::{Goal, Limits, Verdict, fact, testing::problems};
use proptest::{
    strategy::{Strategy, ValueTree},
    test_runner::TestRunner,
};
use rand::{SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

use crate::rig::{Rig, flags, playbook, step};

#[test]
fn independent_steps_share_a_wave_and_a_clobberer_waits() {
    let domain = flags(&["tea", "toast", "left"]).fact("home", true).actions([
        step("brew", 1, &["home"], "tea"),
        step("grill", 1, &["home"], "toast"),
        step("leave", 1, &["tea"], "left").sets("home", false),
    ]);
    let mut rig =
        Rig::new(playbook(domain, Aim::new("go", fact("left").is(true).and(fact("toast")))));
    rig.tick();
    let order = rig.agent.partial_order().unwrap();
    assert_eq!(order.waves(), [vec![0, 1], vec![2]]);
    let links: Vec<_> = order.graph().edge_weights().copied().collect();
    let [tea, home] = ["tea", "home"].map(|name| order.domain().fact(name).unwrap());
    assert!(links.contains(&Link::Causal(tea)) && links.contains(&Link::Threat(home)));
}

/// Checks random linearisations, and counts those that differ from the plan.
fn reorderings(goal: &Goal, rng: &mut Pcg32) -> Result<usize, String> {
    let start = goal.domain().initial_state();
    let query = goal.query(&start);
    let answer = query.limits(Limits { effort: 2000, ..Limits::default() }).plan();
    let Some(plan) = answer.as_ref().ok().and_then(|answer| answer.plan()) else { return Ok(0) };
    let steps: Vec<_> = plan.actions().collect();
    let order = PartialOrder::new(&start, steps.iter().copied()).unwrap();
    let mut differing = 0;
    for _ in 0..20 {
        let mut done = Vec::new();
        while let Some(&next) = order.ready(|step| done.contains(&step)).choose(rng) {
            done.push(next);
        }
        differing += usize::from(!done.is_sorted());
        match query.check(done.iter().map(|&step| steps[step])) {
            Ok(Verdict::Valid(other))
                if other.len() == plan.len()
                    && (other.cost() - plan.cost()).abs() <= 1e-9 * plan.cost() => {}
            verdict => return Err(format!("{plan} as {done:?}: {verdict:?}")),
        }
    }
    Ok(differing)
}

#[test]
fn every_linearisation_is_valid_and_costs_the_same() {
    let (mut runner, mut rng, mut differing) =
        (TestRunner::deterministic(), Pcg32::seed_from_u64(1), 0);
    for _ in 0..1500 {
        let problem = problems().new_tree(&mut runner).unwrap().current();
        differing += reorderings(problem.goal(), &mut rng)
            .unwrap_or_else(|fault| panic!("{fault}{problem:?}"));
    }
    assert!(differing > 1000, "{differing}");
}
