use std::future::ready;

use goap_agent::Memory;
use goap_tasks::{Constraints, PlanNode, Runner, Setback, Task, Worker};

use crate::{Attempts, assert_mentions, in_turn, run, step};

#[test]
fn an_invalid_plan_never_runs_and_is_revised() {
    let constraints = Constraints::default().roles(["good"]).tools(["web"]).max_depth(2);
    let constraints = constraints.max_steps(3).validate(|tree| {
        if tree.steps().any(|step| step.id == "taboo") { Err("not that".into()) } else { Ok(()) }
    });
    let after_one = |node| PlanNode::sequence("root", [step("good", "first"), node]);
    let many = ["a", "b", "c", "d"].map(|id| step("good", id));
    for (tree, objection) in [
        (after_one(step("bad", "a")), "the role \"bad\" is not among the allowed ones, [\"good\"]"),
        (after_one(step("ghost", "a")), "the role \"ghost\""),
        (after_one(step("good", "a").with_tools(["shell"])), "the tool \"shell\""),
        (after_one(PlanNode::sequence("g", [step("good", "a")])), "limit of 2 levels"),
        (after_one(step("good", "first")), "two nodes have the id \"first\""),
        (after_one(step("good", "")), "has no id"),
        (after_one(PlanNode::parallel("g", [])), "neither an assignee nor children"),
        (after_one(step("good", "taboo")), "not that"),
        (PlanNode::parallel("root", many), "4 steps in all, and the limit is 3"),
        (PlanNode::sequence("root", []), "no steps"),
    ] {
        let attempts = Attempts::default();
        let runner = attempts.runner().constraints(constraints.clone());
        let history = run(&runner, &in_turn([tree, step("good", "fine")])).unwrap();
        assert_mentions(&history.setbacks[0], objection);
        assert_eq!(attempts.take(), ["good:fine"]);
    }
}

#[test]
fn the_step_limit_spans_revisions() {
    let runner = Attempts::default().runner().constraints(Constraints::default().max_steps(2));
    let first = PlanNode::sequence("1", [step("good", "a"), step("bad", "b")]);
    let second = PlanNode::sequence("2", [step("good", "c"), step("good", "d")]);
    let history = run(&runner, &in_turn([first, second, step("good", "c")])).unwrap();
    assert_mentions(&history.setbacks[1], "3 steps in all");
}

#[test]
fn a_tool_is_checked_when_it_is_used() {
    let worker = Worker::new("coder", |job| async move {
        job.check_tool("editor")?;
        job.check_tool("shell")?;
        Ok(true.into())
    });
    let runner = Runner::new([worker]).constraints(Constraints::default().tools(["editor"]));
    assert_mentions(&run(&runner, &step("coder", "a")).unwrap_err(), "the tool \"shell\"");
}

#[test]
fn a_step_runs_only_once_it_is_approved_and_a_refusal_teaches_nothing() {
    let attempts = Attempts::default();
    let unattended = attempts.runner().constraints(Constraints::default().needs_approval(|_| true));
    let mut memory = Memory::default();
    let (task, tree) = (Task::new("test"), step("good", "deploy"));
    let gave_up = pollster::block_on(unattended.run(&task, &tree, &mut memory)).unwrap_err();
    assert!(matches!(gave_up.history.setbacks[0], Setback::Refused(_)));
    assert_mentions(&gave_up, "already been refused");
    assert!(attempts.take().is_empty() && memory.learner.cases().is_empty());

    let attended = unattended.approver(|job| ready(job.step().id == "preview"));
    run(&attended, &in_turn([tree, step("good", "preview")])).unwrap();
    assert_eq!(attempts.take(), ["good:preview"]);
}
