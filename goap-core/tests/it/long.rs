//! Searches long enough to build tables, on default settings.

use goap_core::{
    Action, ActionRef, Answer, Condition, Domain, DomainBuilder, Goal, Host, Limit, Limits,
    Planner, Query, State, Verdict, fact,
};

/// A porter with two hands takes an even number of crates upstairs, at a cost of `3 × crates − 1`.
fn porter(crates: usize) -> (Goal, State) {
    let climb = |to: &str| Action::new("go").arguments([to]).sets("at", to);
    let mut domain = Domain::builder().fact("at", "down").actions(["up", "down"].map(climb));
    let crates: Vec<_> = (0..crates).map(|index| format!("crate{index}")).collect();
    domain = crates.iter().fold(domain, |domain, it| domain.fact(it, "down"));
    for hand in ["left", "right"] {
        domain = domain.fact(hand, false);
        for (it, floor) in crates.iter().flat_map(|it| [(it, "up"), (it, "down")]) {
            let handle = |verb, from, to, is_full: bool| {
                let action = Action::new(verb).arguments([it, floor, hand]);
                let is_ready = fact("at").is(floor).and(fact(it).is(from));
                action
                    .requires(is_ready.and(fact(hand).is(is_full)))
                    .sets(it, to)
                    .sets(hand, !is_full)
            };
            domain = domain
                .actions([handle("take", floor, hand, false), handle("put", hand, floor, true)]);
        }
    }
    compile(domain, Condition::all(crates.iter().map(|it| fact(it).is("up"))))
}

fn compile(domain: DomainBuilder, goal: impl Into<Condition>) -> (Goal, State) {
    let domain = domain.build().unwrap();
    (domain.goal(goal).unwrap(), domain.initial_state())
}

/// Runs the search in slices, and looks at the planner after each but the last.
fn sliced(query: Query<'_>, effort: u64, mut look: impl FnMut(&Planner)) -> Planner {
    let mut planner = Planner::new();
    planner.start(query).unwrap();
    while planner.resume(effort, Host::new()).unwrap().is_none() {
        look(&planner);
    }
    planner
}

#[test]
fn slices_change_neither_the_plan_nor_the_effort() {
    let (goal, start) = porter(8);
    for query in [goal.query(&start), goal.query(&start).anytime(), goal.query(&start).smooth()] {
        let mut whole = Planner::new();
        assert_eq!(whole.plan(query).unwrap().cost(), Some(23.0));
        assert!(whole.effort() > 2 * whole.expanded(), "tables count as effort");
        for effort in [1, 777] {
            let planner = sliced(query, effort, |_| {});
            assert_eq!(planner.best_so_far(), whole.best_so_far());
            assert_eq!((planner.effort(), planner.expanded()), (whole.effort(), whole.expanded()));
        }
    }
}

#[test]
fn the_lower_bound_rises_to_the_optimum() {
    let (goal, start) = porter(8);
    let mut bounds = Vec::new();
    let planner = sliced(goal.query(&start), 500, |planner| {
        assert_eq!(planner.best_so_far(), None);
        bounds.push(planner.lower_bound());
    });
    bounds.push(planner.lower_bound());
    assert!(bounds.is_sorted() && bounds[0] < 23.0 && bounds.ends_with(&[23.0]), "{bounds:?}");
}

#[test]
fn anytime_mode_leaves_a_valid_plan_and_a_true_bound_at_a_limit() {
    let (goal, start) = porter(20);
    let query = goal.query(&start).limits(Limits { effort: 300_000, ..Limits::default() });
    assert_eq!(sliced(query, u64::MAX, |_| {}).best_so_far(), None);

    let mut costs = Vec::new();
    let mut planner = sliced(query.anytime(), 500, |planner| {
        costs.extend(planner.best_so_far().map(goap_core::Plan::cost));
    });
    assert!(costs.iter().rev().is_sorted() && costs.last() >= Some(&59.0), "{costs:?}");
    assert!((40.0..=59.0).contains(&planner.lower_bound()));
    let plan = planner.best_so_far().unwrap().clone();
    assert_eq!(query.check(plan.actions()), Ok(Verdict::Valid(plan)));
    assert_eq!(planner.resume(1, Host::new()), Ok(Some(&Answer::Limit(Limit::Effort(300_000)))));
}

#[test]
fn an_early_plan_heeds_the_veto() {
    let (goal, start) = porter(20);
    let is_left =
        |action: ActionRef<'_>| action.name().contains("crate3") && action.name().contains("left");
    let limits = Limits { effort: 400_000, ..Limits::default() };
    let mut planner = Planner::new();
    planner
        .plan(goal.query(&start).anytime().limits(limits).host(Host::new().veto(&is_left)))
        .unwrap();
    assert!(!planner.best_so_far().unwrap().steps().any(|step| is_left(step.action)));
}

#[test]
fn a_smooth_search_overruns_its_slices_by_little() {
    let (goal, start) = porter(30);
    let limits = Limits { effort: 1_500_000, ..Limits::default() };
    let (mut spent, mut longest) = (0, 0);
    sliced(goal.query(&start).limits(limits).smooth(), 100, |planner| {
        longest = longest.max(planner.effort() - std::mem::replace(&mut spent, planner.effort()));
    });
    assert!((100..4000).contains(&longest), "{longest}");
}

#[test]
fn tables_and_caches_fit_the_memory_limit() {
    let (goal, start) = porter(20);
    let memory = 2 << 20;
    for query in [goal.query(&start), goal.query(&start).anytime()] {
        let query = query.limits(Limits { effort: u64::MAX, memory });
        let held = allocation_counter::measure(|| {
            assert_eq!(query.plan(), Ok(Answer::Limit(Limit::Memory(memory))));
        });
        // A list reserves up to twice what it uses, and is counted again while it is moved.
        assert!((memory / 2..5 * memory / 2).contains(&(held.bytes_max as usize)), "{held:?}");
    }
}

/// A row of doors, with dead ends beside each.
fn corridor(doors: usize, dead_ends: usize) -> (Goal, State) {
    let door = |index: usize| format!("door{index}");
    let mut domain = Domain::builder().fact(door(0), true).fact("lost", 0);
    for index in 1..=doors {
        let open = Action::new(door(index)).requires(fact(door(index - 1)).and(fact("lost").is(0)));
        domain = domain.fact(door(index), false).action(open.sets(door(index), true));
    }
    let stray = |end| Action::new(format!("stray{end}")).sets("lost", end);
    compile(domain.actions((1..=dead_ends).map(stray)), fact(door(doors)))
}

#[test]
fn a_long_plan_that_is_found_straight_pays_for_no_tables() {
    let (goal, start) = corridor(3000, 0);
    let planner = sliced(goal.query(&start), u64::MAX, |_| {});
    assert_eq!((planner.lower_bound(), planner.expanded()), (3000.0, 3000));
    // Tables would take four units for each action before anything else.
    assert!(planner.effort() < 3000 * (4 + 4), "{}", planner.effort());
}

#[test]
fn no_one_step_takes_time_in_the_square_of_a_long_plan() {
    let (goal, start) = corridor(3000, 8);
    let (mut spent, mut longest) = (0, 0);
    let planner = sliced(goal.query(&start), 1000, |planner| {
        longest = longest.max(planner.effort() - std::mem::replace(&mut spent, planner.effort()));
    });
    assert_eq!(planner.lower_bound(), 3000.0);
    assert!(longest < 50_000, "{longest}");
}
