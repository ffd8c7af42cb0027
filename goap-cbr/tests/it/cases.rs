use std::time::{Duration, UNIX_EPOCH};

use goap_cbr::{Attempt, Case, CaseBase, Context, Feature, Outcome, Span, Time};
use serde_json::{from_str, to_string};

fn rich_case(index: u32) -> Case {
    let context = Context::new()
        .with("night", index.is_multiple_of(2))
        .with("place", format!("a room with a rather long name, number {index}"))
        .with("load", f64::from(index) / 7.0)
        .with("tags", Feature::set(["wet", "dark"]))
        .with("task", Feature::embedding([0.5, index as f32]));
    let grasp = Attempt::new("grasp(cup)", Outcome::ALL[index as usize % 6])
        .with_features(Context::new().with("loaded", true))
        .with_cost(2.5)
        .with_declared_cost(2.0)
        .with_retry(index % 3);
    Case::new(Time::from_ticks(index.into()), context).with(grasp).with(Attempt::new("go", true))
}

#[test]
fn the_newest_cases_come_back_as_recorded_also_after_saving() {
    let mut base = CaseBase::new(1500);
    let mut cases: Vec<_> = (0..4000).map(rich_case).collect();
    for case in &mut cases {
        case.id = base.record(&*case);
    }
    assert_eq!((base.len(), base.recorded()), (1500, 4000));
    assert!(base.iter().eq(cases[2500..].iter().cloned()));
    let loaded: CaseBase = from_str(&to_string(&base).unwrap()).unwrap();
    assert!(loaded.iter().eq(base.iter()));
}

#[test]
fn a_case_survives_json() {
    assert_eq!(from_str::<Case>(&to_string(&rich_case(3)).unwrap()).unwrap(), rich_case(3));
}

#[test]
fn bad_features_are_refused_with_their_cause() {
    for (json, cause) in [
        (r#"{"a": 1, "a": 2}"#, "`a` is given twice"),
        (r#"{"a": [1, "x"]}"#, "only symbols"),
        (r#"{"a": {"b": 1}}"#, "a flag, a number"),
        (r#"{"a": [1e300]}"#, "finite"),
    ] {
        let message = from_str::<Context>(json).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_null_or_a_failed_reading_is_a_missing_feature() {
    assert_eq!(from_str::<Context>(r#"{"a": null}"#).unwrap(), Context::new());
    assert_eq!(Context::new().with("a", 1).with("a", f64::NAN), Context::new());
}

#[test]
fn clocks_agree() {
    let time: Time = "1970-01-01T02:01:00+02:00".parse().unwrap();
    assert_eq!(time, Time::from_ticks(60));
    assert_eq!(time, (UNIX_EPOCH + Duration::from_mins(1)).into());
    assert_eq!(time, from_str("60").unwrap());
    let last = Time::from_ticks(u64::MAX);
    assert_eq!(last.to_string().parse(), Ok(last));
}

#[test]
fn spans_are_read_as_people_write_them() {
    for text in [r#""2d""#, r#""2 days""#, r#""48h""#, r#""P2D""#, "172800"] {
        assert_eq!(from_str::<Span>(text).unwrap(), Span::days(2), "{text}");
    }
    for text in ["0", "-1", r#""soon""#, r#""inf""#] {
        assert!(from_str::<Span>(text).is_err(), "{text}");
    }
}

#[test]
fn features_are_found_however_a_context_was_changed() {
    let names: Vec<goap_cbr::Name> =
        (0..400).map(|n| format!("f{}", n * 37 % 400).into()).collect();
    let mut context = Context::new();
    for (step, name) in names.iter().enumerate() {
        context.set(name, true);
        if step % 3 == 2 {
            context.remove(&names[step / 2]);
        }
        if step == 20 {
            context.clear();
        }
        if step < 40 || step % 50 == 49 {
            assert!(names.iter().all(|name| context.find(name) == context.get(name)), "{step}");
        }
    }
    assert!(context.len() > 255);
}
