//! Lower bounds on the cost from a state to the goal, under the costs of one query.

mod causes;
mod cuts;
mod demand;
mod patterns;
mod queue;
mod resources;
mod travel;
mod zones;

pub use cuts::Cuts;
pub use patterns::{Builder, Lookup, Novelty, Partitions};

use self::{
    causes::Causes,
    demand::{Demand, Repeats},
    travel::Map,
    zones::Zones,
};
use crate::task::Task;

/// What one heuristic of a long search may take.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub bytes: usize,
    /// No step may take more than a fraction of a millisecond.
    pub smooth: bool,
}

/// The part that depends on the goal alone.
#[derive(Debug)]
pub struct Heuristic {
    causes: Causes,
    demand: Option<Demand>,
    map: Option<Map>,
}

impl Heuristic {
    pub fn new(task: &Task) -> Self {
        let map = Map::new(task);
        let causes = Causes::new(task, map.as_ref().map(|map| map.var));
        Self { demand: Demand::new(task, &causes), causes, map }
    }

    /// Whether it reads counters or a map.
    pub fn is_specialised(&self) -> bool {
        self.demand.is_some() || self.map.is_some()
    }
}

/// The part that depends on the query.
#[derive(Clone, Debug)]
pub struct Estimator {
    zones: Zones,
    costs: [f64; 64],
    unspent: [f64; 64],
    rates: Vec<f64>,
    repeats: Repeats,
}

impl Default for Estimator {
    fn default() -> Self {
        Self {
            zones: Zones::default(),
            costs: [0.0; 64],
            unspent: [0.0; 64],
            rates: Vec::new(),
            repeats: [0; 64],
        }
    }
}

impl Estimator {
    /// `costs` bounds each operator's cost from below, and is infinite for one that cannot run.
    #[inline]
    pub fn price(&mut self, heuristic: &Heuristic, costs: &[f64]) {
        for (cost, &op) in self.costs.iter_mut().zip(&heuristic.causes.operators) {
            *cost = costs[op as usize];
        }
        if let Some(demand) = &heuristic.demand {
            demand.rates(&self.costs, &mut self.rates);
        }
        if let Some(map) = &heuristic.map {
            self.zones.routes.price(map, costs);
        }
    }

    /// Finds the landmarks for a search from `start`.
    #[inline]
    pub fn aim(&mut self, heuristic: &Heuristic, start: &[u64]) {
        let causes = &heuristic.causes;
        let count = causes.operators.len();
        self.unspent[..count].copy_from_slice(&self.costs[..count]);
        self.zones.routes.restart();
        self.zones.find(
            causes,
            heuristic.map.as_ref(),
            causes.truth.matches(start),
            &mut self.unspent,
        );
    }

    /// Infinite if the goal is proved out of reach.
    #[inline(always)]
    pub fn estimate(&mut self, heuristic: &Heuristic, state: &[u64]) -> f64 {
        let causes = &heuristic.causes;
        let truth = causes.truth.matches(state);
        let place = heuristic.map.as_ref().and_then(|map| map.place(state));
        let Some(demand) = &heuristic.demand else { return self.zones.estimate(truth, 0, place) };
        let bill =
            demand.bill(causes, (state, truth), (&self.costs, &self.rates), &mut self.repeats);
        bill.cost + self.zones.estimate(truth, bill.paid, place)
    }
}
