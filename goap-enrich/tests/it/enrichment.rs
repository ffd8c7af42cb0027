use std::collections::BTreeSet;

use goap_cbr::{Attempt, CaseRef, Context, Time};
use goap_core::{Action, ActionRef, Domain};
use goap_enrich::{Enrichment, Learner, Query};
use rand::Rng;
use serde_json::json;

use crate::{NOTHING, learner, now, outing, record, seeded};

fn domain(names: &[&str]) -> Domain {
    let add = |domain: goap_core::DomainBuilder, name: &&str| {
        domain.action(Action::new(*name).cost(2).sets("done", true))
    };
    names.iter().fold(Domain::builder().fact("done", false), add).build().unwrap()
}

#[test]
fn a_reused_enrichment_always_agrees_with_fresh_estimates() {
    let (mut rng, mut learner) = (seeded(1), Learner::default());
    let domain = domain(&["ford", "bridge", "swim"]);
    let mut enrichment = Enrichment::new(&domain);
    let (mut context, mut own, mut ticks) = (Context::new(), Context::new(), 0);
    for _ in 0..4000 {
        match rng.random_range(0..4) {
            0 => context = outing(&mut rng).0,
            1 => own.set("loaded", rng.random::<bool>()),
            2 => ticks += 1 << rng.random_range(0..18),
            _ => {
                let loaded = own.get("loaded") == Some(&true.into());
                let action = ["ford", "bridge"][rng.random_range(0..2)];
                let attempt = Attempt::new(action, rng.random_bool(if loaded { 0.2 } else { 0.9 }));
                learner.record(CaseRef::new(
                    Time::from_ticks(ticks),
                    &context,
                    &[attempt.with_features(own.clone())],
                ));
            }
        }
        let at = Time::from_ticks(ticks);
        let (features, multipliers) = if rng.random_bool(0.8) {
            (
                &own,
                learner.enrich_with(&mut enrichment, &context, at, |_, features| {
                    features.extend(own.iter());
                }),
            )
        } else {
            (NOTHING, learner.enrich(&mut enrichment, &context, at))
        };
        for action in domain.actions() {
            let fresh = learner.estimate(Query::of(action, &context, at).with_features(features));
            assert_eq!(multipliers.get(action.id()), fresh.multiplier);
        }
    }
}

#[test]
fn untried_actions_are_priced_as_their_estimates_say() {
    let (mut rng, mut learner) = (seeded(2), Learner::default());
    let instance = |schema, to: u32| {
        let action = Action::new(schema).arguments([to.to_string(), (to % 3).to_string()]);
        action.risk(f64::from(to % 2) / 10.0).sets("done", true)
    };
    let actions = ["go", "climb", "swim"].map(|schema| (0..90).map(move |to| instance(schema, to)));
    let domain = Domain::builder().fact("done", false).actions(actions.into_iter().flatten());
    let domain = domain.build().unwrap();
    let ground =
        |action: ActionRef<'_>| Context::new().with("ground", action.arguments()[1].as_str());
    let (mut enrichment, mut prices) = (Enrichment::new(&domain), BTreeSet::new());
    for tick in 0..300 {
        let tried =
            domain.actions().nth(rng.random_range(0..30) + 90 * rng.random_range(0..2)).unwrap();
        let worked = rng.random_bool(if tried.arguments()[1] == "0" { 0.1 } else { 0.9 });
        let (at, attempt) = (Time::from_ticks(tick), Attempt::new(tried.name(), worked));
        learner.record(CaseRef::new(at, NOTHING, &[attempt.with_features(ground(tried))]));
        let multipliers = learner
            .enrich_with(&mut enrichment, NOTHING, at, |action, into| *into = ground(action));
        prices.clear();
        for action in domain.actions() {
            let fresh =
                learner.estimate(Query::of(action, NOTHING, at).with_features(&ground(action)));
            assert_eq!(multipliers.get(action.id()), fresh.multiplier, "{action}");
            prices.extend((fresh.samples == 0).then_some(fresh.multiplier.to_bits()));
        }
    }
    assert!(prices.len() > 6, "the ground, the schema and the risk should all matter");
}

#[test]
fn evidence_outlives_a_domain_that_lacks_its_action() {
    let mut learner = Learner::default();
    (0..9).for_each(|_| record(&mut learner, "ford", NOTHING, false));
    let first = |domain: Domain| {
        let action = domain.actions().next().unwrap().id();
        learner.multipliers(&domain, NOTHING, now(&learner)).get(action)
    };
    assert_eq!(first(domain(&["bridge"])), 1.0);
    assert!(first(domain(&["ford", "bridge"])) > 5.0);
}

#[test]
fn observed_costs_correct_declared_ones_only_on_request() {
    let domain = domain(&["slow", "far"]);
    for (learn_costs, expected) in [(false, [1.0, 1.0]), (true, [3.0, 0.5])] {
        let mut learner = learner(json!({"learn_costs": learn_costs}));
        let slow = Attempt::new("slow", true).with_cost(6.0);
        let steps = [slow, Attempt::new("far", true).with_cost(6.0).with_declared_cost(12.0)];
        (0..5).for_each(|_| _ = learner.record(CaseRef::new(Time::default(), NOTHING, &steps)));
        let multipliers = learner.multipliers(&domain, NOTHING, Time::default());
        for (action, expected) in domain.actions().zip(expected) {
            assert!((multipliers.cost_scale(action.id()) - expected).abs() < 1e-9);
        }
    }
}

#[test]
fn once_warm_enriching_never_allocates_and_recording_seldom_does() {
    let (mut rng, mut learner) = (seeded(2), learner(json!({"max_cases": 1000})));
    let mut enrichment = Enrichment::new(&domain(&["ford"]));
    let mut allocating = 0;
    for round in 0..30_000 {
        let (context, rain, _) = outing(&mut rng);
        let worked = rng.random_bool(if rain { 0.3 } else { 0.9 });
        let recording =
            allocation_counter::measure(|| record(&mut learner, "ford", &context, worked));
        let enriching = allocation_counter::measure(|| {
            _ = learner.enrich(&mut enrichment, &context, now(&learner));
        });
        allocating += u32::from(round >= 20_000 && recording.count_total > 0);
        assert_eq!(enriching.count_total, 0);
    }
    assert!(allocating < 100, "{allocating} of 10,000");
}
