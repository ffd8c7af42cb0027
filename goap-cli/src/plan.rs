//! `goap plan`

use std::{mem::ManuallyDrop, ops::Range, time::Instant};

use goap_core::{Planner, Query};
use serde::Serialize;

use crate::{
    change::Change,
    error::Error,
    files::Files,
    learned::LearnedArgs,
    limits::SearchLimits,
    output::{self, Exit, Pipe, printable},
    planning,
    report::{Layers, Outcome, Progress, Report, Solved},
    table::{Column, Table, counted, rounded},
    watch::Watch,
};

#[derive(clap::Args)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag of the command")]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// Print one JSON object, errors included
    #[arg(long)]
    json: bool,
    /// Also show which steps must come before which
    #[arg(long)]
    order: bool,
    /// Print the plan as the planning competition writes it, for `goap validate`
    #[arg(long, requires = "problem", conflicts_with_all = ["json", "order"])]
    ipc: bool,
    /// Find some plan quickly, then better ones; if stopped early, give the best so far
    #[arg(long)]
    anytime: bool,
    #[command(flatten)]
    learned: LearnedArgs,
    #[command(flatten)]
    limits: SearchLimits,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let started = Instant::now();
    // The process ends next, and freeing a large domain piece by piece would only delay that.
    let loaded = ManuallyDrop::new(args.files.load()?);
    let problem = loaded.problem();
    let limits = args.limits.suiting(&args.files).after(started.elapsed());
    let mut planner = ManuallyDrop::new(Planner::new());
    let mut watch = Watch::new(args.anytime && !args.json);
    let mut search = |query: Query<'_>| {
        let query = if args.anytime { query.anytime() } else { query };
        let mut report = planning::plan(problem, &mut planner, query, limits, Some(&mut watch))?;
        if args.order {
            planning::add_order(&mut report, &problem.start)?;
        }
        Ok(report)
    };
    let report = if let Some(learned) = args.learned.load(problem)? {
        let change = Change::find(problem, &learned, search)?;
        print(args, &change, &change.after, || change.to_string(), loaded.notes())?;
        change.after
    } else {
        let report = search(problem.goal.query(&problem.start))?;
        print(args, &report, &report, || describe(&report), loaded.notes())?;
        report
    };
    Ok(exit(&report))
}

pub fn exit(report: &Report<'_>) -> Exit {
    match report.outcome {
        Outcome::Solved(_) => Exit::Success,
        Outcome::NoPlan { .. } => Exit::NoPlan,
        Outcome::Limit { .. } => Exit::Limit,
    }
}

fn print(
    args: &Args,
    value: &impl Serialize,
    report: &Report<'_>,
    describe: impl FnOnce() -> String,
    notes: &[String],
) -> Result<Pipe, Error> {
    if args.ipc {
        output::text(competition_format(report, notes))
    } else {
        output::noted(args.json, value, describe, notes)
    }
}

/// A step a line. All else is in comments.
fn competition_format(report: &Report<'_>, notes: &[String]) -> String {
    let best = report.progress.as_ref().and_then(|progress| progress.best.as_ref());
    let (plan, remark) = match (&report.outcome, best) {
        (Outcome::Solved(plan), _) => (Some(plan), format!("cost = {}", plan.cost)),
        (_, Some(plan)) => (Some(plan), format!("cost = {} (not proved optimal)", plan.cost)),
        _ => (None, describe(report)),
    };
    let steps = plan.iter().flat_map(|plan| &plan.steps).map(|step| printable(step));
    let remarks = remark.lines().chain(notes.iter().map(String::as_str));
    let comments = remarks.map(|remark| format!("; {}", printable(remark)));
    steps.chain(comments).collect::<Vec<_>>().join("\n")
}

pub fn describe(report: &Report<'_>) -> String {
    match &report.outcome {
        Outcome::Solved(plan) if plan.steps.is_empty() => "The goal already holds.".into(),
        Outcome::Solved(plan) => format!(
            "{}\nCost {} in {}; {} expanded.{}",
            table(plan),
            rounded(plan.cost),
            counted(plan.steps.len() as u64, "step"),
            counted(report.expanded, "state"),
            waves(plan),
        ),
        Outcome::NoPlan { reason, .. } => {
            format!("No plan:\n  {}", printable(reason).replace("; ", "\n  "))
        }
        Outcome::Limit { reason, .. } => match &report.progress {
            Some(Progress { lower_bound, best: Some(plan) }) => format!(
                "{}\nCost {} in {}, NOT PROVED OPTIMAL: the cheapest plan costs at least {}.\n\
                 Stopped early: {reason}",
                table(plan),
                rounded(plan.cost),
                counted(plan.steps.len() as u64, "step"),
                rounded(*lower_bound),
            ),
            _ => format!("No answer: {reason}"),
        },
    }
}

fn waves(plan: &Solved<'_>) -> String {
    let Some(order) = &plan.order else { return String::new() };
    let lines = order.waves.iter().map(|wave| {
        let names: Vec<_> = wave.iter().map(|&step| printable(plan.steps[step])).collect();
        names.join(" | ")
    });
    format!(
        "\n\nThe steps of one line can run at once:\n  {}",
        lines.collect::<Vec<_>>().join("\n  ")
    )
}

/// One row for each run of the same action. A cost layer that adds nothing gets no column.
fn table(plan: &Solved<'_>) -> Table {
    let runs: Vec<Range<usize>> = (plan.steps.chunk_by(PartialEq::eq))
        .scan(0, |start, run| {
            *start += run.len();
            Some(*start - run.len()..*start)
        })
        .collect();
    let sums = |layer: fn(&Layers) -> f64| -> Vec<f64> {
        runs.iter().map(|run| plan.costs[run.clone()].iter().map(layer).sum()).collect()
    };

    let numbers = runs.iter().map(|run| match run.len() {
        1 => run.end.to_string(),
        _ => format!("{}-{}", run.start + 1, run.end),
    });
    let names = runs.iter().map(|run| match (printable(plan.steps[run.start]), run.len()) {
        (name, 1) => name,
        (name, times) => format!("{name} ×{times}"),
    });
    let mut columns = vec![Column::right("step", numbers), Column::left("action", names)];

    let mut layers =
        vec![("dynamic", sums(|cost| cost.dynamic)), ("learned", sums(|cost| cost.learned))];
    layers.retain(|(_, sums)| sums.iter().any(|&sum| sum != 0.0));
    if !layers.is_empty() {
        layers.insert(0, ("fixed", sums(|cost| cost.fixed)));
    }
    let totals = sums(|cost| cost.total);
    let running = totals.iter().scan(0.0, |sum, total| {
        *sum += total;
        Some(*sum)
    });
    let running = running.collect();
    layers.extend([("cost", totals), ("so far", running)]);
    columns.extend(layers.iter().map(|(heading, numbers)| Column::numbers(heading, numbers)));
    Table(columns)
}
