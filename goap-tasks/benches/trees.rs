//! What the runtime adds to a tree of each size, and whether parallel steps overlap.

use std::{
    thread,
    time::{Duration, Instant},
};

use goap_agent::Memory;
use goap_tasks::{GaveUp, PlanNode, Runner, Task, Worker};
use serde_json::Value;

const WAIT: Duration = Duration::from_millis(100);

/// The least of five times, each with an empty memory.
fn time(runner: &Runner, tree: &PlanNode) -> Result<f64, GaveUp> {
    (0..5).try_fold(f64::INFINITY, |least, _| {
        let (task, mut memory, started) = (Task::new("bench"), Memory::default(), Instant::now());
        pollster::block_on(runner.run(&task, tree, &mut memory))?;
        Ok(least.min(started.elapsed().as_secs_f64()))
    })
}

/// A tree of this many nodes, with up to `width` children a group. Levels take turns to be parallel.
fn tree(id: &str, role: &str, nodes: usize, width: usize, parallel: bool) -> PlanNode {
    let count = width.min(nodes - 1);
    let children = (0..count).map(|child| {
        let share = (nodes - 1 + child) / count;
        tree(&format!("{id}.{child}"), role, share, width, !parallel)
    });
    match (count, parallel) {
        (0, _) => PlanNode::step(id, role, id),
        (_, true) => PlanNode::parallel(id, children),
        (_, false) => PlanNode::sequence(id, children),
    }
}

fn main() -> Result<(), GaveUp> {
    let runner = Runner::new([
        Worker::new("idle", |_| async { Ok(Value::Null) }),
        Worker::new("wait", |_| async {
            blocking::unblock(|| thread::sleep(WAIT)).await;
            Ok(Value::Null)
        }),
    ]);
    println!("µs a node | 100 nodes |   1,000 |  10,000 | 10,000 ÷ 100");
    let shapes =
        [("sequence", usize::MAX, false), ("parallel", usize::MAX, true), ("nested", 10, true)];
    for (shape, width, parallel) in shapes {
        let each = |nodes| {
            time(&runner, &tree("n", "idle", nodes, width, parallel))
                .map(|seconds| seconds * 1e6 / nodes as f64)
        };
        let (small, medium, large) = (each(100)?, each(1000)?, each(10_000)?);
        println!("{shape:9} | {small:9.1} | {medium:7.1} | {large:7.1} | {:12.2}", large / small);
    }
    let one = time(&runner, &tree("n", "wait", 1, 8, true))?;
    let eight = time(&runner, &tree("n", "wait", 9, 8, true))?;
    println!("\nOne wait: {:.1} ms. Eight at once: {:.2}× that.", one * 1e3, eight / one);
    Ok(())
}
