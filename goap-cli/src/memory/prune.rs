use std::path::PathBuf;

use goap_cbr::Time;
use goap_formats::Problem;

use super::{open, print};
use crate::{
    error::{Error, in_file},
    learned::time,
    table::counted,
};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").required(true))]
pub struct Args {
    /// The memory file
    memory: PathBuf,
    /// Keep this many of the newest cases whole, and the evidence of the others as a summary
    #[arg(long, value_name = "COUNT", group = "what")]
    keep: Option<u64>,
    /// Forget the cases from before this date or time
    #[arg(long, value_name = "TIME", group = "what", value_parser = time)]
    before: Option<Time>,
    /// Forget every attempt at this action
    #[arg(long, value_name = "NAME", group = "what")]
    action: Option<String>,
    /// Make the summary under the learning settings of this problem file [default: those that the
    /// last case was recorded under]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["before", "action"])]
    problem: Option<PathBuf>,
}

pub fn run(args: &Args, json: bool) -> Result<(), Error> {
    let mut store = open(&args.memory)?;
    let settings = match &args.problem {
        Some(path) => Problem::load(path)?.sections.learning,
        None => store.settings().map_err(in_file(&args.memory))?,
    };
    let (verb, cases) = match (args.before, &args.action) {
        (Some(time), _) => ("Forgot", store.forget_before(time)),
        (_, Some(action)) => ("Forgot it in", store.forget_action(action)),
        _ => ("Summarised", store.compact(args.keep.unwrap_or(u64::MAX), &settings)),
    };
    let cases = cases.map_err(in_file(&args.memory))?;
    let text = format_args!("{verb} {}.", counted(cases, "case"));
    print(json, &serde_json::json!({ "pruned": cases }), text)
}
