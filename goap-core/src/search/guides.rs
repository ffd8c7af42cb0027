//! What steers a short search, and what steers a long one.

use super::{
    astar::{Guide, Job, TICKS},
    registry::{Node, StateId},
    stubborn::{Sets, Stubborn},
};
use crate::{
    bits::count,
    heuristic::{Cuts, Estimator, Lookup, Novelty, Partitions},
    task::View,
};

/// The memory of a [`Quick`] guide.
#[derive(Clone, Debug, Default)]
pub struct QuickMemory {
    pub estimator: Estimator,
    sets: Sets,
}

impl QuickMemory {
    /// Takes in the job's prices, which hold until the next call.
    #[inline]
    pub fn price(&mut self, job: Job<'_>) {
        if let Some(heuristic) = &job.goal.heuristic {
            self.estimator.price(heuristic, &job.least_costs());
        }
    }
}

/// Needs no preparation worth speaking of.
pub struct Quick<'a> {
    pub job: Job<'a>,
    pub memory: &'a mut QuickMemory,
}

impl Quick<'_> {
    #[inline(always)]
    pub fn judge(&mut self, state: &[u64]) -> f64 {
        match &self.job.goal.heuristic {
            Some(heuristic) => self.memory.estimator.estimate(heuristic, state),
            None => 0.0,
        }
    }
}

impl Guide for Quick<'_> {
    const DRAFTS: bool = false;

    fn review(&mut self, _: StateId, _: Node, state: &[u64], _: f64) -> f64 {
        self.judge(state)
    }

    #[inline(always)]
    fn prune(&mut self, view: &View<'_>, applicable: &mut [u64]) {
        if let Some(stubborn) = self.job.goal.stubborn.get().filter(|_| self.job.goal.always_prunes)
        {
            stubborn.prune(
                &self.job.goal.task,
                view,
                &self.job.prices.enabled,
                applicable,
                &mut self.memory.sets,
            );
        }
    }

    #[inline(always)]
    fn estimate(&mut self, _: usize, child: &[u64]) -> f64 {
        self.judge(child)
    }

    #[inline(always)]
    fn take_ticks(&mut self) -> u64 {
        TICKS
    }
}

/// Tries stubborn sets on a search, and drops them if they prune little.
#[derive(Clone, Debug, Default)]
pub struct PruningTrial {
    states: u32,
    before: u64,
    after: u64,
}

impl PruningTrial {
    const STATES: u32 = 200;

    fn goes_on(&self) -> bool {
        self.states < Self::STATES || 5 * self.after < 4 * self.before
    }
}

/// How much further from the goal a state counts when it brings nothing new.
const STALE: f64 = 64.0;

/// Judges a state in full only when it is next in line, and its children by cheap differences.
/// Most children are never next in line.
pub struct Thorough<'a> {
    pub quick: Quick<'a>,
    /// The quick estimate knows of counters and maps, which the others see poorly.
    pub consults_quick: bool,
    pub partitions: &'a Partitions,
    pub lookup: &'a mut Lookup,
    pub cuts: Option<&'a mut Cuts>,
    pub stubborn: Option<&'a Stubborn>,
    pub trial: &'a mut PruningTrial,
    /// Above 1 the search is no longer optimal, but quicker.
    pub weight: f64,
    /// With this, states that bring nothing new wait behind all that do.
    pub novelty: Option<&'a mut Novelty>,
    pub ticks: u64,
}

impl Guide for Thorough<'_> {
    const DRAFTS: bool = true;

    #[inline]
    fn is_admissible(&self) -> bool {
        self.weight == 1.0
    }

    #[inline]
    fn review(&mut self, id: StateId, node: Node, state: &[u64], slack: f64) -> f64 {
        let slack = slack / self.weight;
        let mut estimate = self.lookup.review(self.partitions, state, slack, &mut self.ticks);
        if self.consults_quick {
            estimate = estimate.max(self.quick.judge(state));
            self.ticks += TICKS;
        }
        if let Some(cuts) = self.cuts.as_mut().filter(|_| estimate <= slack) {
            let arrival = (id != 0).then(|| (node.parent, node.op()));
            estimate = estimate.max(cuts.review(id, arrival, state, slack, &mut self.ticks));
        }
        self.ticks += TICKS;
        estimate * self.weight
    }

    #[inline]
    fn prune(&mut self, view: &View<'_>, applicable: &mut [u64]) {
        let Quick { job, memory } = &mut self.quick;
        if let Some(stubborn) =
            self.stubborn.filter(|_| job.goal.always_prunes || self.trial.goes_on())
        {
            let before = count(applicable);
            self.ticks += stubborn.prune(
                &job.goal.task,
                view,
                &job.prices.enabled,
                applicable,
                &mut memory.sets,
            );
            self.trial.states = self.trial.states.saturating_add(1);
            self.trial.before += u64::from(before);
            self.trial.after += u64::from(count(applicable));
        }
    }

    #[inline]
    fn estimate(&mut self, op: usize, child: &[u64]) -> f64 {
        let mut estimate = self.lookup.after(self.partitions, op, child, &mut self.ticks);
        if let Some(cuts) = &self.cuts {
            estimate = estimate.max(cuts.after(op));
        }
        if self.consults_quick {
            estimate = estimate.max(self.quick.judge(child));
        }
        if let Some(novelty) = &mut self.novelty {
            self.ticks += TICKS;
            estimate *=
                if novelty.is_new(self.partitions, op, child, estimate) { 1.0 } else { STALE };
        }
        self.ticks += 40;
        estimate * self.weight
    }

    #[inline]
    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.ticks)
    }
}
