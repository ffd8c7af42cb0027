use goap_agent::{Memory, Reason};
use goap_core::{Action, Domain, fact};
use goap_tasks::{Execution, Goap, NoTree, PlanNode, Request, Runner, Setback, Task, TreePlanner};

use crate::{Attempts, assert_mentions, in_turn, run, run_task, step};

/// Two logs and a flint make a fire.
pub fn campfire() -> Task {
    let ready = fact("wood").at_least(2).and(fact("flint"));
    let domain = Domain::builder()
        .fact("wood", 0)
        .fact("flint", false)
        .fact("fire", false)
        .action(Action::new("chop").adds("wood", 1))
        .action(Action::new("find").sets("flint", true))
        .action(Action::new("strike").requires(ready.clone()).sets("fire", true))
        .action(Action::new("douse_in_fuel").cost(0.5).risk(0.9).requires(ready).sets("fire", true))
        .build()
        .unwrap();
    Task::new("Light a fire").goal(&domain.goal(fact("fire")).unwrap(), domain.initial_state())
}

pub fn camper(attempts: &Attempts) -> Runner {
    Runner::new([attempts.worker("camper", 0).performs(["chop", "find", "strike"])])
}

fn acts<const N: usize>(id: &str, actions: [&str; N]) -> PlanNode {
    let steps = actions.into_iter().enumerate();
    let step =
        |(n, action)| PlanNode::step(format!("{id}{n}"), "camper", action).with_action(action);
    PlanNode::sequence(id, steps.map(step))
}

#[test]
fn goap_runs_independent_steps_at_once() {
    let history = run_task(&camper(&Attempts::default()), &campfire(), &Goap::default()).unwrap();
    let [gather, strike] = &history.plans[0].children[..] else { panic!("{history:?}") };
    assert_eq!((gather.execution, gather.children.len()), (Execution::Parallel, 3));
    assert_eq!(strike.action.as_deref(), Some("strike"));
}

#[test]
fn goap_goes_on_from_what_is_done_and_learns_who_fails() {
    let (attempts, mut memory, task) = (Attempts::default(), Memory::default(), campfire());
    let runner = Runner::new([
        attempts.worker("camper", 0).performs(["chop", "find"]),
        attempts.worker("clumsy", usize::MAX).performs(["strike"]),
        attempts.worker("deft", 0).performs(["strike"]),
    ]);
    let mut failures = Vec::new();
    for _ in 0..20 {
        let history = pollster::block_on(runner.run(&task, &Goap::default(), &mut memory)).unwrap();
        assert_eq!(attempts.take().iter().filter(|it| it.starts_with("camper")).count(), 3);
        failures.push(history.setbacks.len());
    }
    assert_eq!(failures[0], 1);
    assert!(failures[10..].iter().sum::<usize>() <= 2, "{failures:?}");
}

#[test]
fn a_risky_action_needs_approval_and_a_refusal_is_planned_round() {
    let attempts = Attempts::default();
    let all = ["chop", "find", "strike", "douse_in_fuel"];
    let runner = Runner::new([attempts.worker("camper", 0).performs(all)]);
    let history = run_task(&runner, &campfire(), &Goap::default()).unwrap();
    assert!(matches!(history.setbacks[..], [Setback::Refused(_)]));
    assert_eq!(attempts.take()[3..], ["camper:strike"]);
}

#[test]
fn a_proposal_is_replayed_before_it_runs() {
    let sound = acts("s", ["chop", "chop", "find", "strike"]);
    for (tree, violation) in [
        (acts("a", ["chop", "find", "strike"]), "step 3, `strike`, needs wood >= 2"),
        (acts("a", ["chop"]), "the goal still needs fire"),
        (acts("a", ["chopp"]), "chopp"),
        (acts("a", ["douse_in_fuel"]), "\"camper\" does not perform `douse_in_fuel`"),
        (step("camper", "a"), "names no action"),
        (PlanNode { execution: Execution::Parallel, ..sound.clone() }, "cannot run in parallel"),
    ] {
        let attempts = Attempts::default();
        let planner = in_turn([tree, sound.clone()]);
        let history = run_task(&camper(&attempts), &campfire(), &planner).unwrap();
        assert_mentions(&history.setbacks[0], violation);
        assert_eq!(attempts.take().len(), 4);
    }
}

#[test]
fn a_finished_action_is_repeated_only_where_it_does_something() {
    let attempts = Attempts::default();
    let camper = attempts.worker("camper", 0).performs(["chop", "find", "strike"]);
    let runner = Runner::new([camper, attempts.worker("bad", usize::MAX).performs(["chop"])]);
    let mut first = acts("a", ["find", "chop", "chop", "strike"]);
    first.children[2].assignee = Some("bad".into());
    let planner = in_turn([first, acts("b", ["find", "chop", "strike"])]);
    run_task(&runner, &campfire(), &planner).unwrap();
    assert_eq!(attempts.take()[2..], ["bad:chop", "camper:chop", "camper:strike"]);
}

#[test]
fn the_fallback_is_asked_only_when_goap_cannot_plan() {
    let runner = camper(&Attempts::default());
    let unasked = |_: &Request<'_>| -> Result<PlanNode, NoTree> { panic!("GOAP has a plan") };
    run_task(&runner, &campfire(), &Goap::default().or(unasked)).unwrap();
    let history = run(&runner, &Goap::default().or(step("camper", "sing"))).unwrap();
    assert!(history.output("sing").is_some());

    let gave_up = run_task(&Runner::new([]), &campfire(), &Goap::default()).unwrap_err();
    assert_eq!(gave_up.reason, Reason::NoPlan);
    assert_mentions(&gave_up, "fire");
}
