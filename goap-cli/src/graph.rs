//! `goap graph`

use std::{fs, path::PathBuf};

use goap_core::Planner;
use goap_report::Graph;

use crate::{
    error::{Error, in_file},
    files::Files,
    limits::SearchLimits,
    output::{self, Exit},
    plan, planning,
    report::Outcome,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// Draw the cheapest plan's partial order, in place of the domain
    #[arg(long)]
    plan: bool,
    /// The file to write: a .svg, .dot or .mmd [default: standard output]
    #[arg(long, short, value_name = "PATH")]
    out: Option<PathBuf>,
    /// The format of standard output
    #[arg(long, default_value = "svg", conflicts_with = "out")]
    format: Format,
    #[command(flatten)]
    limits: SearchLimits,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Svg,
    Dot,
    Mermaid,
}

impl Args {
    /// Only a picture's name will do, so that a slip cannot overwrite a problem.
    fn format(&self) -> Result<Format, Error> {
        let Some(out) = &self.out else { return Ok(self.format) };
        match out.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Ok(Format::Svg),
            Some("dot" | "gv") => Ok(Format::Dot),
            Some("mmd" | "mermaid") => Ok(Format::Mermaid),
            _ => Err(Error::Usage("the name for --out must end in .svg, .dot or .mmd".into())),
        }
    }
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let (format, loaded) = (args.format()?, args.files.load()?);
    let (problem, limits) = (loaded.problem(), args.limits.suiting(&args.files));
    let graph = if args.plan {
        let query = problem.goal.query(&problem.start);
        let report = planning::plan(problem, &mut Planner::new(), query, limits, None)?;
        let Outcome::Solved(plan) = &report.outcome else {
            output::aside(&plan::describe(&report));
            return Ok(plan::exit(&report));
        };
        let order = planning::order(plan, &problem.start)?;
        Graph::of_plan(&order).map_err(|error| Error::Usage(error.to_string()))?
    } else {
        Graph::of_domain(&problem.start, &problem.goal)
    };
    let text = match format {
        Format::Svg => graph.svg(),
        Format::Dot => Ok(graph.dot()),
        Format::Mermaid => graph.mermaid(),
    };
    let text = text.map_err(|error| Error::Usage(format!("{error}; DOT has no such limit")))?;
    match &args.out {
        Some(out) => fs::write(out, text + "\n").map_err(in_file(out))?,
        None => _ = output::text(text)?,
    }
    Ok(Exit::Success)
}
