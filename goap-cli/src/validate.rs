//! `goap validate`

use std::path::PathBuf;

use goap_formats::pddl::{Task, Validation};

use crate::{
    error::Error,
    output::{self, Exit, printable},
    table::{counted, rounded},
};

#[derive(clap::Args)]
pub struct Args {
    /// The PDDL domain
    domain: PathBuf,
    /// The PDDL problem
    problem: PathBuf,
    /// The plan, one `(action object …)` a line
    plan: PathBuf,
    /// Print one JSON object, errors included
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let task = Task::load(&args.domain, &args.problem)?;
    let validation = task.validate_file(&args.plan)?;
    let (text, exit) = match &validation {
        &Validation::Valid { cost, length } => {
            let steps = counted(length as u64, "step");
            (format!("Valid: cost {} in {steps}.", rounded(cost)), Exit::Success)
        }
        Validation::Invalid { reason, .. } => {
            (format!("Invalid: {}", printable(reason)), Exit::NoPlan)
        }
    };
    output::noted(args.json, &validation, || text, task.notes())?;
    Ok(exit)
}
