//! Random problems against a plain search. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` give longer
//! and other runs.

use std::cell::RefCell;

use goap_core::{
    Answer, Plan,
    testing::{Checker, problems},
};
use proptest::{
    prelude::*,
    strategy::ValueTree,
    test_runner::{RngSeed, TestRunner},
};

fn runner() -> TestRunner {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = 700;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    TestRunner::new(config)
}

#[test]
fn the_planner_agrees_with_a_plain_search() {
    let checker = RefCell::new(Checker::new().max_states(600));
    let outcome = runner().run(&problems(), |problem| {
        problem.for_each_query(|query| checker.borrow_mut().check(query))?;
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn most_problems_need_several_steps_and_are_settled() {
    let (mut runner, mut checker) = (TestRunner::deterministic(), Checker::new().max_states(600));
    let problems: Vec<_> =
        (0..500).map(|_| problems().new_tree(&mut runner).unwrap().current()).collect();
    let results: Vec<_> = (problems.iter().take(150))
        .flat_map(|problem| problem.for_each_query(|query| checker.check(query)).unwrap())
        .collect();
    let percent = |count: usize| 100 * count / results.len();
    let long = results.iter().filter(|result| result.answer.plan().map(Plan::len) >= Some(3));
    let impossible = results.iter().filter(|result| matches!(result.answer, Answer::Impossible(_)));
    let confirmed = results.iter().filter(|result| result.is_confirmed);
    let shares = [percent(long.count()), percent(impossible.count()), percent(confirmed.count())];
    assert!(shares[0] > 50 && shares[1] > 5 && shares[2] > 75, "{shares:?}");
    assert!(problems.iter().any(|problem| problem.goal().domain().actions().len() > 256));
    assert!(problems.iter().any(|problem| problem.goal().domain().facts().len() > 128));
}
