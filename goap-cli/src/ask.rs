//! `goap ask`

use std::{fmt, path::PathBuf, time::Duration};

use goap_core::Planner;
use goap_formats::Problem;
use goap_tasks::llm::{Model, Options, Usage};
use serde::Serialize;

use crate::{
    error::Error,
    limits::{SearchLimits, seconds},
    output::{self, Exit, printable},
    plan, planning,
    report::Report,
    table::counted,
};

#[derive(clap::Args)]
pub struct Args {
    /// The problem, in TOML or JSON. Its own goal is set aside
    file: PathBuf,
    /// What you want, in quotes
    words: String,
    /// An OpenAI-compatible server's URL, usually ending in /v1
    #[arg(long, value_name = "URL")]
    endpoint: String,
    /// The model's name on that server
    #[arg(long, value_name = "NAME")]
    model: String,
    /// Give up a call after this many seconds [default: 120]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// How often to ask again after a passing fault or an unusable reply
    #[arg(long, value_name = "COUNT", default_value_t = Options::default().retries)]
    retries: u32,
    /// The longest reply to ask for
    #[arg(long, value_name = "COUNT", default_value_t = Options::default().max_tokens)]
    max_tokens: u32,
    #[arg(long, help = "Let the key in OPENAI_API_KEY go to another machine unencrypted")]
    key_over_http: bool,
    /// Print one JSON object, errors included
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: SearchLimits,
}

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    report: Report<'a>,
    goal: String,
    usage: Usage,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    if args.words.trim().is_empty() {
        return Err(Error::Usage("the request has no words".into()));
    }
    let problem = Problem::load(&args.file)?;
    let Args { retries, max_tokens, key_over_http, .. } = *args;
    let mut options = Options { retries, max_tokens, key_over_http, ..Options::default() };
    options.timeout = args.timeout.unwrap_or(options.timeout);
    let model = Model::new(&args.endpoint, &args.model, options)?;
    let goal = pollster::block_on(model.goal(&args.words, &problem.start))?;

    let query = goal.query(&problem.start);
    let report = planning::plan(&problem, &mut Planner::new(), query, args.limits, None)?;
    let answer = Answer { report, goal: goal.condition().to_string(), usage: model.usage() };
    if args.json { output::json(&answer) } else { output::text(&answer) }?;
    Ok(plan::exit(&answer.report))
}

impl fmt::Display for Answer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Usage { calls, prompt_tokens, completion_tokens } = self.usage;
        writeln!(f, "Goal: {}\n\n{}", printable(&self.goal), plan::describe(&self.report))?;
        let calls = counted(calls, "call");
        write!(f, "The model took {calls}; tokens: {prompt_tokens} in, {completion_tokens} out.")
    }
}
