//! `goap bench`

use std::{
    fmt,
    path::PathBuf,
    time::{Duration, Instant},
};

use goap_agent::Playbook;
use goap_core::{Answer, Limits, PlanError, Planner, State};
use goap_enrich::Enrichment;
use goap_formats::{Draft, Problem, load_states};
use serde::Serialize;

use crate::{
    error::Error,
    files::{Files, Loaded},
    learned::{Learned, LearnedArgs},
    limits::SizeLimits,
    output::{self, Exit},
    table::rounded,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// Start states, one JSON object of facts a line [default: the problem's own]
    #[arg(long, value_name = "STATES.jsonl")]
    states: Option<PathBuf>,
    /// Print one JSON object, errors included
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    learned: LearnedArgs,
    #[command(flatten)]
    limits: SizeLimits,
}

#[derive(Default, Serialize)]
struct Figures {
    plans: usize,
    solved: usize,
    no_plan: usize,
    limit: usize,
    total_cost: f64,
    expanded: u64,
    setup_ns: u128,
    mean_ns: f64,
}

/// The figures under learned costs, and those under the declared ones.
#[derive(Serialize)]
struct Comparison {
    #[serde(flatten)]
    after: Figures,
    before: Figures,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let (loaded, setup_ns) = if let Some(task) = args.files.pddl()? {
        let started = Instant::now();
        (Loaded::Pddl(task.compile()?), started.elapsed().as_nanos())
    } else {
        let (draft, started) = (Draft::load(&args.files.file)?, Instant::now());
        (Loaded::Native(draft.build()?.into()), started.elapsed().as_nanos())
    };
    let problem = loaded.problem();

    let (native, sensed);
    let states: Vec<_> = match (&args.states, loaded.pddl()) {
        (None, _) => vec![(problem, &problem.start)],
        (Some(path), None) => {
            native = load_states(path, &problem.start)?;
            native.iter().map(|state| (problem, state)).collect()
        }
        (Some(path), Some(compiled)) => {
            sensed = compiled.load_states(path)?;
            sensed.iter().map(|(compiled, state)| (compiled.problem(), state)).collect()
        }
    };
    let limits = args.limits.suiting(&args.files).or(Limits::default());
    let learned = args.learned.load(problem)?;
    let before = Figures { setup_ns, ..measure(&states, limits, None)? };
    if learned.is_some() {
        let after = Figures { setup_ns, ..measure(&states, limits, learned.as_ref())? };
        let both = Comparison { after, before };
        output::noted(args.json, &both, || both.to_string(), loaded.notes())?;
    } else {
        output::noted(args.json, &before, || before.to_string(), loaded.notes())?;
    }
    Ok(Exit::Success)
}

fn measure(
    states: &[(&Problem, &State)],
    limits: Limits,
    learned: Option<&Learned>,
) -> Result<Figures, PlanError> {
    let mut figures = Figures { plans: states.len(), ..Figures::default() };
    let started = Instant::now();
    let mut planner = Planner::new();
    let mut enrichment = None;
    for &(problem, state) in states {
        let mut query = problem.goal.query(state).limits(limits);
        if let Some(Learned { learner, context, at }) = learned {
            enrichment.take_if(|(domain, _)| *domain != &problem.domain);
            let new = || (&problem.domain, Enrichment::new(&problem.domain));
            let (_, enrichment) = enrichment.get_or_insert_with(new);
            query = query.multipliers(learner.enrich_with(
                enrichment,
                context,
                *at,
                Playbook::describe_attempt,
            ));
        }
        let mut answer = planner.plan(query.disabled(&problem.exclusions()[0]))?;
        for excluded in &problem.exclusions()[1..] {
            if matches!(answer, Answer::Impossible(_)) {
                answer = planner.plan(query.disabled(excluded))?;
            }
        }
        match answer {
            Answer::Solved(plan) => {
                figures.solved += 1;
                figures.total_cost += plan.cost();
            }
            Answer::AlreadyMet => figures.solved += 1,
            Answer::Impossible(_) => figures.no_plan += 1,
            Answer::Limit(_) => figures.limit += 1,
        }
        figures.expanded += planner.expanded();
    }
    figures.mean_ns = started.elapsed().as_nanos() as f64 / states.len() as f64;
    Ok(figures)
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Before learning:\n{}\n\nAfter learning:\n{}", self.before, self.after)
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { plans, solved, no_plan, limit, expanded, .. } = self;
        writeln!(
            f,
            "plans       {plans} ({solved} solved, {no_plan} impossible, {limit} at a limit)"
        )?;
        writeln!(f, "total cost  {}", rounded(self.total_cost))?;
        writeln!(f, "expanded    {expanded}")?;
        writeln!(f, "set-up      {:.1?}", Duration::from_nanos_u128(self.setup_ns))?;
        write!(f, "each plan   {:.1?}", Duration::from_nanos(self.mean_ns as u64))
    }
}
