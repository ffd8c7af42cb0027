//! Checks a scenario against its domain.

use std::{collections::BTreeSet, fmt::Display, ops::RangeInclusive};

use goap_cbr::Feature;
use goap_core::{ActionRef, Domain, likely_meant};

use crate::{Faults, Level, Odds, Range, Scenario, Test};

const RUNS: RangeInclusive<u32> = 2..=1000;
const EPISODES: RangeInclusive<u32> = 1..=10_000_000;
const SHARE: RangeInclusive<f64> = 0.0..=1.0;
const NUMBER: RangeInclusive<f64> = -9e12..=9e12;
const MAX_ODDS: usize = 10_000;

/// A mistake in a [`Scenario`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ScenarioError {
    /// What is wrong.
    pub message: String,
    /// The way to it, innermost step first.
    pub path: Vec<PathStep>,
}

/// One step from a table or a list to something in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PathStep {
    /// A table's key.
    Key(String),
    /// A place in a list.
    Index(usize),
}

type Checked = Result<(), ScenarioError>;

fn ensure(holds: bool, key: &str, message: impl FnOnce() -> String) -> Checked {
    let error = || ScenarioError { message: message(), path: vec![PathStep::Key(key.into())] };
    holds.then_some(()).ok_or_else(error)
}

fn within<T: PartialOrd + Display>(key: &str, value: &T, range: &RangeInclusive<T>) -> Checked {
    ensure(range.contains(value), key, || {
        format!("`{key}` is {value}, but must be from {} to {}", range.start(), range.end())
    })
}

fn under(key: &str, checked: Checked) -> Checked {
    inside(PathStep::Key(key.into()), checked)
}

fn inside(step: PathStep, checked: Checked) -> Checked {
    checked.map_err(|mut error| {
        error.path.push(step);
        error
    })
}

fn hint<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    likely_meant(word, known)
        .map(|likely| format!("; did you mean `{likely}`?"))
        .unwrap_or_default()
}

impl Scenario {
    /// Checks its numbers, and its names against the domain.
    ///
    /// # Errors
    /// The first mistake found.
    pub fn check(&self, domain: &Domain) -> Checked {
        self.runs.iter().try_for_each(|runs| within("runs", runs, &RUNS))?;
        self.episodes.iter().try_for_each(|episodes| within("episodes", episodes, &EPISODES))?;
        within("usual_rate", &self.usual_rate, &SHARE)?;
        under("faults", self.faults.check())?;
        under("context", self.context.iter().try_for_each(|(name, range)| range.check(name)))?;
        let Some(odds) = &self.odds else { return Ok(()) };
        ensure(odds.len() <= MAX_ODDS, "odds", || format!("`odds` has over {MAX_ODDS} entries"))?;
        let names = domain.actions().flat_map(|a| [ActionRef::name(a), a.schema()]).collect();
        odds.iter().enumerate().try_for_each(|(index, odds)| {
            under("odds", inside(PathStep::Index(index), self.check_odds(odds, &names)))
        })
    }

    fn check_odds(&self, odds: &Odds, actions: &BTreeSet<&str>) -> Checked {
        let Odds { action, rate, when, after, until } = odds;
        ensure(actions.contains(action.as_str()), "action", || {
            format!("no action is named `{action}`{}", hint(action, actions.iter().copied()))
        })?;
        within("rate", rate, &SHARE)?;
        ensure(until.is_none_or(|until| until > *after), "until", || {
            format!("`until` must be above `after`, which is {after}")
        })?;
        under("when", when.iter().try_for_each(|(name, test)| self.check_test(name, test)))
    }

    fn check_test(&self, name: &str, test: &Test) -> Checked {
        let Some(range) = self.context.get(name) else {
            let hint = hint(name, self.context.keys().map(String::as_str));
            return ensure(false, name, || format!("`context` has no feature `{name}`{hint}"));
        };
        let levels = match test {
            Test::Is(level) => std::slice::from_ref(level),
            Test::OneOf(levels) => levels,
            Test::Within(_) => &[],
        };
        for level in levels {
            ensure(range.contains(level), name, || {
                let value = Feature::from(level).to_string();
                format!("`{name}` is never `{value}`{}", hint(&value, range.symbols()))
            })?;
        }
        ensure(range.can_pass(test), name, || format!("`{name}` never passes this test"))
    }
}

impl Range {
    fn check(&self, name: &str) -> Checked {
        match self {
            Self::OneOf(levels) => {
                ensure(!levels.is_empty(), name, || format!("`{name}` needs a value"))?;
                levels.iter().try_for_each(|level| match level {
                    Level::Number(number) => within(name, number, &NUMBER),
                    _ => Ok(()),
                })
            }
            Self::Between { from, to } => {
                under(name, within("from", from, &NUMBER))?;
                under(name, within("to", to, &(*from..=*NUMBER.end())))
            }
        }
    }

    fn contains(&self, level: &Level) -> bool {
        match (self, level) {
            (Self::OneOf(levels), _) => levels.contains(level),
            (Self::Between { from, to }, Level::Number(number)) => (from..=to).contains(&number),
            (Self::Between { .. }, _) => false,
        }
    }

    fn symbols(&self) -> impl Iterator<Item = &str> {
        let levels = if let Self::OneOf(levels) = self { levels.as_slice() } else { &[] };
        levels.iter().filter_map(|level| match level {
            Level::Symbol(symbol) => Some(symbol.as_str()),
            _ => None,
        })
    }

    fn can_pass(&self, test: &Test) -> bool {
        match (self, test) {
            (Self::OneOf(levels), _) => levels.iter().any(|level| test.holds(&level.into())),
            // If any number in the range passes, one at or beside an end or a bound does.
            (Self::Between { from, to }, Test::Within(bounds)) => (bounds.values())
                .chain([from, to])
                .flat_map(|&edge| [edge.next_down(), edge, edge.next_up()])
                .any(|number| (*from..=*to).contains(&number) && test.holds(&number.into())),
            (Self::Between { .. }, _) => *test != Test::OneOf(Vec::new()),
        }
    }
}

impl Faults {
    fn check(&self) -> Checked {
        within("rate", &self.rate, &SHARE)?;
        let [first, last] = self.steps;
        ensure((1..=last).contains(&first), "steps", || {
            "`steps` is the first attempt and then the last, counted from 1".into()
        })?;
        let mix = [
            ("tool_failure", self.tool_failure),
            ("latency", self.latency),
            ("corrupted_observation", self.corrupted_observation),
        ];
        mix.iter().try_for_each(|(name, weight)| within(name, weight, &(0.0..=1e6)))?;
        ensure(self.rate == 0.0 || mix.iter().any(|(_, weight)| *weight > 0.0), "latency", || {
            "every kind of fault has a weight of 0; for no faults, write `rate = 0`".into()
        })?;
        within("outage", &self.outage, &(1..=1_000_000))?;
        within("slowdown", &self.slowdown, &(1.0..=1e6))
    }
}
