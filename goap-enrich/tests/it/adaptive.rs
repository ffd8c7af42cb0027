use goap_cbr::{Attempt, CaseRef, Context, Feature, Outcome, Time};
use goap_enrich::{Adjustment, Learner, Query};
use rand::Rng;
use serde_json::json;

use crate::{NOTHING, estimate, learner, now, outing, rate, record, seeded};

#[test]
fn a_steady_rate_is_found_with_an_interval_around_it() {
    for odds in [0.2, 0.6, 0.9] {
        let (mut rng, mut learner) = (seeded(1), Learner::default());
        let (mut error, mut covered) = (0.0, 0);
        for round in 0..2000 {
            let (context, ..) = outing(&mut rng);
            let found = estimate(&learner, "go", &context);
            if round >= 1000 {
                error += (found.success_rate - odds).abs() / 1000.0;
                covered += u32::from((found.low..found.high).contains(&odds));
            }
            record(&mut learner, "go", &context, rng.random_bool(odds));
        }
        assert!(error < 0.05 && covered > 850, "{odds}: {error}, {covered}");
    }
}

#[test]
fn thin_evidence_and_outcomes_that_say_nothing_leave_costs_alone() {
    let mut learner = Learner::default();
    for outcome in [Outcome::Timeout, Outcome::Declined, Outcome::Cancelled, Outcome::Skipped] {
        learner.record(CaseRef::new(Time::default(), NOTHING, &[Attempt::new("go", outcome)]));
    }
    let why = learner.explain(Query::new("go", NOTHING, Time::default()));
    assert_eq!((why.estimate.samples, why.estimate.multiplier), (2, 1.0));
    assert_eq!(why.adjustment, Some(Adjustment::ThinEvidence));
    assert!((0.1..0.6).contains(&why.estimate.success_rate));
}

#[test]
fn the_explanation_names_the_feature_that_matters_and_no_other() {
    let (mut rng, mut learner) = (seeded(2), Learner::default());
    for _ in 0..400 {
        let (context, _, load) = outing(&mut rng);
        record(
            &mut learner,
            "lift",
            &context,
            rng.random_bool(if load > 100.0 { 0.2 } else { 0.95 }),
        );
    }
    let heavy = outing(&mut rng).0.with("load", 150);
    let why = learner.explain(Query::new("lift", &heavy, now(&learner)));
    assert!(matches!(&why.features[..], [only] if only.condition.starts_with("load > ")), "{why}");
    assert!(why.estimate.success_rate < 0.35 && why.closest.len() == 3, "{why}");
    let load = why.closest[0].case.context.get("load");
    assert!(matches!(load, Some(Feature::Number(load)) if (load - 150.0).abs() < 5.0));
    assert!((0.4..0.75).contains(&rate(&learner, "lift", NOTHING)));
}

#[test]
fn a_long_record_does_not_come_to_blame_features_that_never_mattered() {
    let blames = |seed| {
        let (mut rng, mut learner) = (seeded(seed), Learner::default());
        for _ in 0..5000 {
            record(&mut learner, "go", &outing(&mut rng).0, rng.random_bool(0.9));
        }
        !learner.explain(Query::new("go", &outing(&mut rng).0, now(&learner))).features.is_empty()
    };
    let mistaken = (0..20).filter(|&seed| blames(seed)).count();
    assert!(mistaken <= 3, "{mistaken} of 20");
}

#[test]
fn members_of_sets_and_features_that_come_and_go_are_learned() {
    let pairs = [
        [["wet", "dark"], ["dry", "dark"]]
            .map(|tags| Context::new().with("tags", Feature::set(tags))),
        [Context::new().with("cargo", "crate"), Context::new()],
    ];
    for [bad, good] in pairs {
        let (mut rng, mut learner) = (seeded(3), Learner::default());
        for _ in 0..100 {
            let worked = rng.random();
            record(&mut learner, "go", if worked { &good } else { &bad }, worked);
        }
        assert!(rate(&learner, "go", &bad) < 0.15 && rate(&learner, "go", &good) > 0.85, "{bad}");
    }
}

#[test]
fn an_untried_action_inherits_what_its_schema_has_shown() {
    for name in [|thing| format!("grasp({thing})"), |thing: u32| format!("(grasp {thing} left)")] {
        let (mut rng, mut learner) = (seeded(4), Learner::default());
        let [loaded, free] = [true, false].map(|flag| Context::new().with("loaded", flag));
        for round in 0..200 {
            let worked = rng.random();
            let features = if worked { &free } else { &loaded };
            let attempt = Attempt::new(name(round % 10), worked).with_features(features.clone());
            learner.record(CaseRef::new(now(&learner), NOTHING, &[attempt]));
        }
        let new = name(99);
        let ask =
            |own| learner.estimate(Query::new(&new, NOTHING, now(&learner)).with_features(own));
        assert!(ask(&loaded).multiplier > 3.0 && ask(&free).multiplier < 1.1);
        assert_eq!(ask(&free).samples, 0);
    }
}

