//! Pattern databases under saturated cost partitioning, improved bit by bit while a search runs.
//!
//! Each generation adds larger patterns to a pool, partitions the costs for a few states of the
//! search's frontier, and keeps the partitions that raise the estimates of a sample of them.

mod factors;
mod flaws;
mod lookup;
mod novelty;
mod projection;
mod saturation;
mod selection;

use std::collections::{BTreeSet, VecDeque};

use fastrand::Rng;
use foldhash::HashSet;
pub use lookup::{Lookup, Partitions};
pub use novelty::Novelty;

use self::{
    factors::Factors,
    flaws::Growth,
    lookup::Partition,
    projection::{Pattern, Projection, Solver},
    saturation::{Candidate, Saturation},
};
use super::Allowance;
use crate::task::Task;

const SAMPLES: usize = 64;
const GENERATIONS: u32 = 40;
const GROWN_PER_GENERATION: usize = 8;
const PARTITIONS_PER_GENERATION: usize = 3;
/// A projection leaves the pool after this many partitions in a row have had no use for it.
const MAX_IDLE: u32 = 3;
/// The most states and transitions in one projection.
const LARGEST: usize = 1 << 24;
/// The same, where one step must not take more than a fraction of a millisecond.
const LARGEST_SMOOTH: usize = 1 << 14;
/// The same, while larger projections have not raised the estimates.
const LARGEST_IDLE: usize = 1 << 18;
/// Past this, tables grow only in proportion to the search that they serve.
const FIRST_BYTES: usize = 48 << 20;

/// Gives a state of the search for a random number.
pub type Sampler<'a> = dyn Fn(u32) -> &'a [u64] + 'a;

#[derive(Clone, Debug)]
enum Work {
    Project(Vec<u32>),
    Grow(Box<Growth>),
    Partition(Option<Box<Saturation>>),
}

#[derive(Clone, Debug)]
pub struct Builder {
    partitions: Partitions,
    costs: Vec<f64>,
    start: Vec<u32>,
    pool: Vec<Candidate>,
    tried: HashSet<Pattern>,
    agenda: VecDeque<Work>,
    solver: Solver,
    rng: Rng,
    generation: u32,
    size_limit: usize,
    largest: usize,
    max_bytes: usize,
    bytes: usize,
    /// The share by which this generation, and each of the two before, raised the sampled estimates.
    gains: [f64; 3],
}

impl Builder {
    pub fn new(task: &Task, start: &[u64], costs: &[f64], allowance: Allowance) -> Self {
        let largest = if allowance.smooth { LARGEST_SMOOTH } else { LARGEST };
        let factors = Factors::new(task, start, costs, largest.min(allowance.bytes / 32));
        let mut values = Vec::new();
        factors.values(start, &mut values);
        Self {
            agenda: factors
                .goals()
                .map(|goal| Work::Project(vec![goal]))
                .chain([Work::Partition(None)])
                .collect(),
            bytes: factors.bytes,
            partitions: Partitions { factors, all: Vec::new() },
            costs: costs.to_vec(),
            start: values,
            pool: Vec::new(),
            tried: HashSet::default(),
            solver: Solver::default(),
            rng: Rng::with_seed(1),
            generation: 0,
            size_limit: 2000,
            largest,
            max_bytes: allowance.bytes,
            gains: [1.0; 3],
        }
    }

    pub fn partitions(&self) -> &Partitions {
        &self.partitions
    }

    #[cfg(feature = "testing")]
    pub fn generation(&self) -> u32 {
        self.generation
    }

    /// Its first partition is still to come.
    pub fn is_starting(&self) -> bool {
        self.generation == 0 && !self.agenda.is_empty()
    }

    pub fn is_done(&self) -> bool {
        self.agenda.is_empty() && (self.pool.is_empty() || self.generation >= GENERATIONS)
    }

