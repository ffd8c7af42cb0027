//! The planner, as its users see it.

mod allocation;
mod answers;
mod checker;
mod costs;
mod errors;
mod lint;
mod long;
mod model;
mod numbers;
mod properties;
mod queries;
mod scale;

use goap_core::{Action, Answer, Condition, Domain, DomainBuilder, fact};

/// The answer from the declared state.
fn solve(builder: DomainBuilder, goal: impl Into<Condition>) -> Answer {
    let domain = builder.build().unwrap();
    domain.goal(goal).unwrap().plan(&domain.initial_state()).unwrap()
}

#[track_caller]
fn check(builder: DomainBuilder, goal: impl Into<Condition>, expected: &str) {
    assert_eq!(solve(builder, goal).to_string(), expected);
}

/// Three ways to get `inside`, at costs of 2, 3 and 7.
fn house() -> DomainBuilder {
    Domain::builder()
        .fact("inside", false)
        .fact("open", false)
        .action(Action::new("unlock").sets("open", true))
        .action(Action::new("enter").requires(fact("open")).sets("inside", true))
        .action(Action::new("climb").cost(3).sets("inside", true))
        .action(Action::new("dig").cost(7).sets("inside", true))
}

/// Gold can be earned without end, and spent.
fn mine() -> DomainBuilder {
    Domain::builder()
        .fact("gold", 0)
        .action(Action::new("work").adds("gold", 2))
        .action(Action::new("spend").subtracts("gold", 2))
}
