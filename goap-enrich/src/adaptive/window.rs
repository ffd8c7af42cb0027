//! A bounded sample of one action's attempts, in which to look for the features that matter.

use goap_cbr::{Feature, Name, Similarity, Situation};
use serde::{Deserialize, Serialize};

use super::cell::Trial;
use super::split::{Code, MISSING, Rule, Source, Test};

pub(super) const MAX_ROWS: usize = 512;
const MAX_COLUMNS: usize = 96;
/// How many rows go at once when the window is full.
const THINNING: usize = MAX_ROWS / 4;

/// The cell of each row under some tests, or [`NOWHERE`] if one of them lacks its value.
pub(super) type Placement = [u16; MAX_ROWS];
pub(super) const NOWHERE: u16 = u16::MAX;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Window {
    pub trials: Vec<Trial>,
    pub columns: Vec<Column>,
    pub thinned: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Column {
    pub source: Source,
    /// One for each trial.
    pub codes: Vec<Code>,
}

impl Window {
    pub(super) fn is_consistent(&self) -> bool {
        let rows = self.trials.len();
        rows <= MAX_ROWS
            && self.trials.iter().all(|trial| trial.eighths <= 8)
            && self.columns.iter().all(|column| column.codes.len() == rows)
    }

    pub(super) fn is_full(&self) -> bool {
        self.trials.len() >= MAX_ROWS
    }

    /// Goes evenly from the first value to the second, which it reaches when half full.
    #[inline]
    pub(super) fn by_maturity(&self, [young, mature]: [f32; 2]) -> f32 {
        let share = self.trials.len().min(MAX_ROWS / 2) as f32 / (MAX_ROWS / 2) as f32;
        young + share * (mature - young)
    }

    pub(super) fn push(&mut self, trial: Trial, situation: Situation<'_>, similarity: &Similarity) {
        let mut found = 0;
        for Column { source, codes } in &mut self.columns {
            let code = source.read(situation);
            found += usize::from(match source {
                Source::Member(..) => code == 1,
                _ => code != MISSING,
            });
            codes.push(code);
        }
        let features = situation.iter().filter(|(name, _)| !similarity.ignores(name));
        let values = features.clone().map(|(_, value)| match value {
            Feature::Set(set) => set.members().len(),
            Feature::Embedding(_) => 0,
            _ => 1,
        });
        if self.columns.len() < MAX_COLUMNS && values.sum::<usize>() != found {
            for (name, value) in features {
                self.add_columns(name, value, situation);
            }
        }
        if !self.columns.is_empty() {
            self.trials.push(trial);
        }
    }

    fn add_columns(&mut self, name: &Name, value: &Feature, situation: Situation<'_>) {
        let mut add = |source: Source, earlier: Code| {
            if self.columns.len() < MAX_COLUMNS && self.column(&source).is_none() {
                let mut codes = vec![earlier; self.trials.len()];
                codes.push(source.read(situation));
                self.columns.push(Column { source, codes });
            }
        };
        match value {
            Feature::Number(_) => add(Source::Number(name.clone()), MISSING),
            Feature::Flag(_) | Feature::Symbol(_) => add(Source::Symbol(name.clone()), MISSING),
            Feature::Set(set) => {
                for member in set.members() {
                    add(Source::Member(name.clone(), member.clone()), 0);
                }
            }
            Feature::Embedding(_) => {}
        }
    }

    pub(super) fn column(&self, source: &Source) -> Option<usize> {
        self.columns.iter().position(|column| column.source == *source)
    }

    pub(super) fn place<'a>(
        &self,
        tests: impl IntoIterator<Item = (usize, &'a Rule)>,
    ) -> Placement {
        let mut placement = [0; MAX_ROWS];
        for (column, rule) in tests {
            let branches = rule.branches() as u16;
            for (cell, &code) in placement.iter_mut().zip(&self.columns[column].codes) {
                let branch = rule.branch(code).filter(|_| *cell != NOWHERE);
                *cell = branch.map_or(NOWHERE, |branch| *cell * branches + branch as u16);
            }
        }
        placement
    }

    /// Makes room by dropping the oldest rows of the fullest cells. What is known of a rare or
    /// shunned situation stays, and since outcomes play no part, no cell's rate is biased.
    pub(super) fn thin(&mut self, tests: &[Test]) {
        let rules = tests.iter().filter_map(|test| Some((self.column(&test.source)?, &test.rule)));
        let placement = self.place(rules);
        let slot = |cell: u16| usize::from(cell).min(MAX_ROWS);
        let mut newer = [0_u16; MAX_ROWS + 1];
        let mut ranks = [0; MAX_ROWS];
        for (rank, &cell) in ranks.iter_mut().zip(&placement).rev() {
            *rank = newer[slot(cell)];
            newer[slot(cell)] += 1;
        }
        let mut rows: [usize; MAX_ROWS] = std::array::from_fn(|row| row);
        rows.select_nth_unstable_by_key(THINNING, |&row| (std::cmp::Reverse(ranks[row]), row));
        let mut kept = [true; MAX_ROWS];
        for &row in &rows[..THINNING] {
            kept[row] = false;
        }
        retain(&mut self.trials, &kept);
        for column in &mut self.columns {
            retain(&mut column.codes, &kept);
        }
        self.thinned = true;
        if self.columns.len() >= MAX_COLUMNS {
            // Features that are all but constant or gone give way to new ones.
            self.columns.retain(|Column { source, codes }| {
                let varied = codes.array_windows().filter(|[a, b]| a != b).nth(8).is_some();
                varied || tests.iter().any(|test| test.source == *source)
            });
        }
        if self.columns.is_empty() {
            self.trials.clear();
        }
    }
}

/// Without a branch, as which rows stay cannot be predicted.
fn retain<T: Copy>(rows: &mut Vec<T>, kept: &[bool]) {
    let mut len = 0;
    for (row, &kept) in kept.iter().enumerate().take(rows.len()) {
        rows[len] = rows[row];
        len += usize::from(kept);
    }
    rows.truncate(len);
}
