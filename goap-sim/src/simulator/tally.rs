//! The sums of one run. Their size does not grow with the number of episodes.

use std::collections::BTreeMap;

use goap_agent::Reason;
use goap_core::ActionId;

use super::world::Score;

const MAX_PERIODS: u32 = 60;

/// A run, cut into the stretches of its learning curve.
#[derive(Clone, Copy)]
pub struct Periods {
    pub length: u32,
    /// The first episode of the last quarter.
    pub final_from: u32,
}

impl Periods {
    pub fn new(episodes: u32) -> Self {
        Self { length: episodes.div_ceil(MAX_PERIODS), final_from: episodes - episodes.div_ceil(4) }
    }

    pub fn begins_at(self, episode: u32) -> bool {
        episode.is_multiple_of(self.length)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Mean {
    sum: f64,
    count: u32,
}

impl Mean {
    fn add(&mut self, value: impl Into<f64>) {
        self.sum += value.into();
        self.count += 1;
    }

    pub fn get(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / f64::from(self.count))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    pub searches: u64,
    pub expansions: u64,
}

impl Effort {
    pub fn add_search(&mut self, expansions: u64) {
        self.searches += 1;
        self.expansions += expansions;
    }
}

/// Some episodes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stretch {
    pub reached: Mean,
    pub cost: Mean,
    pub pei: Mean,
}

impl Stretch {
    fn add(&mut self, score: &Score) {
        self.reached.add(score.reached);
        self.cost.add(score.cost);
        self.pei.add(score.pei);
    }
}

#[derive(Debug, Default)]
pub struct Tally {
    pub all: Stretch,
    pub last_quarter: Stretch,
    pub curve: Vec<Stretch>,
    pub pei_before_fault: Mean,
    pub pei_after_fault: Mean,
    pub frr: Mean,
    pub ti: Mean,
    pub effort: Effort,
    pub misses: BTreeMap<(Option<Reason>, Option<ActionId>), u64>,
}

impl Tally {
    pub fn add(&mut self, periods: Periods, episode: u32, score: &Score) {
        self.curve.extend(periods.begins_at(episode).then(Stretch::default));
        let last_quarter = (episode >= periods.final_from).then_some(&mut self.last_quarter);
        for stretch in self.curve.last_mut().into_iter().chain(last_quarter).chain([&mut self.all])
        {
            stretch.add(score);
        }
        self.ti.add(score.ti);
        if let Some((_, pei_before)) = score.fault {
            self.pei_before_fault.add(pei_before);
            self.pei_after_fault.add(score.pei);
            self.frr.add(score.frr);
        }
        if !score.reached {
            *self.misses.entry((score.gave_up, score.last_failure)).or_default() += 1;
        }
    }
}
