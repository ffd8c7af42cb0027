//! The range and precision of numbers.

use goap_core::{Action, Answer, Domain, Limit, Value, fact};

use crate::{check, mine, solve};

#[test]
fn decimals_add_up_exactly() {
    let domain = Domain::builder().fact("x", 0).action(Action::new("drip").adds("x", 0.1));
    assert_eq!(solve(domain, fact("x").is(1)).cost(), Some(10.0));
    let domain = Domain::builder().fact("x", 0.1).action(Action::new("pour").adds("x", 0.2));
    check(domain, fact("x").is(0.1 + 0.2), "pour (cost 1)");
}

#[test]
fn a_state_keeps_six_decimals_and_fifteen_digits() {
    let mut state = mine().build().unwrap().initial_state();
    for (given, kept) in [
        (Value::from(1.0 / 3.0), 0.333_333),
        (0.1_f32.into(), 0.1),
        (100.1_f32.into(), 100.1),
        (123_456_789.123_456.into(), 123_456_789.123_456),
        (8_999_999_999_999.99.into(), 8_999_999_999_999.99),
        ((-9e12).into(), -9e12),
    ] {
        state.set("gold", given).unwrap();
        assert_eq!(state.get("gold"), Ok(kept.into()));
    }
    for outside in [9.1e12, f64::NAN, f64::NEG_INFINITY] {
        assert!(state.set("gold", outside).is_err());
    }
    assert_eq!(state.get("gold"), Ok((-9e12).into()));
}

#[test]
fn a_counter_never_wraps() {
    let double = Action::new("double").adds("x", fact("x"));
    let answer = solve(Domain::builder().fact("x", 1).action(double), fact("x").below(0));
    assert_eq!(answer, Answer::Limit(Limit::NumberRange));
    assert_eq!(answer.to_string(), "no plan keeps every number within -9e12 to 9e12");
}

#[test]
fn a_counter_that_the_goal_ignores_cannot_leave_its_range_unnoticed() {
    let work = Action::new("work").adds("gold", 1).adds("score", 4e12);
    let domain = Domain::builder().fact("gold", 0).fact("score", 0).action(work).build().unwrap();
    let earn = |gold| domain.goal(fact("gold").is(gold)).unwrap().plan(&domain.initial_state());
    assert_eq!(earn(2).unwrap().cost(), Some(2.0));
    assert_eq!(
        earn(3).unwrap_err().to_string(),
        "`work` takes `score` outside the range of numbers, -9e12 to 9e12"
    );
}