#[test]
fn a_jam_does_not_wreck_a_good_record() {
    let (mut rng, mut learner) = (seeded(5), Learner::default());
    let mut after_jams = Vec::new();
    for _ in 0..600 {
        let failures = if rng.random_bool(0.06) { rng.random_range(5..40) } else { 0 };
        let run: Vec<_> = (0..=failures).map(|n| Attempt::new("door", n == failures)).collect();
        learner.record(CaseRef::new(now(&learner), NOTHING, &run));
        if failures > 0 {
            after_jams.push(rate(&learner, "door", NOTHING));
        }
    }
    // Counted plainly, fewer than half of all attempts worked.
    assert!(after_jams[30..].iter().all(|&rate| rate > 0.7), "{after_jams:.2?}");
}

#[test]
fn a_burst_of_failures_warns_of_other_actions() {
    let (mut rng, mut learner) = (seeded(6), Learner::default());
    for round in 0..3000 {
        let odds = if round % 100 >= 85 { 0.1 } else { 0.95 };
        record(
            &mut learner,
            &format!("a{}", rng.random_range(0..100)),
            NOTHING,
            rng.random_bool(odds),
        );
    }
    let mut after = |worked| {
        (1..20).for_each(|other| record(&mut learner, &format!("a{other}"), NOTHING, worked));
        rate(&learner, "a0", NOTHING)
    };
    let (calm, storm) = (after(true), after(false));
    assert!(calm > 0.85 && storm < 0.5, "{calm} {storm}");
}

/// The episodes in which a broken action that costs half as much as its rival is chosen.
fn tries_of_a_broken_action(mut learner: Learner, risky: bool) -> Vec<u32> {
    let tried = |_: &u32| {
        let query = Query::new("broken", NOTHING, now(&learner)).risky(risky);
        assert_eq!(learner.estimate(query), learner.estimate(query));
        let chosen = learner.estimate(query).multiplier < 2.0;
        record(&mut learner, if chosen { "broken" } else { "rival" }, NOTHING, !chosen);
        chosen
    };
    (0..5000).filter(tried).collect()
}

#[test]
fn probes_go_on_and_grow_rarer_unless_switched_off_or_risky() {
    let probes = tries_of_a_broken_action(Learner::default(), false);
    let [early, late] =
        [0..2500, 2500..5000].map(|span| probes.iter().filter(|n| span.contains(*n)).count());
    assert!(late > 0 && early > 3 * late && probes.len() < 50, "{probes:?}");
    assert_eq!(tries_of_a_broken_action(learner(json!({"probing": false})), false), [0, 1, 2]);
    assert_eq!(tries_of_a_broken_action(Learner::default(), true), [0, 1, 2]);
}

#[test]
fn only_a_risky_record_withstands_time() {
    for preset in ["adaptive", "textbook"] {
        let mut learner = learner(json!({"preset": preset, "half_life": "1d"}));
        (0..10).for_each(|round| record(&mut learner, "jump", NOTHING, round == 0));
        let ask = |learner: &Learner, at, risky| {
            learner.estimate(Query::new("jump", NOTHING, at).risky(risky)).multiplier
        };
        let before = ask(&learner, now(&learner), true);
        (0..100).for_each(|_| record(&mut learner, "walk", NOTHING, true));
        let much_later = Time::from_ticks(30_000_000);
        assert!(before > 4.0 && ask(&learner, much_later, true) == before);
        assert!(ask(&learner, much_later, false) < 1.2);
    }
}

#[test]
fn extreme_numbers_and_disordered_times_give_valid_estimates() {
    let (mut rng, mut learner) =
        (seeded(7), learner(json!({"half_life": 5, "features": {"y": {}}})));
    let numbers = [f64::MAX, f64::MIN, 0.0, -0.0, 5e-324, 1e39, 1.0];
    for _ in 0..1500 {
        let pick = rng.random_range(0..numbers.len());
        let context = Context::new().with("x", numbers[pick]).with("y", numbers[6 - pick]);
        let context = context.with(format!("id{}", rng.random_range(0..200)), pick > 2);
        let at = Time::from_micros(rng.random());
        let attempt = Attempt::new("go(far)", pick % 2 == 0)
            .with_cost(numbers[pick])
            .with_retry(rng.random::<u32>() >> rng.random_range(0..32));
        learner.record(CaseRef::new(at, &context, &[attempt]));
        let found = learner.estimate(Query::new("go(far)", &context, at));
        assert!(
            0.0 <= found.low && found.low <= found.success_rate && found.high <= 1.0,
            "{found:?}"
        );
        assert!((1.0..=10.0).contains(&found.multiplier), "{found:?}");
    }
    serde_json::from_str::<Learner>(&serde_json::to_string(&learner).unwrap()).unwrap();
}
