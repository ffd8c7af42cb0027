//! What conditions and effects mean.

use goap_core::{Action, Comparison, Condition, Domain, Effect, Kind, Value, fact};

use crate::{check, house, solve};

#[test]
fn every_comparison_stops_at_its_own_boundary() {
    for (comparison, start, step, steps) in [
        (Comparison::Equal, 0, 1, 3),
        (Comparison::NotEqual, 3, 1, 1),
        (Comparison::AtLeast, 0, 1, 3),
        (Comparison::Greater, 0, 1, 4),
        (Comparison::AtMost, 8, -1, 5),
        (Comparison::Less, 8, -1, 6),
    ] {
        let domain = Domain::builder().fact("n", start).action(Action::new("a").adds("n", step));
        let answer = solve(domain, fact("n").compare(comparison, 3));
        assert_eq!(answer.plan().unwrap().len(), steps, "{comparison}");
    }
}

#[test]
fn the_cheapest_alternative_is_taken() {
    let domain = house().fact("warm", false).action(
        Action::new("shelter").requires(fact("inside").or(fact("open"))).sets("warm", true),
    );
    check(domain.clone(), fact("warm"), "unlock → shelter (cost 2)");
    check(domain, Condition::any([fact("warm").into(), fact("open").into()]), "unlock (cost 1)");
}

#[test]
fn a_conditional_effect_happens_only_when_its_condition_held_before() {
    let press = Action::new("press")
        .sets("armed", true)
        .effect(Effect::set("fired", true).when(fact("armed")));
    let domain = Domain::builder().fact("armed", false).fact("fired", false).action(press);
    check(domain, fact("fired"), "press → press (cost 2)");
}

#[test]
fn effects_read_the_old_state_and_write_in_order() {
    let numbers = Domain::builder().fact("a", 1).fact("b", 2);
    let swap = Action::new("swap").sets("a", fact("b")).sets("b", fact("a"));
    check(numbers.clone().action(swap), fact("a").is(2).and(fact("b").is(1)), "swap (cost 1)");
    let mix = Action::new("mix").sets("a", 10).adds("a", fact("a")).subtracts("a", 4);
    check(numbers.action(mix), fact("a").is(7), "mix (cost 1)");
}

#[test]
fn another_fact_can_be_the_operand() {
    let buy = Action::new("buy").requires(fact("gold").at_least(fact("price")));
    let domain = Domain::builder()
        .fact("gold", 0)
        .fact("price", 5)
        .fact("sword", false)
        .action(Action::new("work").adds("gold", 2))
        .action(buy.subtracts("gold", fact("price")).sets("sword", true));
    let goal = fact("sword").is(true).and(fact("gold").is(1));
    check(domain, goal, "work → work → work → buy (cost 4)");
}

#[test]
fn invariants_hold_in_every_state_including_the_last() {
    check(house().invariant(!fact("open")), fact("inside"), "climb (cost 3)");
    assert_eq!(solve(house().invariant(!fact("inside")), fact("inside")).cost(), None);
}

#[test]
fn an_unknown_fact_meets_neither_a_condition_nor_its_negation() {
    let domain = Domain::builder().unknown_fact("n", Kind::Number).fact("m", 0).build().unwrap();
    let state = domain.initial_state();
    for test in [fact("n").is(0), fact("n").below(0), fact("m").is(fact("n"))] {
        assert!(!domain.goal(test.clone().or(!test)).unwrap().is_met(&state));
    }
}

#[test]
fn an_unknown_number_stays_unknown_until_it_is_set_or_sensed() {
    let domain = Domain::builder()
        .unknown_fact("fuel", Kind::Number)
        .action(Action::new("pour").adds("fuel", 1));
    let goal = fact("fuel").at_least(3);
    assert_eq!(solve(domain.clone(), goal.clone()).cost(), None);
    let drain = Action::new("drain").sets("fuel", 0);
    check(domain.clone().action(drain), goal.clone(), "drain → pour → pour → pour (cost 4)");
    check(domain.action(Action::new("look").senses("fuel", 2)), goal, "look → pour (cost 2)");
}

#[test]
fn sensing_does_not_change_a_known_fact() {
    let look = Action::new("look").senses("clear", true);
    let domain = Domain::builder().fact("clear", false).action(look).build().unwrap();
    let (goal, state) = (domain.goal(fact("clear")).unwrap(), domain.initial_state());
    assert_eq!(goal.plan(&state).unwrap().cost(), None);
    assert_eq!(goal.plan(&state.with("clear", Value::Unknown).unwrap()).unwrap().cost(), Some(1.0));
}

#[test]
fn a_rebuilt_domain_takes_a_new_target_and_the_old_state() {
    let rooms = |rooms: &[&str]| {
        let builder = Domain::builder().fact("at", "hall");
        builder.template("goto", rooms, |action, room| action.sets("at", room)).build().unwrap()
    };
    let state = rooms(&["hall"]).initial_state().with("at", "attic").unwrap();
    let domain = rooms(&["hall", "attic", "kitchen"]);
    let state = state.carried_to(&domain);
    assert!(domain.goal(fact("at").is("attic")).unwrap().is_met(&state));
    let answer = domain.goal(fact("at").is("kitchen")).unwrap().plan(&state).unwrap();
    let action = answer.plan().unwrap().steps().next().unwrap().action;
    assert_eq!((action.name(), action.schema()), ("goto(kitchen)", "goto"));
    assert_eq!(action.arguments(), ["kitchen"]);
}

#[test]
fn a_state_and_a_goal_agree_on_a_symbol_that_the_domain_never_mentions() {
    let follow = Action::new("follow").sets("at", fact("target"));
    let domain =
        Domain::builder().fact("at", "a").fact("target", "a").action(follow).build().unwrap();
    let state = domain.initial_state().with("target", "crypt").unwrap();
    let answer = domain.goal(fact("at").is("crypt")).unwrap().plan(&state).unwrap();
    assert_eq!(answer.plan().unwrap().outcome(&state).unwrap().get("at"), Ok("crypt".into()));
    assert_eq!(domain.goal(fact("at").is("tower")).unwrap().plan(&state).unwrap().cost(), None);
}
