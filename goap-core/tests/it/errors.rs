//! Mistakes in a domain are named with their place and cause.

use goap_core::{Action, Condition, CostFunction, Multipliers, Value, fact};

use crate::house;

#[test]
fn a_faulty_action_is_refused() {
    let act = || Action::new("act");
    for (action, expected) in [
        (Action::new("dig"), "name of action `dig`: the name is already taken"),
        (act().cost(-1), "cost of action `act`: -1.0 is not allowed: it must be from 0 to 1e100"),
        (
            act().benefit(1.0),
            "benefit of action `act`: 1.0 is not allowed: it must be at least 0 and below 1",
        ),
        (
            act().prefers(fact("open"), f64::NAN),
            "preference of action `act`: NaN is not allowed: it must be from 0 to 1e100",
        ),
        (
            act().requires(fact("opne")),
            "precondition of action `act`: no fact is named `opne`; did you mean `open`?",
        ),
        (
            act().requires(fact("open").above(true)),
            "precondition of action `act`: `open` is a flag, and only numbers can be compared with `>`",
        ),
        (
            act().sets("open", "yes"),
            "effect of action `act`: `open` is a flag, but `yes` is a symbol",
        ),
        (
            act().adds("open", 1),
            "effect of action `act`: `open` is a flag, and only numbers allow arithmetic",
        ),
        (
            act().cost_function(CostFunction::new(|_| 1.0).reads(["weather"])),
            "cost function of action `act`: no fact is named `weather`",
        ),
    ] {
        assert_eq!(house().action(action).build().unwrap_err().to_string(), expected);
    }
}

#[test]
fn a_faulty_fact_or_invariant_is_refused() {
    for (builder, expected) in [
        (house().fact("open", 1), "fact `open`: the name is already taken"),
        (house().fact("", 1), "fact ``: the name is empty"),
        (house().fact("x", 1e-7), "fact `x`: 1e-7 has more than 6 decimals or 15 digits"),
        (house().fact("x", 1e20), "fact `x`: 1e20 is outside the range of numbers, -9e12 to 9e12"),
        (house().invariant(fact("safe")), "invariant 1: no fact is named `safe`"),
    ] {
        assert_eq!(builder.build().unwrap_err().to_string(), expected);
    }
}

#[test]
fn a_faulty_goal_is_refused() {
    let domain = house().build().unwrap();
    let open = || Condition::from(fact("open"));
    let deep = (0..40).fold(open(), |inner, _| inner.and(open()).or(open()));
    for (goal, expected) in [
        (fact("open").is(Value::Unknown), "goal: `open` needs a known value here"),
        (deep, "goal: more than 64 levels of nesting"),
    ] {
        assert_eq!(domain.goal(goal).unwrap_err().to_string(), expected);
    }
}

#[test]
fn a_faulty_call_changes_nothing() {
    let domain = house().build().unwrap();
    let error = domain.action("clmb").unwrap_err();
    assert_eq!(error.to_string(), "no action is named `clmb`; did you mean `climb`?");
    let (mut state, mut learned) = (domain.initial_state(), Multipliers::new(&domain));
    let error = state.set("open", 1).unwrap_err();
    assert_eq!(error.to_string(), "fact `open`: `open` is a flag, but `1` is a number");
    for multiplier in [0.5, f64::NAN, f64::INFINITY] {
        assert!(learned.set(domain.action("dig").unwrap().id(), multiplier).is_err());
    }
    assert_eq!((state, learned), (domain.initial_state(), Multipliers::new(&domain)));
}

#[test]
fn a_state_is_read_only_as_what_it_is() {
    let domain =
        goap_core::Domain::builder().fact("lit", true).fact("wood", 1.5).fact("at", "camp");
    let state = domain.build().unwrap().initial_state();
    assert_eq!(
        (state.flag("lit"), state.number("wood"), state.symbol("at")),
        (Ok(true), Ok(1.5), Ok("camp"))
    );
    assert_eq!(state.to_string(), "lit=true wood=1.5 at=camp");
    assert_eq!(format!("{:?}", state.number("at").unwrap_err()), "`at` is a symbol, not a number");
    let error = state.with("wood", Value::Unknown).unwrap().number("wood").unwrap_err();
    assert_eq!(error.to_string(), "`wood` needs a known value here");
}
