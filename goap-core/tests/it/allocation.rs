//! A warm planner finds plans without allocating.

use goap_core::{Action, Limits, Planner, Query, fact, testing::problems};
use proptest::{
    strategy::{Strategy, ValueTree},
    test_runner::TestRunner,
};

use crate::mine;

/// How often the second search for a plan allocates; `None` if there is no plan.
fn allocations(query: Query<'_>) -> Option<u64> {
    let mut planner = Planner::new();
    let cold = allocation_counter::measure(|| assert!(planner.plan(query).is_ok()));
    assert!(cold.count_total > 0);
    let mut is_solved = false;
    let warm = allocation_counter::measure(|| {
        is_solved = planner.plan(query).unwrap().plan().is_some();
    });
    is_solved.then_some(warm.count_total)
}

#[test]
fn random_problems_allocate_nothing_once_warm() {
    let (mut runner, mut solved) = (TestRunner::deterministic(), 0);
    let limits = Limits { effort: 3000, ..Limits::default() };
    for _ in 0..300 {
        let problem = problems().new_tree(&mut runner).unwrap().current();
        let counts = problem.for_each_query(|query| Ok::<_, ()>(allocations(query.limits(limits))));
        for count in counts.unwrap().into_iter().flatten() {
            assert_eq!(count, 0, "{problem:?}");
            solved += 1;
        }
    }
    assert!(solved > 200);
}

#[test]
fn a_long_search_allocates_nothing_once_warm() {
    let domain = mine().build().unwrap();
    let (goal, state) = (domain.goal(fact("gold").is(6000)).unwrap(), domain.initial_state());
    assert_eq!(allocations(goal.query(&state)), Some(0));
}

#[test]
fn a_tally_that_the_goal_ignores_allocates_nothing_once_warm() {
    let sell = Action::new("sell").adds("gold", 5).adds("takings", fact("price"));
    let domain = mine().fact("takings", 0).fact("price", 3).action(sell).build().unwrap();
    let (goal, state) = (domain.goal(fact("gold").is(10)).unwrap(), domain.initial_state());
    assert_eq!(allocations(goal.query(&state)), Some(0));
}
