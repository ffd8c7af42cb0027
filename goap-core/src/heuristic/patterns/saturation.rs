//! Shares the operators' costs out among projections: each in turn keeps only what its distances
//! need, and leaves the rest to the others (Seipp, Keller and Helmert, 2020).

use fastrand::Rng;

use super::{
    lookup::Partition,
    projection::{Projection, Solver},
};

/// A projection, with what it gives and needs when it has all the costs to itself.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub projection: Projection,
    distances: Vec<f32>,
    needed: Vec<f64>,
    /// Partitions made since it last raised the estimate that one was made for.
    pub idle: u32,
}

impl Candidate {
    /// Takes over the solver's full distances. `None` if they are all zero.
    pub fn new(projection: Projection, solver: &mut Solver, ticks: &mut u64) -> Option<Self> {
        solver.distances.iter().find(|&&distance| distance > 0.0)?;
        *ticks += projection.saturate(solver);
        let distances = solver.distances.iter().map(|&distance| distance as f32).collect();
        Some(Self { projection, distances, needed: solver.needed.clone(), idle: 0 })
    }

    pub fn bytes(&self) -> usize {
        self.projection.bytes() + size_of_val(&self.distances[..]) + size_of_val(&self.needed[..])
    }

    fn claims(&self) -> impl Iterator<Item = (usize, f64)> {
        let labels =
            self.projection.labels.iter().zip(&self.needed).filter(|(_, needed)| **needed > 0.0);
        labels.flat_map(|(ops, &needed)| ops.iter().map(move |&op| (op as usize, needed)))
    }
}

/// One partition in the making, for one state.
///
/// In a first pass each projection keeps only what that state's own distance needs; a second
/// hands what is left to the states further off.
#[derive(Clone, Debug)]
pub struct Saturation {
    values: Vec<u32>,
    left: Vec<f64>,
    order: Vec<usize>,
    position: usize,
    pub partition: Partition,
}

impl Saturation {
    /// Those go first that give the most for the costs that they take from others.
    pub fn new(
        pool: &[Candidate],
        values: Vec<u32>,
        costs: &[f64],
        rng: &mut Rng,
        ticks: &mut u64,
    ) -> Self {
        let mut wanted = vec![0.0; costs.len()];
        for (op, needed) in pool.iter().flat_map(Candidate::claims) {
            wanted[op] += needed;
            *ticks += 4;
        }
        let score = |candidate: &Candidate| {
            let taken =
                candidate.claims().map(|(op, needed)| needed.min(wanted[op] - costs[op]).max(0.0));
            let estimate =
                f64::from(candidate.distances[candidate.projection.pattern.index(&values)]);
            estimate / taken.sum::<f64>().max(estimate * 1e-6).max(f64::MIN_POSITIVE)
                * (1.0 + 0.01 * rng.f64())
        };
        let scores: Vec<_> = pool.iter().map(score).collect();
        let mut order: Vec<_> = (0..pool.len()).collect();
        order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        Self { values, left: costs.to_vec(), order, position: 0, partition: Partition::default() }
    }

    /// Handles one projection; `None` when all are done.
    pub fn step(&mut self, pool: &mut [Candidate], solver: &mut Solver) -> Option<u64> {
        let is_first_pass = self.position < self.order.len();
        let index = *self.order.iter().chain(&self.order).nth(self.position)?;
        self.position += 1;
        let Candidate { projection, idle, .. } = &mut pool[index];
        let target = is_first_pass.then(|| projection.pattern.index(&self.values));
        let mut ticks = projection.solve(&self.left, target, solver);
        let is_useful = solver.distances.iter().any(|&distance| distance > 0.0);
        if is_first_pass {
            *idle = if is_useful { 0 } else { *idle + 1 };
        }
        if is_useful {
            ticks += projection.saturate(solver) + 2 * solver.distances.len() as u64;
            self.partition.add(&projection.pattern, &solver.distances);
            for (ops, &needed) in
                projection.labels.iter().zip(&solver.needed).filter(|(_, needed)| **needed > 0.0)
            {
                for &op in ops {
                    let left = &mut self.left[op as usize];
                    *left = if *left - needed > needed * 1e-9 { *left - needed } else { 0.0 };
                }
            }
        }
        Some(ticks)
    }
}
