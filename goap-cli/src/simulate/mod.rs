//! `goap simulate`

mod details;
mod overview;

use goap_sim::{Results, Scenario, Simulation};
use indicatif::{ProgressBar, ProgressStyle};

use self::{details::Details, overview::Overview};
use crate::{
    error::Error,
    files::Files,
    output::{self, Exit, printable},
    page::{self, Page},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// The seed of every draw
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Independent runs, each from an empty memory [default: the file's, or 10]
    #[arg(long, value_name = "COUNT")]
    runs: Option<u32>,
    /// Episodes in each run [default: the file's, or 200]
    #[arg(long, value_name = "COUNT")]
    episodes: Option<u32>,
    /// Show every agent and every figure, with intervals and tests
    #[arg(long)]
    details: bool,
    /// Also write a page with charts, plans and one episode explained
    #[arg(long, value_name = "OUT.html")]
    report: Option<Page>,
    /// Print one JSON object, errors included
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let results = simulate(args)?;
    if let Some(out) = &args.report {
        out.write(&goap_report::simulation_page(&page::title(&args.files.file), &results))?;
    }
    if args.json {
        output::json(&results)?;
    } else {
        let details = if args.details { Details(&results).to_string() } else { String::new() };
        output::text(printable(format!("{}{details}", Overview(&results)).trim_end()))?;
        args.report.iter().try_for_each(Page::announce)?;
    }
    Ok(Exit::Success)
}

fn simulate(args: &Args) -> Result<Results, Error> {
    let loaded = args.files.load()?;
    let problem = loaded.problem();
    let written = problem.sections.simulation.clone();
    let (runs, episodes) = (args.runs.or(written.runs), args.episodes.or(written.episodes));
    let scenario = Scenario { runs, episodes, ..written };
    let (playbook, learner) = (problem.playbook().build()?, problem.memory()?.learner);
    let simulation = Simulation::new(&playbook, learner, &scenario, args.seed)?;

    // It draws only on a terminal.
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} episodes, {eta}");
    let bar = ProgressBar::new(simulation.total_episodes())
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let results = simulation.run(|| bar.inc(1));
    bar.finish_and_clear();
    Ok(results?)
}
