//! Switching actions off, vetoes, and searches in slices.

use std::cell::RefCell;

use goap_core::{ActionRef, Host, Multipliers, PlanError, Planner, Verdict, fact};

use crate::{house, mine};

#[test]
fn an_action_is_switched_off_for_one_query_only() {
    let domain = house().build().unwrap();
    let (goal, state) = (domain.goal(fact("inside")).unwrap(), domain.initial_state());
    let (mut planner, off) = (Planner::new(), [domain.action("enter").unwrap().id()]);
    assert_eq!(planner.plan(goal.query(&state).disabled(&off)).unwrap().cost(), Some(3.0));
    assert_eq!(planner.plan(goal.query(&state)).unwrap().cost(), Some(2.0));
}

#[test]
fn a_veto_is_asked_only_about_plans_that_would_be_the_answer() {
    let domain = house().build().unwrap();
    let (goal, state) = (domain.goal(fact("inside")).unwrap(), domain.initial_state());
    for (forbidden, cost, expected) in [
        (&[][..], Some(2.0), "unlock enter"),
        (&["unlock"], Some(3.0), "unlock climb"),
        (&["enter", "climb", "dig"], None, "unlock enter climb dig"),
    ] {
        let asked = RefCell::new(Vec::new());
        let veto = |action: ActionRef<'_>| {
            asked.borrow_mut().push(action.to_string());
            forbidden.contains(&action.name())
        };
        assert_eq!(goal.query(&state).host(Host::new().veto(&veto)).plan().unwrap().cost(), cost);
        assert_eq!(asked.borrow().join(" "), expected);
    }
}

#[test]
fn a_veto_is_asked_once_about_an_action_that_repeats() {
    let domain = mine().build().unwrap();
    let (goal, state) = (domain.goal(fact("gold").is(10)).unwrap(), domain.initial_state());
    let asked = RefCell::new(0);
    let veto = |_: ActionRef<'_>| asked.replace_with(|count| *count + 1) > 1;
    let query = goal.query(&state).host(Host::new().veto(&veto));
    let plan = query.plan().unwrap().plan().unwrap().clone();
    assert_eq!((plan.len(), *asked.borrow()), (5, 1));
    assert_eq!(query.check(plan.actions()), Ok(Verdict::Valid(plan)));
    assert_eq!(*asked.borrow(), 2);
}

#[test]
fn a_slice_keeps_to_its_budget_and_to_the_state_that_it_started_from() {
    let domain = mine().build().unwrap();
    let (goal, mut state) = (domain.goal(fact("gold").is(20)).unwrap(), domain.initial_state());
    let mut planner = Planner::new();
    assert_eq!(planner.resume(1, Host::new()), Err(PlanError::NotStarted));
    planner.start(goal.query(&state)).unwrap();
    state.set("gold", 18).unwrap();
    for (budget, total) in [(0, 0), (3, 3), (4, 7)] {
        assert_eq!(planner.resume(budget, Host::new()), Ok(None));
        assert_eq!(planner.expanded(), total);
    }
    assert_eq!(planner.resume(u64::MAX, Host::new()).unwrap().unwrap().cost(), Some(10.0));
    assert_eq!(planner.resume(0, Host::new()).unwrap().unwrap().cost(), Some(10.0));
}

#[test]
fn parts_of_different_domains_are_refused() {
    let (domain, other) = (mine().build().unwrap(), house().build().unwrap());
    let (goal, state) = (domain.goal(fact("gold").is(2)).unwrap(), domain.initial_state());
    let (learned, dig) = (Multipliers::new(&other), other.action("dig").unwrap().id());
    assert_eq!(goal.plan(&other.initial_state()), Err(PlanError::OtherDomain));
    assert_eq!(goal.query(&state).multipliers(&learned).plan(), Err(PlanError::OtherDomain));
    assert_eq!(goal.query(&state).disabled(&[dig]).plan(), Err(PlanError::OtherDomain));
    assert_eq!(goal.query(&state).check([dig]), Err(PlanError::OtherDomain));
}

#[test]
fn a_planner_forgets_the_prices_of_its_last_query() {
    let domain = house().build().unwrap();
    let (goal, start) = (domain.goal(fact("inside")).unwrap(), domain.initial_state());
    let unlock = domain.actions().next().unwrap().id();
    let mut learned = Multipliers::new(&domain);
    learned.set(unlock, 5.0).unwrap();
    let (plain, disabled) = (goal.query(&start), [unlock]);
    let veto = |action: ActionRef<'_>| action.id() == unlock;
    let mut planner = Planner::new();
    for other in [
        plain.multipliers(&learned),
        plain.disabled(&disabled),
        plain.host(Host::new().veto(&veto)),
    ] {
        let costs = [plain, other, plain, plain].map(|query| planner.plan(query).unwrap().cost());
        assert_eq!(costs, [2.0, 3.0, 2.0, 2.0].map(Some));
    }
}

#[test]
fn a_sliced_search_does_not_forget_its_veto() {
    let domain = house().build().unwrap();
    let (goal, state) = (domain.goal(fact("inside")).unwrap(), domain.initial_state());
    let mut planner = Planner::new();
    planner.start(goal.query(&state).host(Host::new().veto(&|_| true))).unwrap();
    assert_eq!(planner.resume(100, Host::new()), Err(PlanError::MissingVeto));
}
