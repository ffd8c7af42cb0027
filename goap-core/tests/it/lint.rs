use goap_core::{
    Action, Condition, Domain, DomainBuilder, Finding, Lint, Severity, Slip, fact,
    testing::problems,
};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::{house, solve};

fn lint(builder: DomainBuilder, goal: impl Into<Condition>, sensed: &[&str]) -> Vec<Finding> {
    let domain = builder.build().unwrap();
    let (start, goal) = (domain.initial_state(), domain.goal(goal).unwrap());
    let sensed = sensed.iter().map(|name| domain.fact(name).unwrap());
    Lint::new(&start).goal("goal", &goal).sensed(sensed).run().unwrap()
}

#[track_caller]
fn check(builder: DomainBuilder, goal: &str, sensed: &[&str], expected: &[&str]) {
    let brief = |it: &Finding| format!("{} {:?} {}", it.severity, it.kind, it.subject);
    assert_eq!(lint(builder, fact(goal), sensed).iter().map(brief).collect::<Vec<_>>(), expected);
}

fn door(needs: impl Into<Condition>) -> DomainBuilder {
    Domain::builder()
        .fact("in", false)
        .action(Action::new("enter").requires(needs).sets("in", true))
}

#[test]
fn a_fact_that_only_sensors_set_is_no_certain_mistake() {
    let domain = || door(fact("open")).fact("open", false);
    let unsensed = ["error UnreachableGoal goal", "warning NeverRuns enter", "note NeverSet open"];
    check(domain(), "in", &[], &unsensed);
    check(domain(), "in", &["open"], &["note UnreachableGoal goal"]);
}

#[test]
fn no_sensor_mends_a_contradiction() {
    let domain =
        |low| door(fact("heat").at_least(low).and(fact("heat").at_most(5))).fact("heat", 5);
    check(domain(5), "in", &["heat"], &[]);
    check(domain(6), "in", &["heat"], &["error Contradiction enter", "note UnreachableGoal goal"]);
}

#[test]
fn needs_that_never_hold_together_are_found() {
    let domain = (door(fact("up")).fact("up", false).fact("down", true))
        .action(Action::new("rise").sets("up", true).sets("down", false))
        .action(Action::new("split").requires(fact("up").is(true).and(fact("down").is(true))));
    check(domain, "in", &[], &["warning NeverRuns split"]);
}

#[test]
fn idle_facts_are_found() {
    let domain = door(Condition::default()).fact("mood", 0).fact("dust", 0);
    let domain = domain.action(Action::new("sweep").adds("dust", 1));
    check(domain, "in", &[], &["warning UnusedFact mood", "note NeverRead dust"]);
}

#[test]
fn a_twin_must_be_cheaper_in_every_state_that_allows_the_other() {
    check(house(), "inside", &[], &["note CheaperTwin dig"]);
    let wade = Action::new("wade").cost(0.5).extra_cost_when(fact("open"), 9).sets("inside", true);
    check(house().action(wade), "inside", &[], &["note CheaperTwin dig"]);
    let both = ["note CheaperTwin dig", "note CheaperTwin crawl"];
    let crawl = Action::new("crawl").cost(2).requires(fact("open")).sets("inside", true);
    check(house().action(crawl), "inside", &[], &both);
}

#[test]
fn a_misspelt_symbol_gets_the_likely_word() {
    let domain = |tested: &str, given: &str| {
        (door(fact("at").is(tested)).fact("at", "yard"))
            .action(Action::new("walk").sets("at", "hall"))
            .action(Action::new("run").sets("at", given))
    };
    for (tested, given) in [("Hall", "yard"), ("hal", "yard"), ("hall", "Hall")] {
        let findings = lint(domain(tested, given), fact("in"), &[]);
        let stray = findings.iter().find(|finding| finding.kind == Slip::StraySymbol).unwrap();
        assert_eq!((stray.severity, stray.likely.as_deref()), (Severity::Warning, Some("hall")));
    }
    let answer = solve(domain("Hall", "yard"), fact("in")).to_string();
    assert!(answer.ends_with("which no action gives (did you mean `hall`?)"), "{answer}");
    let answer = solve(domain("hall", "yard"), fact("at").is("Yard")).to_string();
    assert!(answer.ends_with("(did you mean `yard`?)"), "{answer}");
}

#[test]
fn fifty_thousand_actions_are_checked() {
    let road = |from: u32| {
        let action = Action::new(format!("road{from}")).cost(1 + from);
        action.requires(fact("at").is(format!("town{}", from / 2))).sets("at", "home")
    };
    let domain = Domain::builder().fact("at", "town0").actions((0..50_000).map(road));
    let count = |sensed, kind| {
        let findings = lint(domain.clone(), fact("at").is("home"), sensed);
        findings.iter().filter(|finding| finding.kind == kind).count()
    };
    assert_eq!(count(&[], Slip::NeverRuns), 49_998);
    assert_eq!(count(&["at"], Slip::CheaperTwin), 25_000);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        failure_persistence: None,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_action_that_runs_is_said_never_to(problem in problems(), picks: [usize; 32]) {
        let domain = problem.goal().domain();
        let mut state = domain.initial_state();
        let mut dead = Lint::new(&state).run().unwrap();
        dead.retain(|finding| matches!(finding.kind, Slip::NeverRuns | Slip::Contradiction));
        for pick in picks {
            let mut steps = Vec::new();
            for action in domain.actions().filter(|action| action.can_run(&state)) {
                let mut next = state.clone();
                if action.apply(&state, &mut next).is_ok() && domain.keeps_invariants(&next) {
                    prop_assert!(dead.iter().all(|finding| finding.subject != action.name()));
                    steps.push(next);
                }
            }
            state = steps.get(pick % steps.len().max(1)).cloned().unwrap_or(state);
        }
    }
}
