//! The store, used through its public API on real files.

mod csv_logs;
mod durability;
mod exchange;
mod fixtures;
mod pruning;
mod refusals;
mod sharing;

use std::path::{Path, PathBuf};

use goap_cbr::{Attempt, Case, Context, Time};
use goap_enrich::{Estimate, Learner, Query, Settings};
use goap_store::{DurableMemory, Store};
use tempfile::TempDir;

/// A path where there is no file yet, and the folder that must outlive its use.
fn scratch() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("memory.db");
    (folder, path)
}

fn open(path: &Path) -> DurableMemory {
    DurableMemory::open(path, Settings::default()).unwrap()
}

/// An attempt to ford a river, which fails in the rain of every third tick.
fn ford(tick: u64) -> Case {
    let rain = tick.is_multiple_of(3);
    let context = Context::new().with("rain", rain);
    Case::new(Time::from_ticks(tick), context).with(Attempt::new("ford", !rain))
}

fn filled(path: &Path, ticks: impl IntoIterator<Item = u64>) -> Store {
    let mut memory = open(path);
    for tick in ticks {
        memory.record(&ford(tick)).unwrap();
    }
    memory.close().unwrap();
    Store::open(path).unwrap()
}

fn cases(store: &Store) -> Vec<Case> {
    let mut cases = Vec::new();
    let keep = |case| {
        cases.push(case);
        Ok(())
    };
    store.each_case(keep).unwrap();
    cases
}

fn ticks(store: &Store) -> Vec<i64> {
    cases(store).iter().map(|case| case.at.micros() / 1_000_000).collect()
}

fn in_rain(learner: &Learner) -> Estimate {
    let rain = Context::new().with("rain", true);
    learner.estimate(Query::new("ford", &rain, Time::from_ticks(10_000)))
}

fn learned(store: &Store) -> Estimate {
    in_rain(&store.learner(&Settings::default()).unwrap())
}
