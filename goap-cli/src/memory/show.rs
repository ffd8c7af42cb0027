use std::{fmt, path::Path};

use goap_cbr::{Context, Name};
use goap_enrich::Query;
use goap_store::Overview;
use serde::Serialize;

use super::{lessons::ShownLessons, open, print};
use crate::{
    error::{Error, in_file},
    output::printable,
    table::{Column, Table, counted},
};

#[derive(Serialize)]
struct Contents {
    #[serde(flatten)]
    overview: Overview,
    actions: Vec<Tally>,
    #[serde(flatten)]
    lessons: ShownLessons,
}

#[derive(Serialize)]
struct Tally {
    action: Name,
    successes: u64,
    failures: u64,
}

pub fn run(path: &Path, json: bool) -> Result<(), Error> {
    let store = open(path)?;
    let overview = store.overview().map_err(in_file(path))?;
    let learner = store.settings().and_then(|settings| store.learner(&settings));
    // Without whole cases, an explanation does not search for the closest.
    let learner = learner.map_err(in_file(path))?.summarised(0);
    let tally = |action: &Name| {
        let record = learner.explain(Query::new(
            action,
            Context::EMPTY,
            overview.latest.unwrap_or_default(),
        ));
        let samples = record.estimate.samples;
        let successes = (record.overall_rate.unwrap_or(0.0) * samples as f64).round() as u64;
        Tally { action: action.clone(), successes, failures: samples - successes }
    };
    let mut actions: Vec<_> = learner.actions().map(tally).collect();
    actions.sort_by(|a, b| b.failures.cmp(&a.failures).then_with(|| a.action.cmp(&b.action)));
    let lessons = ShownLessons::new(&store.lessons().map_err(in_file(path))?, |action| {
        let at = overview.latest.unwrap_or_default();
        learner.estimate(Query::new(action, Context::EMPTY, at)).success_rate
    });
    let contents = Contents { overview, actions, lessons };
    print(json, &contents, &contents)
}

impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { overview, actions, lessons } = self;
        if !actions.is_empty() {
            let column = |heading, cell: fn(&Tally) -> String| {
                Column::right(heading, actions.iter().map(cell))
            };
            let columns = vec![
                Column::left("action", actions.iter().map(|tally| printable(&tally.action))),
                column("worked", |tally| tally.successes.to_string()),
                column("failed", |tally| tally.failures.to_string()),
                column("rate", |Tally { successes, failures, .. }| {
                    format!(
                        "{:.0}%",
                        100.0 * *successes as f64 / (successes + failures).max(1) as f64
                    )
                }),
            ];
            writeln!(f, "{}", Table(columns))?;
        }
        write!(f, "{lessons}{}", counted(overview.cases, "case"))?;
        if let Some((earliest, latest)) = overview.earliest.zip(overview.latest) {
            write!(f, " from {earliest} to {latest}")?;
        }
        if overview.summarised > 0 {
            write!(f, ", and {} more in a summary", overview.summarised)?;
        }
        for (name, records) in &overview.collections {
            write!(f, "; {} of {}", counted(*records, "record"), printable(name))?;
        }
        write!(f, "; {} KiB.", overview.bytes >> 10)
    }
}
