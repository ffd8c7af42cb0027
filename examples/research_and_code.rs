//! A team researches a fix, writes it and tests it. The quick coder is cheap and flaky, and the
//! planner learns to go round it.
//!
//! ```text
//! cargo run --features llm --example research_and_code
//! cargo run --features llm --example research_and_code -- --endpoint URL --model NAME
//! ```
//!
//! With `--endpoint`, a model then plans too. Add `--embeddings URL --embedding-model NAME` to
//! have plans carry over between tasks that mean the same.

use std::{
    error::Error,
    future::ready,
    sync::atomic::{AtomicU32, Ordering},
};

use goap_kit::{
    prelude::*,
    tasks::{
        Constraints, Failure, Goap, History, Job, PlanNode, Request, Runner, Task, TreePlanner,
        Worker,
        llm::{Model, Options},
    },
};

type Fallible<T> = Result<T, Box<dyn Error>>;

fn workflow(words: &str) -> Fallible<Task> {
    let informed = || Condition::from(fact("docs_read")).and(fact("code_read"));
    let domain = Domain::builder()
        .fact("docs_read", false)
        .fact("code_read", false)
        .fact("patched", false)
        .fact("tested", false)
        .action(Action::new("read_docs").sets("docs_read", true))
        .action(Action::new("read_code").sets("code_read", true))
        .action(Action::new("quick_patch").cost(2).requires(informed()).sets("patched", true))
        .action(Action::new("careful_patch").cost(3).requires(informed()).sets("patched", true))
        .action(Action::new("run_tests").requires(fact("patched")).sets("tested", true))
        .build()?;
    Ok(Task::new(words).goal(&domain.goal(fact("tested"))?, domain.initial_state()))
}

/// Stand-ins for workers that would call tools.
fn team() -> Runner {
    let works = |job: Job| ready(Ok(format!("done, from {} inputs", job.inputs().len()).into()));
    let attempts = AtomicU32::new(0);
    let flaky = move |job| match attempts.fetch_add(1, Ordering::Relaxed) % 5 {
        4 => works(job),
        _ => ready(Err(Failure::new("the patch does not compile"))),
    };
    Runner::new([
        Worker::new("researcher", works).about("reads").performs(["read_docs", "read_code"]),
        Worker::new("quick_coder", flaky).about("writes code").performs(["quick_patch"]),
        Worker::new("careful_coder", works).about("writes code").performs(["careful_patch"]),
        Worker::new("tester", works).about("runs tests").performs(["run_tests"]),
    ])
    .constraints(Constraints::default().max_steps(6).max_depth(3))
}

fn show(history: &History) {
    for setback in &history.setbacks {
        println!("  caught: {setback}");
    }
    let ran: Vec<_> = history.finished.iter().map(|done| done.step.role()).collect();
    println!("  ran: [{}]", ran.join(", "));
}

async fn learn(team: &Runner, memory: &mut Memory) -> Fallible<()> {
    let (task, mut failures) = (workflow("Fix the crash in the parser")?, Vec::new());
    for run in 1..=20 {
        let history = team.run(&task, &Goap::default(), memory).await?;
        if run == 1 || run == 20 {
            println!("Run {run}");
            show(&history);
        }
        failures.push(history.setbacks.len());
    }
    println!("Failures in each run: {failures:?}");
    if failures[0] == 0 || failures[10..].iter().sum::<usize>() > 2 {
        return Err("the flaky coder was not routed around".into());
    }
    Ok(())
}

/// A weak model may give no valid plan. That is an outcome; a server that fails is an error.
async fn attempt(
    team: &Runner,
    task: &Task,
    planner: &impl TreePlanner,
    memory: &mut Memory,
) -> Fallible<()> {
    match team.run(task, planner, memory).await {
        Ok(history) => show(&history),
        Err(gave_up) if gave_up.reason == goap_kit::agent::Reason::NoPlan => Err(gave_up)?,
        Err(gave_up) => {
            show(&gave_up.history);
            println!("  gave up: {}", gave_up.reason);
        }
    }
    Ok(())
}

async fn plan_by_model(team: &Runner, model: Model, memory: &mut Memory) -> Fallible<()> {
    println!("\nThe model plans, and each tree is replayed before it runs");
    attempt(team, &workflow("Fix the crash in the lexer")?, &model, memory).await?;
    println!("\nA task in words alone, which GOAP leaves to the model");
    let task = Task::new("Find out why the build is slow, then speed it up");
    attempt(team, &task, &Goap::default().or(model.clone()), memory).await?;
    println!("\n{:?}", model.usage());
    Ok(())
}

async fn recall(team: &Runner, embedder: Model, memory: &mut Memory) -> Fallible<()> {
    println!("\nPlans carry over between tasks that mean the same");
    for words in ["Read the parser's manual", "Read the manual of the parser", "Order more paper"] {
        let task = Task::new(words).meaning(embedder.embed(words).await?);
        let planner = |request: &Request<'_>| {
            let found = request.recalled.map(|tree| &tree.description);
            println!("  {words}: recalls {}", found.map_or("nothing", |it| it));
            Ok(PlanNode::step("only", "researcher", words))
        };
        team.run(&task, &planner, memory).await?;
    }
    Ok(())
}

/// The model that two options name, if the first is given.
fn model(url: &str, name: &str) -> Fallible<Option<Model>> {
    let option = |name| std::env::args().skip_while(|arg| arg != name).nth(1);
    let Some(endpoint) = option(url) else { return Ok(None) };
    let name = option(name).ok_or_else(|| format!("{url} needs {name}"))?;
    Ok(Some(Model::new(&endpoint, name, Options { max_tokens: 600, ..Options::default() })?))
}

fn main() -> Fallible<()> {
    pollster::block_on(async {
        let (team, mut memory) = (team(), Memory::default());
        learn(&team, &mut memory).await?;
        if let Some(model) = model("--endpoint", "--model")? {
            plan_by_model(&team, model, &mut memory).await?;
        }
        if let Some(embedder) = model("--embeddings", "--embedding-model")? {
            recall(&team, embedder, &mut memory).await?;
        }
        Ok(())
    })
}
