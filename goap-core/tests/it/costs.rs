//! The three layers of a step's cost, and cost functions.

use goap_core::{
    Action, CostFault, CostFunction, Domain, Host, Kind, Multipliers, PlanError, StepCost, fact,
};

use crate::{check, house, solve};

#[test]
fn a_step_is_split_into_its_layers() {
    let haul = (Action::new("haul").cost(8).benefit(0.25).failure_cost(3).sets("done", true))
        .extra_cost_when(!fact("done"), 2)
        .extra_cost_per("load", 5, 0.5)
        .prefers(fact("load").is(0), 7);
    let domain =
        Domain::builder().fact("done", false).fact("load", 1).action(haul).build().unwrap();
    let (mut learned, haul) = (Multipliers::new(&domain), domain.action("haul").unwrap().id());
    learned.set(haul, 2.0).unwrap();
    learned.set_cost_scale(haul, 1.5).unwrap();
    let (goal, state) = (domain.goal(fact("done")).unwrap(), domain.initial_state());
    let answer = goal.query(&state).multipliers(&learned).plan().unwrap();
    // One attempt is (8 + 2 + 0.5 × 4) × 0.75 = 9, so the total is 9 × 1.5 × 2 + 3 + 7.
    assert_eq!(
        answer.plan().unwrap().steps().next().unwrap().cost,
        StepCost { fixed: 6.0, dynamic: 10.0, learned: 21.0, multiplier: 2.0, total: 37.0 }
    );
}

#[test]
fn a_multiplier_changes_the_plan() {
    let domain = house().build().unwrap();
    let (goal, state) = (domain.goal(fact("inside")).unwrap(), domain.initial_state());
    let mut learned = Multipliers::new(&domain);
    for (multiplier, expected) in [(1.5, "unlock → enter (cost 2.5)"), (2.5, "climb (cost 3)")] {
        learned.set(domain.action("unlock").unwrap().id(), multiplier).unwrap();
        assert_eq!(goal.query(&state).multipliers(&learned).plan().unwrap().to_string(), expected);
    }
}

#[test]
fn a_soft_precondition_is_met_only_when_that_pays() {
    for (penalty, expected) in [(0.5, "nap (cost 1.5)"), (2.0, "unlock → nap (cost 2)")] {
        let nap = Action::new("nap").prefers(fact("open"), penalty).sets("rested", true);
        check(house().fact("rested", false).action(nap), fact("rested"), expected);
    }
}

#[test]
fn a_cost_function_sees_each_state_and_the_callers_data() {
    let distance = CostFunction::with_data(|step, miles: &[(&str, f64); 3]| {
        let mile = |place| miles.iter().find(|(name, _)| *name == place).unwrap().1;
        (mile(step.symbol("at").unwrap()) - mile(&step.action().arguments()[0])).powi(2)
    });
    let domain = Domain::builder().fact("at", "a").template("goto", ["b", "c"], |action, to| {
        action.sets("at", to).cost_function(distance.clone().reads(["at"]))
    });
    let domain = domain.build().unwrap();
    let (goal, state) = (domain.goal(fact("at").is("c")).unwrap(), domain.initial_state());
    for (b, expected) in [(1.0, "goto(b) → goto(c) (cost 10)"), (9.0, "goto(c) (cost 16)")] {
        let miles = [("a", 0.0), ("b", b), ("c", 4.0)];
        let answer = goal.query(&state).host(Host::new().data(&miles)).plan().unwrap();
        assert_eq!(answer.to_string(), expected);
    }
}

#[test]
fn an_undeclared_function_may_depend_on_anything_and_fall_below_the_static_cost() {
    let function =
        CostFunction::new(|step| if step.flag("open") == Some(true) { 0.0 } else { 9.0 });
    let nap = Action::new("nap").cost(50).cost_function(function).sets("rested", true);
    check(house().fact("rested", false).action(nap), fact("rested"), "unlock → nap (cost 1)");
}

#[test]
fn an_infinite_cost_rules_a_step_out() {
    let fly = Action::new("fly").cost_function(CostFunction::new(|_| f64::INFINITY));
    let domain = house().fact("aloft", false).action(fly.sets("aloft", true));
    assert_eq!(solve(domain, fact("aloft")).cost(), None);
}

#[test]
fn a_cost_function_that_breaks_its_contract_gives_a_typed_error() {
    let wrong_kind = CostFault::WrongKind { fact: "open".into(), read_as: Kind::Number };
    let reader = CostFunction::new(|step| step.number("open").unwrap_or(1.0));
    for (function, fault) in [
        (CostFunction::new(|_| f64::NAN), CostFault::NotANumber),
        (CostFunction::new(|_| -1.0), CostFault::Negative(-1.0)),
        (CostFunction::new(|_| 1.0).at_least(2.0), CostFault::BelowBound { cost: 1.0, bound: 2.0 }),
        (reader.clone().reads(["inside"]), CostFault::UndeclaredRead("open".into())),
        (reader, wrong_kind),
        (CostFunction::with_data(|_, cost: &f64| *cost), CostFault::MissingData("f64")),
    ] {
        let fly = Action::new("fly").cost_function(function).sets("aloft", true);
        let domain = house().fact("aloft", false).action(fly).build().unwrap();
        let result = domain.goal(fact("aloft")).unwrap().plan(&domain.initial_state());
        assert_eq!(result, Err(PlanError::Cost { action: "fly".into(), fault }));
    }
}

#[test]
fn a_free_step_is_taken_only_when_needed() {
    let domain = Domain::builder()
        .fact("ready", false)
        .fact("done", false)
        .action(Action::new("fidget").cost(0).sets("ready", true))
        .action(Action::new("hurry").requires(fact("ready")).sets("done", true));
    check(domain.clone(), fact("done"), "fidget → hurry (cost 1)");
    check(domain.action(Action::new("do").sets("done", true)), fact("done"), "do (cost 1)");
}

#[test]
fn rounding_does_not_favour_a_free_step() {
    // In floats, 0.1 + 0.2 is above 0.3.
    let domain = Domain::builder()
        .fact("at", 0)
        .action(Action::new("fidget").cost(0).requires(fact("at").is(0)).sets("at", 1))
        .action(Action::new("leap").cost(0.3).requires(fact("at").is(1)).sets("at", 3))
        .action(Action::new("step").cost(0.1).requires(fact("at").is(0)).sets("at", 2))
        .action(Action::new("hop").cost(0.2).requires(fact("at").is(2)).sets("at", 4));
    check(domain, fact("at").at_least(3), "step → hop (cost 0.3)");
}
