//! The four answers, and checking a plan against a state.

use goap_core::{
    Action, Answer, Cause, Comparison, Condition, Domain, DomainBuilder, Limit, Limits, Value,
    Verdict, fact,
};

use crate::{check, house, mine, solve};

fn vault() -> DomainBuilder {
    let open = Action::new("open").requires(fact("key")).sets("open", true);
    Domain::builder().fact("key", false).fact("open", false).action(open)
}

#[test]
fn a_goal_that_holds_needs_no_plan() {
    let answer = solve(house(), !fact("inside"));
    assert_eq!((&answer, answer.cost(), answer.plan()), (&Answer::AlreadyMet, Some(0.0), None));
    assert_eq!(answer.to_string(), "the goal already holds");
}

#[test]
fn blockers_lead_from_the_goal_to_the_root_cause() {
    let Answer::Impossible(proof) = solve(vault(), fact("open")) else { panic!("no proof") };
    let [_, root] = proof.blockers() else { panic!("{proof}") };
    assert_eq!((root.needed_by.as_deref(), root.cause), (Some("open"), Cause::NoProvider));
    let unmet = &root.unmet;
    assert_eq!((unmet.fact.as_str(), unmet.comparison), ("key", Comparison::Equal));
    assert_eq!((&unmet.wanted, &unmet.actual), (&true.into(), &Value::Flag(false)));
    assert_eq!(
        proof.to_string(),
        "the goal needs open == true (it is false) from `open`, which cannot run; \
         `open` needs key == true (it is false), which no action gives"
    );
}

#[test]
fn a_provider_that_is_switched_off_is_named() {
    let domain = house().build().unwrap();
    let (goal, state) = (domain.goal(fact("open")).unwrap(), domain.initial_state());
    let off = [domain.action("unlock").unwrap().id()];
    assert_eq!(
        goal.query(&state).disabled(&off).plan().unwrap().to_string(),
        "no plan: the goal needs open == true (it is false) from `unlock`, switched off or vetoed"
    );
}

#[test]
fn a_capped_counter_falls_short() {
    let fill = Action::new("fill").requires(fact("water").below(3)).adds("water", 1);
    check(
        Domain::builder().fact("water", 0).action(fill),
        fact("water").at_least(9),
        "no plan: the goal needs water >= 9 (it is 0), beyond what `fill` can reach",
    );
}

#[test]
fn invariants_in_the_way_are_named() {
    check(
        house().invariant(fact("open")),
        fact("inside"),
        "no plan: the start state breaks the invariant open == true (it is false)",
    );
    check(
        house().invariant(!fact("open")),
        fact("open"),
        "no plan: no sequence of steps meets the whole goal: open == true (it is false) from \
         `unlock`; while keeping the invariant open == false (it is false)",
    );
}

#[test]
fn a_comparison_of_two_facts_is_named_with_both_values() {
    let buy = Action::new("buy").requires(fact("gold").at_least(fact("price"))).sets("key", true);
    check(
        vault().fact("gold", 3).fact("price", 5).action(buy),
        fact("open"),
        "no plan: no sequence of steps meets the whole goal: open == true (it is false) from \
         `open`; `buy` needs gold >= price (it is 3, and price is 5)",
    );
}

#[test]
fn parts_of_a_long_goal_that_hold_do_not_crowd_out_those_that_do_not() {
    let names: Vec<_> = (0..40).map(|index| format!("fine{index}")).collect();
    let domain = names.iter().fold(vault(), |domain, name| domain.fact(name, true));
    let domain = domain.action(Action::new("smash").sets("open", true).sets("fine39", false));
    let goal = Condition::all(names.iter().map(|name| fact(name).into())).and(fact("open"));
    let Answer::Impossible(proof) = solve(domain, goal) else { panic!("no proof") };
    let facts: Vec<_> = proof.blockers().iter().map(|blocker| &blocker.unmet.fact).collect();
    assert_eq!(facts[..2], ["open", "fine39"]);
}

#[test]
fn an_endless_space_does_not_hide_a_missing_fact() {
    let domain = mine().fact("key", false);
    let answer = solve(domain, fact("gold").is(7).and(fact("key")));
    assert!(matches!(answer, Answer::Impossible(_)), "{answer}");
}

#[test]
fn an_endless_search_ends_at_a_limit() {
    let domain = mine().build().unwrap();
    let (goal, state) = (domain.goal(fact("gold").is(7)).unwrap(), domain.initial_state());
    let within = |limits| goal.query(&state).limits(limits).plan().unwrap();
    let answer = within(Limits { effort: 50, ..Limits::default() });
    assert_eq!((&answer, answer.cost()), (&Answer::Limit(Limit::Effort(50)), None));
    assert_eq!(answer.to_string(), "the search reached its limit of 50 units of effort");
    let answer = within(Limits { memory: 4096, ..Limits::default() });
    assert_eq!(answer.to_string(), "the search reached its limit of 4096 bytes");
    assert_eq!(within(Limits::default()), Answer::Limit(Limit::Effort(20_000_000)));
}

#[test]
fn a_plan_is_checked_against_a_state() {
    let verdict = |domain: DomainBuilder, steps: &[&str]| {
        let domain = domain.build().unwrap();
        let (goal, state) = (domain.goal(fact("inside")).unwrap(), domain.initial_state());
        let id = |name: &&str| domain.action(name).unwrap().id();
        match goal.query(&state).disabled(&[id(&"dig")]).check(steps.iter().map(id)).unwrap() {
            Verdict::Valid(plan) => plan.to_string(),
            Verdict::Invalid(violation) => violation.to_string(),
        }
    };
    assert_eq!(verdict(house(), &["unlock", "climb"]), "unlock → climb (cost 4)");
    assert_eq!(verdict(house(), &["enter"]), "step 1, `enter`, needs open == true (it is false)");
    assert_eq!(verdict(house(), &["unlock", "dig"]), "step 2, `dig`, is not available");
    assert_eq!(
        verdict(house(), &["unlock"]),
        "after the last step, the goal still needs inside == true (it is false)"
    );
    assert_eq!(
        verdict(house().invariant(!fact("open")), &["unlock", "enter"]),
        "step 1, `unlock`, breaks an invariant: open == false (it is true)"
    );
}

#[test]
fn a_violation_keeps_alternatives_apart() {
    let domain = Domain::builder().fact("a", false).fact("b", false).fact("c", false);
    let domain = domain.build().unwrap();
    let both = Condition::all([fact("b").into(), fact("c").into()]);
    let goal = domain.goal(Condition::any([fact("a").into(), both])).unwrap();
    let verdict = goal.query(&domain.initial_state()).check([]).unwrap();
    let Verdict::Invalid(violation) = verdict else { panic!("{verdict:?}") };
    assert_eq!(
        violation.to_string().replace(" == true (it is false)", ""),
        "after the last step, the goal still needs either [a or b and c]"
    );
}
