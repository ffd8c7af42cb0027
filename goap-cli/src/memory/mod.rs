//! `goap memory`

mod export;
mod import;
mod lessons;
mod prune;
mod show;

use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

use goap_store::{Added, Store};
use serde::Serialize;

use crate::{
    error::{Error, in_file},
    output::{self, Exit},
    table::counted,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object, errors included
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Check a memory file, and list each action's record
    Show {
        /// The memory file
        memory: PathBuf,
    },
    /// Add the cases of a log, in CSV or JSON Lines, that the memory lacks
    Import(import::Args),
    /// Write the cases as JSON Lines or CSV
    Export(export::Args),
    /// Add the cases of other memory files that this one lacks
    Merge {
        /// The memory file to add to; it is created if need be
        memory: PathBuf,
        /// The memory files to read
        #[arg(required = true)]
        others: Vec<PathBuf>,
    },
    /// Compact old cases, or forget some
    Prune(prune::Args),
    /// Move an action's record to a new name
    Rename {
        /// The memory file
        memory: PathBuf,
        /// The action's name so far
        old: String,
        /// Its name from now on
        new: String,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A line of JSON for each case
    Jsonl,
    /// A row for each attempt
    Csv,
}

impl Format {
    fn of(path: &Path) -> Result<Self, Error> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("csv" | "tsv") => Ok(Self::Csv),
            Some("jsonl" | "ndjson" | "json") => Ok(Self::Jsonl),
            _ => Err(Error::Usage(format!(
                "{} ends in neither .csv nor .jsonl; give its --format",
                path.display()
            ))),
        }
    }
}

pub fn run(Args { command, json }: &Args) -> Result<Exit, Error> {
    match command {
        Command::Show { memory } => show::run(memory, *json),
        Command::Import(args) => import::run(args, *json),
        Command::Export(args) => export::run(args, *json),
        Command::Merge { memory, others } => merge(memory, others, *json),
        Command::Prune(args) => prune::run(args, *json),
        Command::Rename { memory, old, new } => {
            let cases = open(memory)?.rename_action(old, new).map_err(in_file(memory))?;
            let text = format_args!("Renamed it in {}.", counted(cases, "case"));
            print(*json, &serde_json::json!({ "renamed": cases }), text)
        }
    }?;
    Ok(Exit::Success)
}

fn open(path: &Path) -> Result<Store, Error> {
    Store::open_existing(path).map_err(in_file(path))
}

fn merge(memory: &Path, others: &[PathBuf], json: bool) -> Result<(), Error> {
    // A mistyped name stops the command before anything is created or added.
    others.iter().try_for_each(|other| open(other).map(drop))?;
    let mut store = Store::open(memory).map_err(in_file(memory))?;
    let mut total = Added::default();
    for other in others {
        let both = format!("merging {} into {}", other.display(), memory.display());
        let added = store.merge(&open(other)?).map_err(in_file(both.as_ref()))?;
        total.cases += added.cases;
        total.known += added.known;
        total.records += added.records;
        total.left_out += added.left_out;
    }
    finish_adding(&store, total, json)
}

fn finish_adding(store: &Store, added: Added, json: bool) -> Result<(), Error> {
    if added.cases > 0 {
        // Leaves a snapshot, so that the next opening is quick. The cases are safe without one.
        _ = store.settings().and_then(|settings| store.learner(&settings));
    }
    let records = match added.records {
        0 => String::new(),
        count => format!(" and {}", counted(count, "record")),
    };
    let (cases, left_out) = (counted(added.cases, "case"), left_out(added.left_out));
    print(
        json,
        &added,
        format_args!("Added {cases}{records}; {} already known.{left_out}", added.known),
    )
}

fn left_out(cases: u64) -> String {
    match cases {
        0 => String::new(),
        _ => format!(" Left out {}, of which only a summary is kept.", counted(cases, "case")),
    }
}

fn print(json: bool, value: &impl Serialize, text: impl Display) -> Result<(), Error> {
    if json { output::json(value) } else { output::text(text) }.map(drop)
}
