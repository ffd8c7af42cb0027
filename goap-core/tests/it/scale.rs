//! Domains far larger than a game's.

use goap_core::{Action, Answer, Condition, Domain, DomainBuilder, Host, Planner, Verdict, fact};

use crate::{mine, solve};

const SIZE: usize = 5000;

fn name(index: usize) -> String {
    format!("p{index}")
}

fn flags() -> DomainBuilder {
    (0..=SIZE).fold(Domain::builder(), |domain, index| domain.fact(name(index), index == 0))
}

/// Roads lead from each place to the next ten.
fn map(start: usize) -> DomainBuilder {
    let roads = (0..SIZE).flat_map(|from| (from + 1..=from + 10).map(move |to| (from, to)));
    Domain::builder().fact("at", name(start)).actions(roads.map(|(from, to)| {
        let go = Action::new("go").arguments([name(from), name(to)]);
        go.requires(fact("at").is(name(from))).sets("at", name(to))
    }))
}

#[test]
fn a_chain_of_5000_flags() {
    let steps = (0..SIZE).map(|index| {
        let step = Action::new(name(index)).requires(fact(name(index)));
        step.sets(name(index), false).sets(name(index + 1), true)
    });
    let domain = flags().actions(steps).build().unwrap();
    let (goal, state) = (domain.goal(fact(name(SIZE))).unwrap(), domain.initial_state());
    let plan = goal.plan(&state).unwrap().plan().unwrap().clone();
    assert_eq!(plan.len(), SIZE);
    assert_eq!(goal.query(&state).check(plan.actions()), Ok(Verdict::Valid(plan)));
}

#[test]
fn a_map_of_50000_roads() {
    assert_eq!(solve(map(0), fact("at").is(name(SIZE))).cost(), Some(500.0));
}

#[test]
fn a_map_with_no_way_in() {
    let answer = solve(map(SIZE + 1), fact("at").is(name(SIZE)));
    let Answer::Impossible(proof) = answer else { panic!("{answer}") };
    assert_eq!(proof.blockers().last().unwrap().unmet.wanted, "p0".into());
}

#[test]
fn a_goto_from_anywhere_else_to_5000_places() {
    let domain = Domain::builder()
        .fact("at", "home")
        .fact("seen", 0)
        .template("goto", (0..SIZE).map(name), |goto, to| {
            goto.requires(fact("at").is_not(to)).sets("at", to)
        })
        .actions([7, 4000].map(|place| {
            let look = Action::new(name(place)).requires(fact("at").is(name(place)));
            look.adds("seen", place)
        }));
    assert_eq!(solve(domain, fact("seen").is(4007)).cost(), Some(4.0));
}

#[test]
fn a_goal_of_5000_parts() {
    let goal = Condition::all((0..=SIZE).map(|index| fact(name(index)).into()));
    let all = (1..=SIZE).fold(Action::new("all"), |action, index| action.sets(name(index), true));
    assert_eq!(solve(flags().action(all.clone()), goal.clone()).cost(), Some(1.0));
    assert!(matches!(solve(flags().action(all.sets("p0", false)), goal), Answer::Impossible(_)));
}

/// Chores in any order. A tool makes each cheaper, and pays for itself.
fn chores(count: usize) -> Domain {
    let ways = (0..count).flat_map(|chore| {
        let way = |how: &str| Action::new(how).arguments([name(chore)]).sets(name(chore), true);
        [way("by_hand").cost(3), way("by_tool").cost(2).requires(fact("tool"))]
    });
    let domain = (0..count).fold(Domain::builder(), |it, chore| it.fact(name(chore), false));
    let buy = Action::new("buy").cost(20).sets("tool", true);
    domain.fact("tool", false).actions(ways).action(buy).build().unwrap()
}

#[test]
fn a_thousand_independent_chores_need_little_memory() {
    let domain = chores(1000);
    let goal = domain.goal(Condition::all((0..1000).map(|it| fact(name(it)).into()))).unwrap();
    let limits = goap_core::Limits { memory: 32 << 20, ..Default::default() };
    let answer = goal.query(&domain.initial_state()).limits(limits).plan().unwrap();
    assert_eq!(answer.cost(), Some(2020.0), "{answer}");
}

#[test]
fn effort_counts_the_successors_of_a_wide_state() {
    let domain = chores(1000);
    let goal = domain.goal(Condition::all((0..1000).map(|it| fact(name(it)).into()))).unwrap();
    let mut planner = Planner::new();
    planner.start(goal.query(&domain.initial_state()).smooth()).unwrap();
    assert_eq!(planner.resume(5000, Host::new()), Ok(None));
    assert!(planner.expanded() < 200, "{}", planner.expanded());
}

#[test]
fn a_hundred_of_a_thousand_dials_turned_in_order() {
    let dials = (0..=1000).fold(Domain::builder(), |dials, dial| dials.fact(name(dial), 0));
    let turns = (1..=1000).flat_map(|dial| {
        let moves = (0..5).flat_map(|from| (0..5).map(move |to| (from, to)));
        moves.map(move |(from, to)| {
            let turn = Action::new(format!("turn {dial} {from} {to}"));
            let turn = turn.requires(fact(name(dial)).is(from)).sets(name(dial), to);
            let turn = turn.cost(if (from, to) == (0, 4) { 1 } else { 5000 });
            turn.requires(fact(name(dial - 1)).is(if dial == 1 { 0 } else { 4 }))
        })
    });
    assert_eq!(solve(dials.actions(turns), fact(name(100)).is(4)).cost(), Some(100.0));
}

#[test]
fn a_plan_of_100000_steps() {
    assert_eq!(solve(mine(), fact("gold").is(200_000)).cost(), Some(100_000.0));
}
