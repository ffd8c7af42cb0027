//! Counts how often operators must run, as a bill of materials does.
//!
//! An unmet atom with one achiever makes that operator necessary. Necessary operators consume
//! resources; a shortfall makes the resource's only producer run often enough to cover it, and
//! that consumes more. A shortfall with several producers is priced at the best rate among them.

use super::{
    causes::Causes,
    resources::{NO_BOUND, Resource, resources},
};
use crate::{bits::ones, model::rules::UNKNOWN, task::Task};

#[derive(Debug)]
pub struct Demand {
    /// For each atom, its only achiever, as a set that may be empty.
    sole: [u64; 64],
    /// For each atom, those that all its achievers require.
    implied: [u64; 64],
    /// Resources with one producer, each before those that its producer draws on; then the rest.
    resources: Vec<Resource>,
    /// For each resource, the producers whose cost an earlier one has spread over its shortfall.
    taken: Vec<u64>,
    goal: u64,
}

/// What a plan from one state cannot do without.
pub struct Bill {
    pub cost: f64,
    /// The operators whose costs are in `cost`.
    pub paid: u64,
}

/// How often each operator runs beyond its first time. All zero between estimates.
pub type Repeats = [i64; 64];

impl Demand {
    pub fn new(task: &Task, causes: &Causes) -> Option<Self> {
        let unordered = resources(task, causes);
        if unordered.is_empty() {
            return None;
        }
        let mut demand = Self {
            sole: [0; 64],
            implied: [0; 64],
            resources: Vec::new(),
            taken: Vec::new(),
            goal: causes.common_goal,
        };
        for atom in 0..causes.atoms.len() {
            let first = causes.achievers[atom] & !causes.needers[atom];
            demand.sole[atom] = if first.is_power_of_two() { first } else { 0 };
            demand.implied[atom] =
                ones(first).map(|op| causes.needs[op]).reduce(|a, b| a & b).unwrap_or(0);
        }
        let mut order = Vec::new();
        demand.visit(demand.goal, causes, &unordered, &mut 0, &mut order);
        demand.resources = order.iter().rev().map(|&index| unordered[index].clone()).collect();
        demand.resources.sort_by_key(|resource| resource.producers.len() != 1);
        let mut taken = 0;
        for resource in &demand.resources {
            demand.taken.push(taken);
            if resource.producers.len() > 1 {
                taken |= producers(resource);
            }
        }
        (!order.is_empty()).then_some(demand)
    }

    /// Lists each resource after all that its production leads to.
    fn visit(
        &self,
        atoms: u64,
        causes: &Causes,
        all: &[Resource],
        seen: &mut u64,
        order: &mut Vec<usize>,
    ) {
        for atom in ones(atoms) {
            if *seen >> atom & 1 == 1 {
                continue;
            }
            *seen |= 1 << atom;
            let own =
                || all.iter().enumerate().filter(|(_, resource)| resource.atoms >> atom & 1 == 1);
            let mut below = self.implied[atom];
            for (_, resource) in own() {
                if let [(op, _)] = resource.producers[..] {
                    below |= causes.needs[op] & !resource.atoms;
                }
            }
            self.visit(below, causes, all, seen, order);
            for (index, _) in own() {
                if !order.contains(&index) {
                    order.push(index);
                }
            }
        }
    }

    /// For each resource, the least that a unit costs.
    pub fn rates(&self, costs: &[f64; 64], rates: &mut Vec<f64>) {
        rates.clear();
        rates.extend(self.resources.iter().zip(&self.taken).map(|(resource, taken)| {
            let rate = |&(op, gain): &(usize, i64)| {
                if taken >> op & 1 == 1 { 0.0 } else { costs[op] / gain as f64 }
            };
            resource.producers.iter().map(rate).fold(f64::INFINITY, f64::min)
        }));
    }

    pub fn bill(
        &self,
        causes: &Causes,
        (state, truth): (&[u64], u64),
        (costs, rates): (&[f64; 64], &[f64]),
        repeats: &mut Repeats,
    ) -> Bill {
        let mut settled = truth;
        let mut necessary = self.require(self.goal, &mut settled);
        let mut bill = Bill { cost: 0.0, paid: 0 };
        for (resource, rate) in self.resources.iter().zip(rates) {
            let runs = |op: usize| (necessary >> op & 1) as i64 + repeats[op % 64];
            let Some(short) = shortfall(resource, state, runs) else { continue };
            if let [(op, gain)] = resource.producers[..] {
                repeats[op % 64] = repeats[op % 64].max(((short - 1) as u64 / gain as u64) as i64);
                necessary |= 1 << op | self.require(causes.needs[op % 64], &mut settled);
            } else {
                let left = |left: i64, &(op, gain): &(usize, i64)| {
                    left.saturating_sub(runs(op).saturating_mul(gain))
                };
                let left = resource.producers.iter().fold(short, left);
                if left > 0 {
                    bill.cost += left as f64 * rate;
                    bill.paid |= producers(resource);
                }
            }
        }
        for op in ones(necessary) {
            bill.cost += costs[op] * (1 + std::mem::take(&mut repeats[op])) as f64;
        }
        bill.paid |= necessary;
        bill
    }

    /// The operators that are sure to be needed for these atoms, beyond those already settled.
    #[inline]
    fn require(&self, atoms: u64, settled: &mut u64) -> u64 {
        let (mut open, mut necessary) = (atoms & !*settled, 0);
        while let Some(atom) = ones(open).next() {
            *settled |= 1 << atom;
            necessary |= self.sole[atom];
            open = (open | self.implied[atom]) & !*settled;
        }
        necessary
    }
}

#[inline]
fn producers(resource: &Resource) -> u64 {
    resource.producers.iter().fold(0, |set, (op, _)| set | 1 << op)
}

/// How much more must be produced, if any, when each operator runs at least `runs` times.
#[inline]
fn shortfall(resource: &Resource, state: &[u64], runs: impl Fn(usize) -> i64) -> Option<i64> {
    let value = state[resource.word] as i64;
    let stock = value.wrapping_mul(resource.sign);
    if value == UNKNOWN || (resource.refilled && stock < resource.floor) {
        return None;
    }
    let mut total = resource.wanted.max(resource.floor.min(stock));
    let mut peak = NO_BOUND;
    for consumer in &resource.consumers {
        let runs = runs(consumer.op);
        total = total.saturating_add(runs.saturating_mul(consumer.takes));
        peak = peak.max(if runs > 0 { consumer.requires } else { NO_BOUND });
    }
    Some(total.max(peak).saturating_sub(stock)).filter(|&short| short > 0)
}
