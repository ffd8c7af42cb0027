use std::sync::Mutex;

use goap_agent::{Decision, FailureClass, Memory, Reason};
use goap_tasks::{Failure, NoTree, PlanNode, Request, Runner, Setback, Task, Worker};

use crate::{Attempts, assert_mentions, in_turn, run, run_task, step};

#[test]
fn three_revisions_are_four_plans_and_each_hears_of_every_failure() {
    let heard = Mutex::new(Vec::new());
    let planner = |request: &Request<'_>| {
        heard.lock().unwrap().push(request.history.setbacks.len());
        Ok(step("bad", &format!("try {}", request.history.revisions)))
    };
    let gave_up = run(&Attempts::default().runner().max_retries(0), &planner).unwrap_err();
    assert_eq!(*heard.lock().unwrap(), [0, 1, 2, 3]);
    assert_eq!((gave_up.reason, gave_up.history.plans.len()), (Reason::TooManyRevisions, 4));
    assert_mentions(&gave_up, "bad broke 4");
}

#[test]
fn finished_steps_do_not_run_again_even_if_they_are_renumbered() {
    let attempts = Attempts::default();
    let first = [step("good", "a"), step("good", "b"), step("bad", "c")];
    let second = [step("good", "a"), PlanNode::step("new", "good", "b"), step("good", "c")];
    let planner = in_turn([PlanNode::sequence("1", first), PlanNode::sequence("2", second)]);
    let history = run(&attempts.runner(), &planner).unwrap();
    assert_eq!(attempts.take(), ["good:a", "good:b", "bad:c", "good:c"]);
    assert_eq!(history.decisions, [(Decision::Refine, Reason::FullReplan)]);
}

#[test]
fn a_step_that_is_still_owed_is_not_mistaken_for_its_finished_twin() {
    let attempts = Attempts::default();
    let poll = |id| PlanNode::step(id, "good", "poll");
    let first = PlanNode::sequence("plan", [poll("1"), step("bad", "x"), poll("2")]);
    run(&attempts.runner(), &in_turn([first, poll("2")])).unwrap();
    assert_eq!(attempts.take(), ["good:poll", "bad:x", "good:poll"]);
}

#[test]
fn a_finished_steps_id_cannot_go_to_other_work() {
    let first = PlanNode::sequence("plan", [step("good", "a"), step("bad", "b")]);
    let planner = in_turn([first, PlanNode::step("a", "good", "b"), step("good", "b")]);
    let history = run(&Attempts::default().runner(), &planner).unwrap();
    assert_mentions(&history.setbacks[1], "the id \"a\" belongs to the finished step");
    assert_eq!(history.finished.len(), 2);
}

#[test]
fn a_failure_that_has_always_cleared_is_retried_without_a_revision() {
    let (mut memory, task, mut revisions) = (Memory::default(), Task::new("test"), Vec::new());
    for _ in 0..8 {
        let runner = Runner::new([Attempts::default().worker("cold", 1)]);
        let history = pollster::block_on(runner.run(&task, &step("cold", "a"), &mut memory));
        revisions.push(history.unwrap().revisions);
    }
    assert_eq!((revisions[0], revisions[7]), (1, 0), "{revisions:?}");
}

#[test]
fn a_dear_revision_loses_to_a_retry() {
    let runner = Runner::new([Attempts::default().worker("cold", 1)]).revision_cost(50);
    let history = run(&runner, &step("cold", "a")).unwrap();
    assert_eq!(history.decisions, [(Decision::Persist, Reason::RetryIsCheapest)]);
}

#[test]
fn what_cannot_be_done_is_not_tried_again() {
    let never = |_| async { Err(Failure::new("no such file").of_class(FailureClass::Infeasible)) };
    let gave_up = run(&Runner::new([Worker::new("read", never)]), &step("read", "a")).unwrap_err();
    assert_eq!((gave_up.reason, gave_up.history.setbacks.len()), (Reason::NotWorthIt, 1));
}

#[test]
fn a_revision_that_costs_more_than_the_task_is_worth_does_not_run() {
    let attempts = Attempts::default();
    let long = PlanNode::sequence("long", ["b", "c", "d"].map(|id| step("good", id)));
    let (task, planner) = (Task::new("test").value(2), in_turn([step("bad", "a"), long]));
    let gave_up = run_task(&attempts.runner(), &task, &planner).unwrap_err();
    assert_eq!(gave_up.reason, Reason::NotWorthIt);
    assert!(matches!(gave_up.last, Setback::Failed { .. }));
    assert_eq!(attempts.take(), ["bad:a"]);
}

#[test]
fn plans_and_evidence_carry_over_between_tasks_that_mean_the_same() {
    let (runner, mut memory) = (Attempts::default().runner().max_revisions(0), Memory::default());
    let tree = step("good", "a");
    let (task, other) =
        (Task::new("sum it up").meaning([1.0, 0.0]), Task::new("x").meaning([0.0, 1.0]));
    // One role, which fails at the first kind of task and not at the other.
    let swapped = Runner::new([Attempts::default().worker("bad", 0)]);
    for turn in 0..32_u32 {
        // An uneven order, so that the last outcome says little about the next.
        let (runner, task) =
            if turn.count_ones() % 2 == 0 { (&runner, &task) } else { (&swapped, &other) };
        _ = pollster::block_on(runner.run(task, &step("bad", "a"), &mut memory));
    }
    pollster::block_on(runner.run(&task, &tree, &mut memory)).unwrap();

    let mut told = |meaning: [f32; 2]| {
        let told = Mutex::new(None);
        let spy = |request: &Request<'_>| {
            *told.lock().unwrap() =
                Some((request.recalled.cloned(), request.prospects[0].success_rate));
            Err(NoTree::Unable("only looking".into()))
        };
        let task = Task::new("summarise").meaning(meaning);
        pollster::block_on(runner.run(&task, &spy, &mut memory)).unwrap_err();
        told.into_inner().unwrap().unwrap()
    };
    let (near, between, far) = (told([0.95, 0.3]), told([0.7, 0.7]), told([0.3, 0.95]));
    assert_eq!((near.0, between.0), (Some(tree), None));
    assert!(near.1 < 0.3 && far.1 > 0.7, "{} and {}", near.1, far.1);
}
