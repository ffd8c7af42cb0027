use std::{
    collections::HashMap,
    sync::{Arc, Condvar, Mutex},
    time::Duration,
};

use goap_agent::Memory;
use goap_tasks::{Constraints, Failure, PlanNode, Runner, Task, Worker};
use serde_json::json;

use crate::{Attempts, assert_mentions, run, step};

#[test]
fn parallel_children_are_all_under_way_together_and_keep_their_outputs() {
    let arrivals = Arc::new((Mutex::new(0), Condvar::new()));
    let meet = Worker::new("meet", move |job| {
        let arrivals = Arc::clone(&arrivals);
        blocking::unblock(move || {
            let (count, changed) = &*arrivals;
            let mut count = count.lock().unwrap();
            *count += 1;
            changed.notify_all();
            let waited = changed.wait_timeout_while(count, Duration::from_secs(20), |n| *n < 8);
            assert!(!waited.unwrap().1.timed_out());
            Ok(job.step().id.clone().into())
        })
    });
    let tree = PlanNode::parallel("all", (0..8).map(|n| step("meet", &n.to_string())));
    let history = run(&Runner::new([meet]), &tree).unwrap();
    for id in (0..8).map(|n| n.to_string()) {
        assert_eq!(history.output(&id), Some(&json!(id)));
    }
}

#[test]
fn a_step_gets_the_outputs_of_all_that_come_before_it() {
    let list = Worker::new("list", |job| async move {
        let mut ids: Vec<_> = job.inputs().iter().map(|done| done.step.id.clone()).collect();
        ids.sort();
        Ok(ids.concat().into())
    });
    let branch = PlanNode::sequence("branch", [step("list", "b"), step("list", "c")]);
    let fork = PlanNode::parallel("fork", [branch, step("list", "d")]);
    let tree = PlanNode::sequence("root", [step("list", "a"), fork, step("list", "e")]);
    let history = run(&Runner::new([list]), &tree).unwrap();
    let seen: HashMap<_, _> =
        history.finished.iter().map(|it| (&*it.step.id, it.output.as_str().unwrap())).collect();
    assert_eq!([seen["a"], seen["b"], seen["d"], seen["e"]], ["", "a", "a", "abcd"]);
    assert!(seen["c"].starts_with("ab"));
}

#[test]
fn a_sibling_that_is_under_way_finishes_after_a_failure() {
    let attempts = Attempts::default();
    let fork = PlanNode::parallel("fork", [step("bad", "a"), step("good", "b")]);
    let tree = PlanNode::sequence("root", [fork, step("good", "c")]);
    let history = run(&attempts.runner(), &tree).unwrap_err().history;
    assert_eq!((history.output("b"), history.output("c")), (Some(&json!("B")), None));
}

#[test]
fn the_executor_can_be_replaced() {
    let runner = Attempts::default().runner().executor(|job| async move {
        Ok::<_, Failure>(job.delegate().await.unwrap_or_else(|failure| failure.message.into()))
    });
    assert_eq!(run(&runner, &step("bad", "a")).unwrap().output("a"), Some(&json!("bad broke 1")));
}

#[test]
fn trees_are_json_and_a_misspelt_key_is_an_error() {
    let tree = PlanNode::parallel("all", [step("good", "a").with_tools(["web"])]);
    let step = json!({"id": "a", "description": "a", "assignee": "good", "tools": ["web"]});
    let json = json!({"id": "all", "description": "", "execution": "parallel", "children": [step]});
    assert_eq!(json!(tree), json);
    assert_eq!(serde_json::from_value::<PlanNode>(json).unwrap(), tree);
    let misspelt = serde_json::from_value::<PlanNode>(json!({"id": "a", "childs": []}));
    assert_mentions(&misspelt.unwrap_err(), "childs");
}

#[test]
fn wide_and_deep_trees_run() {
    let runner = Runner::new([Worker::new("idle", |_| async { Ok(json!(null)) })])
        .constraints(Constraints::default().max_depth(300));
    let wide = PlanNode::parallel("wide", (0..10_000).map(|n| step("idle", &n.to_string())));
    let tree = (0..200).fold(wide, |tree, n| PlanNode::sequence(format!("level {n}"), [tree]));
    assert_eq!(run(&runner, &tree).unwrap().finished.len(), 10_000);
}

#[test]
fn a_run_can_move_to_another_thread() {
    let running = async {
        let (runner, task) = (Attempts::default().runner(), Task::new("test"));
        runner.run(&task, &step("good", "a"), &mut Memory::default()).await
    };
    assert!(std::thread::spawn(|| pollster::block_on(running)).join().unwrap().is_ok());
}
