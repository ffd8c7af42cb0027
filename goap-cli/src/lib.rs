//! The `goap` command: arguments, printing and the line protocol.

#[cfg(feature = "llm")]
mod ask;
mod bench;
mod change;
mod check;
mod error;
mod files;
mod graph;
mod init;
mod learned;
mod limits;
mod memory;
mod order;
mod output;
mod page;
mod plan;
mod planning;
mod report;
mod serve;
mod simulate;
mod table;
mod validate;
mod watch;

use std::{env, process::ExitCode};

use clap::{CommandFactory, Parser};
use clap_complete::Shell;

pub use crate::serve::serve;
use crate::{error::Error, output::Exit};

/// A goal-oriented action planner that learns which actions fail, and prices that in.
#[derive(Parser)]
#[command(name = "goap", version)]
enum Command {
    /// Write a commented problem to start from
    Init(init::Args),
    /// Find the cheapest plan for a problem
    Plan(plan::Args),
    /// Check a plan for a PDDL problem
    Validate(validate::Args),
    /// Compare agents under hidden odds and injected faults
    Simulate(simulate::Args),
    /// Have a language model turn words into a goal, and plan for it
    #[cfg(feature = "llm")]
    Ask(ask::Args),
    /// Time planning from many start states
    Bench(bench::Args),
    /// Plan and learn for another program, one JSON request a line
    Serve(serve::Args),
    /// Show, import, export, merge or prune a memory file
    Memory(memory::Args),
    /// Find modelling slips in a problem
    Check(check::Args),
    /// Draw a domain or a plan as SVG, DOT or Mermaid
    Graph(graph::Args),
    /// Turn a log of an agent's decisions into a page
    Report(page::Args),
    /// Print the JSON Schema of problem files
    Schema,
    /// Print a script that completes commands and flags
    Completions {
        /// The shell that will run it
        shell: Shell,
    },
}

impl Command {
    fn run(self) -> Result<Exit, Error> {
        match self {
            Self::Init(args) => init::run(&args),
            Self::Plan(args) => plan::run(&args),
            Self::Validate(args) => validate::run(&args),
            Self::Simulate(args) => simulate::run(&args),
            #[cfg(feature = "llm")]
            Self::Ask(args) => ask::run(&args),
            Self::Bench(args) => bench::run(&args),
            Self::Serve(args) => serve::run(&args),
            Self::Memory(args) => memory::run(&args),
            Self::Check(args) => check::run(&args),
            Self::Graph(args) => graph::run(&args),
            Self::Report(args) => page::run(&args),
            Self::Schema => {
                output::text(format_args!("{:#}", goap_formats::schema()))?;
                Ok(Exit::Success)
            }
            Self::Completions { shell } => {
                // Into a buffer, since the generator panics when a write fails.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "goap", &mut script);
                output::text(String::from_utf8_lossy(&script).trim_end())?;
                Ok(Exit::Success)
            }
        }
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    // Read apart from the parser, so that a mistake in the other arguments is JSON too.
    let as_json = env::args_os().take_while(|arg| arg != "--").any(|arg| arg == "--json");
    let result = match Command::try_parse() {
        Ok(command) => command.run(),
        Err(usage) if as_json && usage.use_stderr() => Err(Error::usage(&usage)),
        Err(usage) => usage.exit(),
    };
    let exit = result.unwrap_or_else(|error| {
        output::error(&error, as_json);
        Exit::Error
    });
    ExitCode::from(exit as u8)
}
