//! The textbook preset, and what users declare about similarity and decay.

use goap_cbr::{Attempt, CaseRef, Context, Feature, Time};
use goap_enrich::{Learner, Query, Settings};
use rand::Rng;
use serde_json::{Value, json};

use crate::{NOTHING, estimate, learner, outing, rate, record, seeded};

fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}

#[test]
fn the_textbook_formula_is_exact_and_capped() {
    let mut learner = Learner::new(Settings::textbook()).unwrap();
    for round in 0..10 {
        record(&mut learner, "flaky", NOTHING, round < 6);
        record(&mut learner, "broken", NOTHING, false);
    }
    assert_close(estimate(&learner, "flaky", NOTHING).multiplier, 1.0 / 0.6);
    assert_close(estimate(&learner, "broken", NOTHING).multiplier, 10.0);
    assert_close(estimate(&learner, "new", NOTHING).multiplier, 1.0);
}

#[test]
fn each_decay_weighs_an_old_failure_as_documented() {
    for (decay, weight) in [("exponential", 0.5_f64.powf(1.5)), ("linear", 0.25), ("step", 0.0)] {
        let mut learner = learner(json!({"preset": "textbook", "half_life": 100, "decay": decay}));
        for (tick, worked) in [(150, true), (0, false)] {
            learner.record(CaseRef::new(
                Time::from_ticks(tick),
                NOTHING,
                &[Attempt::new("go", worked)],
            ));
        }
        let found = learner.estimate(Query::new("go", NOTHING, Time::from_ticks(150)));
        assert_close(found.success_rate, 1.0 / (1.0 + weight));
    }
}

#[test]
fn each_kind_of_feature_weighs_a_failure_by_its_likeness() {
    let check = |rule: Value, here: Feature, there: Feature, likeness: f64| {
        let mut learner = learner(json!({"preset": "textbook", "features": {"f": rule}}));
        let [here, there] = [here, there].map(|value| Context::new().with("f", value));
        record(&mut learner, "go", &here, true);
        record(&mut learner, "go", &there, false);
        assert!((rate(&learner, "go", &here) - 1.0 / (1.0 + likeness)).abs() < 1e-6, "{there}");
    };
    check(json!({}), true.into(), false.into(), 0.0);
    check(json!({"weight": 0}), true.into(), false.into(), 1.0);
    check(json!({"similar": {"rain": {"mist": 0.8}}}), "mist".into(), "rain".into(), 0.8);
    check(json!({"scale": 4}), 1.into(), 2.into(), 0.75);
    check(json!({"scale": 1, "curve": "gaussian"}), 1.into(), 2.into(), (-0.5_f64).exp());
    check(json!({"scale": 1, "curve": "step"}), 1.into(), 2.into(), 1.0);
    check(json!({}), Feature::set(["a", "b"]), Feature::set(["b", "c"]), 1.0 / 3.0);
    check(json!({}), Feature::embedding([3.0, 4.0]), Feature::embedding([4.0, 3.0]), 0.96);
    check(json!({}), Feature::embedding([3.0, 4.0]), Feature::embedding([4.0, 0.0]), 0.0);
}

#[test]
fn declared_likeness_carries_evidence_to_a_value_never_seen() {
    let by_table = learner(json!({"features": {"sky": {"similar": {"rain": {"mist": 0.9}}}}}));
    let mut by_function = Learner::default();
    by_function.set_similarity(|a, b| {
        let clear = Feature::from("clear");
        f64::from((a.get("sky") == Some(&clear)) == (b.get("sky") == Some(&clear)))
    });
    for mut learner in [by_table, by_function] {
        let [rain, clear, mist] =
            ["rain", "clear", "mist"].map(|sky| Context::new().with("sky", sky));
        let mut rng = seeded(1);
        for _ in 0..60 {
            let worked = rng.random();
            record(&mut learner, "ford", if worked { &clear } else { &rain }, worked);
        }
        assert!(rate(&learner, "ford", &mist) < 0.3);
    }
}

#[test]
fn evidence_carries_over_between_close_embeddings() {
    let (mut rng, mut learner) = (seeded(2), learner(json!({"max_cases": 100})));
    let mut task = |topic: usize| {
        let vector = (0..8).map(|i| f32::from(i == topic) + rng.random_range(-0.1..0.1));
        Context::new().with("task", Feature::embedding(vector.collect::<Vec<_>>()))
    };
    let mut topics = seeded(3);
    for _ in 0..500 {
        let topic = topics.random_range(0..4);
        record(&mut learner, "code", &task(topic), topic != 0);
    }
    assert!(rate(&learner, "code", &task(0)) < 0.2 && rate(&learner, "code", &task(1)) > 0.85);
}

#[test]
fn summaries_of_many_situations_stay_close_to_a_scan_of_them_all() {
    let (mut rng, mut learner) =
        (seeded(4), learner(json!({"preset": "textbook", "max_cases": 10})));
    let mut all = Vec::new();
    for _ in 0..3000 {
        let (context, rain, load) = outing(&mut rng);
        let worked = rng.random_bool(if rain || load > 150.0 { 0.2 } else { 0.95 });
        record(&mut learner, "go", &context, worked);
        all.push((context, worked));
    }
    for (query, _) in all.iter().step_by(300) {
        let weights = all.iter().map(|(past, won)| (learner.cases().likeness(query, past), *won));
        let (wins, tries) =
            weights.fold((0.0, 0.0), |sum, (w, won)| (sum.0 + w * f64::from(won), sum.1 + w));
        assert!((estimate(&learner, "go", query).multiplier * wins / tries - 1.0).abs() < 0.03);
    }
}

#[test]
fn a_setting_out_of_range_is_named() {
    let settings = serde_json::from_value(json!({"features": {"load": {"scale": 0}}})).unwrap();
    assert!(
        Learner::new(settings).unwrap_err().to_string().starts_with("`features.load.scale` is 0")
    );
}
