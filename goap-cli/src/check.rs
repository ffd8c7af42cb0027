//! `goap check`

use std::{collections::HashSet, fmt, mem::ManuallyDrop};

use goap_core::{ActionRef, Finding, Limits, Lint, Severity, Slip};
use goap_formats::{Problem, pddl};
use serde::Serialize;

use crate::{
    error::Error,
    files::Files,
    output::{self, Exit, printable},
    table::counted,
};

/// How many findings of one kind and severity are printed.
const SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// A fact that sensors can give any value; repeat it for more
    #[arg(long, value_name = "FACT")]
    sensed: Vec<String>,
    /// Exit with 1 on warnings too
    #[arg(long)]
    strict: bool,
    /// Give up the search for a goal's plan after this much effort
    #[arg(long, value_name = "COUNT", default_value_t = 200_000)]
    max_effort: u64,
    /// Print one JSON object, errors included
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
#[serde(tag = "status", rename = "checked")]
struct Checked {
    errors: u64,
    warnings: u64,
    #[serde(skip)]
    notes: u64,
    findings: Vec<Finding>,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let loaded = ManuallyDrop::new(args.files.load()?);
    let problem = loaded.problem();
    let playbook = ManuallyDrop::new(problem.playbook().build()?);
    let sensed = args.sensed.iter().map(|name| problem.domain.fact(name));
    let lint = Lint::new(&problem.start)
        .sensed(sensed.collect::<Result<Vec<_>, _>>()?)
        .held_back(playbook.held_back())
        .limits(Limits { effort: args.max_effort, ..Limits::default() });
    let mut goals: Vec<_> = playbook.goals().collect();
    goals.sort_by_key(|(_, goal)| goal.condition() != problem.goal.condition());
    let mut findings = goals.iter().fold(lint, |lint, (name, goal)| lint.goal(name, goal)).run()?;
    if let Some(compiled) = loaded.pddl() {
        suit_pddl(&mut findings, compiled.task(), problem);
    }

    let count = |severity| findings.iter().filter(|it| it.severity == severity).count() as u64;
    let [errors, warnings, notes] = [Severity::Error, Severity::Warning, Severity::Note].map(count);
    let checked = Checked { errors, warnings, notes, findings };
    output::noted(args.json, &checked, || checked.to_string(), loaded.notes())?;
    Ok(if errors > 0 || (args.strict && warnings > 0) { Exit::NoPlan } else { Exit::Success })
}

/// The facts of a PDDL task are the reader's and not the author's, and grounding has dropped the
/// actions that are out of reach.
fn suit_pddl(findings: &mut Vec<Finding>, task: &pddl::Task, problem: &Problem) {
    findings.retain(|finding| match finding.kind {
        Slip::UnreachableGoal | Slip::UndecidedGoal | Slip::CheaperTwin => true,
        Slip::NeverRuns | Slip::Contradiction => finding.severity != Severity::Note,
        _ => false,
    });
    let grounded: HashSet<_> = problem.domain.actions().map(ActionRef::schema).collect();
    findings.extend(task.action_names().filter(|name| !grounded.contains(name)).map(|name| {
        let message = format!("`{name}` can never run in this problem, whatever its arguments");
        Finding::new(Slip::NeverRuns, Severity::Warning, name, message)
    }));
    findings.sort_by_key(|finding| (finding.severity, finding.kind));
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.findings.is_empty() {
            return f.write_str("No slips found.");
        }
        for alike in self.findings.chunk_by(|a, b| (a.severity, a.kind) == (b.severity, b.kind)) {
            for finding in alike.iter().take(SHOWN) {
                let text = printable(&finding.to_string());
                let is_list = finding.kind == Slip::UnreachableGoal;
                writeln!(f, "{}", if is_list { text.replace("; ", ";\n  ") } else { text })?;
            }
            if alike.len() > SHOWN {
                writeln!(f, "  and {} more of this kind, which --json lists", alike.len() - SHOWN)?;
            }
        }
        let (errors, warnings) = (counted(self.errors, "error"), counted(self.warnings, "warning"));
        write!(f, "\n{errors}, {warnings} and {}.", counted(self.notes, "note"))
    }
}
