//! The checker on users' own domains.

use std::sync::atomic::{AtomicU32, Ordering};

use goap_core::{
    Action, CostFunction, Domain, fact,
    testing::{Checker, Failure},
};

use crate::{house, mine};

#[test]
fn it_says_how_much_it_covered() {
    let domain = house().build().unwrap();
    let (goal, state) = (domain.goal(fact("inside")).unwrap(), domain.initial_state());
    let checked = Checker::new().check(goal.query(&state)).unwrap();
    assert_eq!((checked.answer.cost(), checked.states, checked.is_confirmed), (Some(2.0), 4, true));

    let domain = mine().build().unwrap();
    let (goal, state) = (domain.goal(fact("gold").is(60)).unwrap(), domain.initial_state());
    for (max_states, is_confirmed) in [(20, false), (100, true)] {
        let checked = Checker::new().max_states(max_states).check(goal.query(&state)).unwrap();
        assert_eq!((checked.answer.cost(), checked.is_confirmed), (Some(30.0), is_confirmed));
    }
}

#[test]
fn it_finds_a_cost_function_that_changes_its_mind() {
    let calls = AtomicU32::new(0);
    let drifting =
        CostFunction::new(move |_| f64::from(calls.fetch_add(1, Ordering::Relaxed)) / 1000.0);
    let fly = Action::new("fly").cost_function(drifting).sets("inside", true);
    let domain = house().action(fly).build().unwrap();
    let (goal, state) = (domain.goal(fact("inside")).unwrap(), domain.initial_state());
    assert!(matches!(Checker::new().check(goal.query(&state)), Err(Failure::Mismatch { .. })));
}

#[test]
fn a_state_that_only_an_irrelevant_action_reaches_is_no_false_alarm() {
    let domain = Domain::builder()
        .fact("fuel", 0)
        .fact("gone", false)
        .action(Action::new("fill").sets("fuel", 6))
        .action(Action::new("spill").requires(fact("fuel").at_least(3)).subtracts("fuel", 3))
        .action(Action::new("go").requires(fact("fuel").at_least(3)).sets("gone", true))
        .build()
        .unwrap();
    let goal = domain.goal(fact("gone").and(fact("fuel").above(1))).unwrap();
    let checked = Checker::new().check(goal.query(&domain.initial_state())).unwrap();
    assert_eq!(checked.answer.cost(), Some(2.0));
}
