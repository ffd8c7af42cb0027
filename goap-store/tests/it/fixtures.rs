//! Files that every later version must open. Never make one again: a new format adds a new file.

use std::fs;

use goap_agent::{FailureClass, Remember};
use goap_cbr::Context;
use goap_store::Store;

use crate::{cases, ford, in_rain, open, scratch};

/// `ford` for the ticks up to 60, of which all but the last six are compacted, and two lessons.
const FORMAT_1: &str = "tests/fixtures/format-1.db";

#[test]
fn format_1_keeps_its_cases() {
    let (_folder, path) = scratch();
    fs::copy(FORMAT_1, &path).unwrap();
    let store = Store::open_existing(&path).unwrap();
    assert_eq!(store.overview().unwrap().summarised, 54);
    let whole: Vec<_> = cases(&store).into_iter().map(|c| (c.at, c.context, c.attempts)).collect();
    let recorded: Vec<_> = (54..60).map(ford).map(|c| (c.at, c.context, c.attempts)).collect();
    assert_eq!(whole, recorded);
}

#[test]
fn format_1_keeps_what_was_learned_and_takes_more() {
    let (_folder, path) = scratch();
    fs::copy(FORMAT_1, &path).unwrap();
    let mut memory = open(&path);
    let estimate = in_rain(memory.learner());
    assert_eq!(estimate.samples, 60);
    assert!(estimate.success_rate < 0.1, "{estimate:?}");

    // Six retries in a row worked, for an action that otherwise works half the time.
    let odds = memory.lessons().retry_odds(&"ford".into(), Some(FailureClass::Transient));
    assert!((odds.chance(1, 0.5) - 0.84).abs() < 0.02, "{odds:?}");
    let plan = memory.lessons().plans().next().unwrap();
    assert_eq!((plan.goal.as_str(), plan.pei), ("trade", 0.9));
    assert_eq!(plan.situation, Context::new().with("rain", true));
    assert_eq!(plan.steps, ["pack", "ferry", "sell"]);

    memory.record(&ford(60)).unwrap();
    memory.close().unwrap();
    assert_eq!(in_rain(open(&path).learner()).samples, 61);
}