    pub fn is_productive(&self) -> bool {
        self.gains.iter().sum::<f64>() > 0.01
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The most states and transitions that a new projection may have.
    fn room(&self, search_bytes: usize) -> usize {
        let most = self.max_bytes.min(FIRST_BYTES + search_bytes / 4);
        // Building one takes three times what it keeps, and partitions need room for their tables.
        self.largest.min(most.saturating_sub(self.bytes) / 32)
    }

    /// Does one piece of work, and gives the ticks that it took.
    pub fn step(&mut self, sample: &Sampler<'_>, search_bytes: usize) -> u64 {
        let room = self.room(search_bytes);
        let (factors, mut ticks) = (&self.partitions.factors, 100);
        match self.agenda.pop_front() {
            None => self.plan_generation(sample),
            Some(Work::Project(members)) => {
                let projection = Projection::new(factors, &members, room.min(1 << 20), &mut ticks);
                self.add_to_pool(projection, &mut ticks);
            }
            Some(Work::Grow(mut growth)) => {
                let limit = self.size_limit.min(room);
                if growth.step(factors, &self.costs, limit, &mut self.rng, &mut ticks) {
                    self.agenda.push_front(Work::Grow(growth));
                } else {
                    self.add_to_pool(growth.largest, &mut ticks);
                }
            }
            Some(Work::Partition(None)) => {
                let values = self.sample(sample);
                let saturation =
                    Saturation::new(&self.pool, values, &self.costs, &mut self.rng, &mut ticks);
                self.agenda.push_front(Work::Partition(Some(Box::new(saturation))));
            }
            Some(Work::Partition(Some(mut saturation))) => {
                if let Some(spent) = saturation.step(&mut self.pool, &mut self.solver) {
                    ticks += spent;
                    self.agenda.push_front(Work::Partition(Some(saturation)));
                } else {
                    saturation.partition.finish(factors);
                    let samples: Vec<_> = (0..SAMPLES).map(|_| self.sample(sample)).collect();
                    let kept = &mut self.partitions.all;
                    self.gains[0] +=
                        selection::admit(kept, saturation.partition, &self.start, &samples);
                    ticks += SAMPLES as u64 * kept.iter().map(Partition::ticks).sum::<u64>();
                    self.pool.retain(|candidate| {
                        candidate.idle < MAX_IDLE || candidate.projection.pattern.0.len() == 1
                    });
                    self.bytes = self.partitions.factors.bytes
                        + self.pool.iter().map(Candidate::bytes).sum::<usize>()
                        + kept.iter().map(Partition::bytes).sum::<usize>();
                }
            }
        }
        ticks
    }

    fn add_to_pool(&mut self, projection: Option<Projection>, ticks: &mut u64) {
        if let Some(projection) = projection.filter(|new| self.tried.insert(new.pattern.clone())) {
            *ticks += projection.solve(&self.costs, None, &mut self.solver);
            let candidate = Candidate::new(projection, &mut self.solver, ticks);
            self.bytes += candidate.as_ref().map_or(0, Candidate::bytes);
            self.pool.extend(candidate);
        }
    }

    fn sample(&mut self, sample: &Sampler<'_>) -> Vec<u32> {
        let mut values = self.start.clone();
        if self.generation > 0 {
            self.partitions.factors.values(sample(self.rng.u32(..)), &mut values);
        }
        values
    }

    fn plan_generation(&mut self, sample: &Sampler<'_>) {
        let was_productive = self.is_productive();
        self.generation += 1;
        self.gains = [0.0, self.gains[0], self.gains[1]];
        let mut goals: Vec<_> = self.partitions.factors.goals().collect();
        goals.sort_by_cached_key(|_| self.rng.u32(..));
        if self.generation == 1 {
            let factors = &self.partitions.factors;
            let pairs = |&goal: &u32| {
                factors
                    .neighbours(goal)
                    .take(32)
                    .map(move |other| vec![goal.min(other), goal.max(other)])
            };
            let pairs: BTreeSet<_> = goals.iter().take(64).flat_map(pairs).collect();
            self.agenda.extend(pairs.into_iter().map(Work::Project));
        } else {
            let most =
                if was_productive { self.largest } else { self.size_limit.max(LARGEST_IDLE) };
            self.size_limit = (self.size_limit * 3).min(most).min(self.largest);
            for goal in goals.into_iter().take(GROWN_PER_GENERATION) {
                let values = self.sample(sample);
                self.agenda.push_back(Work::Grow(Box::new(Growth::new(goal, values))));
            }
        }
        self.agenda.extend(std::iter::repeat_n(Work::Partition(None), PARTITIONS_PER_GENERATION));
    }
}
