//! The task as it looks through a few variables: a graph small enough to solve outright.

use super::factors::Factors;
use crate::{heuristic::queue::Queue, lists::Lists};

const UNTOUCHED: u32 = u32::MAX;

/// Factors, each with its weight in the number of an abstract state.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern(pub Vec<(u32, u32)>);

impl Pattern {
    #[inline]
    pub fn index(&self, values: &[u32]) -> usize {
        self.0.iter().map(|&(factor, stride)| values[factor as usize] * stride).sum::<u32>()
            as usize
    }
}

#[derive(Clone, Debug)]
pub struct Projection {
    pub pattern: Pattern,
    /// Operators that look alike here share a label. Those that change nothing here have none.
    pub labels: Lists<u32>,
    /// For each abstract state, the states that lead to it, each with a label.
    incoming: Lists<(u32, u32)>,
    goals: Vec<u32>,
}

/// Distances to the goal in one projection, under given costs.
#[derive(Clone, Debug, Default)]
pub struct Solver {
    pub distances: Vec<f64>,
    /// For each state, the next state and the label on its way to the goal.
    pub ways: Vec<(u32, u32)>,
    pub label_costs: Vec<f64>,
    /// For each label, the least cost that keeps all distances as they are.
    pub needed: Vec<f64>,
    queue: Queue,
}

impl Projection {
    /// `None` if it would have more than `limit` states and transitions. `members` is sorted.
    pub fn new(factors: &Factors, members: &[u32], limit: usize, ticks: &mut u64) -> Option<Self> {
        let size_of = |factor: u32| factors.all[factor as usize].size();
        let (mut size, mut pattern) = (1_usize, Pattern(Vec::new()));
        for &factor in members {
            pattern.0.push((factor, size as u32));
            size = size.checked_mul(size_of(factor)).filter(|&size| size <= limit)?;
        }
        let (labels, signatures) = label(factors, members);
        *ticks += 500 + (30 + 10 * members.len() as u64) * labels.items().len() as u64;
        let pairs = |(&factor, &relation): (&u32, &u32)| match relation {
            UNTOUCHED => size_of(factor),
            _ => factors.relations[relation as usize].len(),
        };
        let counts = signatures.iter().map(|signature| {
            members.iter().zip(signature).map(pairs).fold(1, usize::saturating_mul)
        });
        let count = counts.fold(0, usize::saturating_add);
        if count.saturating_add(size) > limit {
            return None;
        }
        *ticks += (5 * count + 5 * size) as u64;

        let mut transitions = Vec::with_capacity(count);
        let (mut partial, mut longer) = (Vec::new(), Vec::new());
        for (label, signature) in (0..).zip(signatures.iter()) {
            partial.clear();
            partial.push((0, 0));
            for (&(factor, stride), &relation) in pattern.0.iter().zip(signature) {
                longer.clear();
                let mut extend = |from: u32, to: u32| {
                    longer
                        .extend(partial.iter().map(|(a, b)| (a + from * stride, b + to * stride)));
                };
                match relation {
                    UNTOUCHED => (0..size_of(factor) as u32).for_each(|value| extend(value, value)),
                    _ => factors.relations[relation as usize]
                        .iter()
                        .for_each(|&(from, to)| extend(from.into(), to.into())),
                }
                std::mem::swap(&mut partial, &mut longer);
            }
            transitions.extend(
                partial
                    .iter()
                    .filter(|(from, to)| from != to)
                    .map(|&(from, to)| (to, (from, label))),
            );
        }
        let mut goals = vec![0];
        for &(factor, stride) in &pattern.0 {
            let factor = &factors.all[factor as usize];
            let accepted = (0..factor.size() as u32)
                .filter(|&value| factor.goal.get(value as usize) != Some(&false));
            goals = accepted
                .flat_map(|value| goals.iter().map(move |state| state + value * stride))
                .collect();
        }
        Some(Self {
            pattern,
            labels,
            incoming: Lists::grouped(size, transitions.iter().copied()),
            goals,
        })
    }

    pub fn bytes(&self) -> usize {
        self.labels.bytes() + self.incoming.bytes() + size_of_val(&self.goals[..])
    }

    /// With a `target`, stops there, and takes every state further off to be just as far.
    pub fn solve(&self, costs: &[f64], target: Option<usize>, solver: &mut Solver) -> u64 {
        let Solver { distances, ways, label_costs, queue, .. } = solver;
        label_costs.clear();
        label_costs.extend(
            self.labels
                .iter()
                .map(|ops| ops.iter().map(|&op| costs[op as usize]).fold(f64::INFINITY, f64::min)),
        );
        distances.clear();
        distances.resize(self.incoming.len(), f64::INFINITY);
        ways.resize(distances.len(), (0, 0));
        queue.clear();
        for &goal in &self.goals {
            (distances[goal as usize], ways[goal as usize]) = (0.0, (goal, 0));
            queue.push(0.0, goal);
        }
        let mut ticks = 100 + 2 * self.labels.items().len() + distances.len();
        while let Some((distance, state)) = queue.pop() {
            if target.is_some_and(|target| distances[target] <= distance) {
                for further in &mut *distances {
                    *further = further.min(distance);
                }
                break;
            }
            if distance > distances[state as usize] {
                continue;
            }
            let incoming = self.incoming.get(state as usize);
            ticks += 15 + 2 * incoming.len();
            for &(from, label) in incoming {
                let through = distance + label_costs[label as usize];
                if through < distances[from as usize] {
                    (distances[from as usize], ways[from as usize]) = (through, (state, label));
                    queue.push(through, from);
                }
            }
        }
        ticks as u64
    }

    /// Works out what the solver's distances need of each label's cost.
    pub fn saturate(&self, solver: &mut Solver) -> u64 {
        let Solver { distances, needed, .. } = solver;
        needed.clear();
        needed.resize(self.labels.len(), 0.0);
        let furthest = distances.iter().copied().fold(0.0, f64::max);
        let mut ticks = distances.len();
        for (&distance, incoming) in
            distances.iter().zip(self.incoming.iter()).filter(|(distance, _)| **distance < furthest)
        {
            ticks += 5 + incoming.len();
            for &(from, label) in incoming {
                let (drop, needed) =
                    (distances[from as usize] - distance, &mut needed[label as usize]);
                *needed = if drop > *needed { drop } else { *needed };
            }
        }
        ticks as u64
    }
}

/// Groups the operators that move a member by their relations on all members.
fn label(factors: &Factors, members: &[u32]) -> (Lists<u32>, Lists<u32>) {
    let mut ops: Vec<_> =
        members.iter().flat_map(|&factor| &factors.all[factor as usize].movers).copied().collect();
    ops.sort_unstable();
    ops.dedup();
    let mut relations = vec![UNTOUCHED; ops.len() * members.len()];
    for (&op, signature) in ops.iter().zip(relations.chunks_mut(members.len())) {
        for (factor, relation) in factors.touches.get(op as usize) {
            if let Some(place) = members.iter().position(|member| member == factor) {
                signature[place] = *relation;
            }
        }
    }
    let mut signatures = indexmap::IndexSet::with_capacity_and_hasher(
        ops.len(),
        foldhash::fast::FixedState::default(),
    );
    let labels: Vec<_> = relations
        .chunks(members.len())
        .map(|signature| signatures.insert_full(signature).0 as u32)
        .collect();
    let mut distinct = Lists::default();
    signatures.iter().for_each(|signature| distinct.push(signature.iter().copied()));
    (Lists::grouped(distinct.len(), labels.iter().copied().zip(ops.iter().copied())), distinct)
}
