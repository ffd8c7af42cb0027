//! h^max: what each atom costs if a rule waits only for its dearest need.

use super::graph::Graph;
use crate::{heuristic::queue::Queue, task::OpId};

#[derive(Clone, Debug, Default)]
pub struct Distances {
    pub atoms: Vec<f64>,
    /// For each rule, the needs not yet reached.
    pub missing: Vec<u32>,
    /// For each rule that is reached, its dearest need.
    supporters: Vec<u32>,
    queue: Queue,
}

impl Distances {
    /// Stops as soon as the goal proves free, as nothing more is then needed.
    pub fn compute(
        &mut self,
        graph: &Graph,
        holding: impl Iterator<Item = u32>,
        costs: &[f64],
    ) -> u64 {
        self.atoms.clear();
        self.atoms.resize(graph.always as usize + 1, f64::INFINITY);
        self.missing.clone_from(&graph.need_counts);
        self.supporters.resize(self.missing.len(), 0);
        self.queue.clear();
        for atom in holding.chain([graph.always]) {
            self.atoms[atom as usize] = 0.0;
            self.queue.push(0.0, atom);
        }
        let mut ticks = self.atoms.len() + self.missing.len() / 8;
        while let Some((distance, atom)) = self.queue.pop() {
            if distance > self.atoms[atom as usize] {
                continue;
            }
            let needers = graph.needers.get(atom as usize);
            ticks += 10 + 3 * needers.len();
            for &rule in needers {
                let missing = &mut self.missing[rule as usize];
                *missing -= 1;
                if *missing == 0 {
                    self.supporters[rule as usize] = atom;
                    self.fire(graph, rule as usize, distance, costs);
                }
            }
            if self.atoms[graph.goal as usize] == 0.0 {
                break;
            }
        }
        ticks as u64
    }

    /// Brings the distances up to date after these operators have become cheaper.
    pub fn lower(&mut self, graph: &Graph, cheaper: &[OpId], costs: &[f64]) -> u64 {
        self.queue.clear();
        let mut ticks = 8 * cheaper.len();
        for &rule in cheaper.iter().flat_map(|&op| graph.rules.get(op as usize)) {
            if self.missing[rule as usize] == 0 {
                self.refire(graph, rule as usize, costs);
            }
        }
        while let Some((distance, atom)) = self.queue.pop() {
            if distance > self.atoms[atom as usize] {
                continue;
            }
            let needers = graph.needers.get(atom as usize);
            ticks += 20 + 4 * needers.len();
            for &rule in needers {
                if self.supporters[rule as usize] == atom && self.missing[rule as usize] == 0 {
                    self.refire(graph, rule as usize, costs);
                }
            }
        }
        ticks as u64
    }

    #[inline]
    fn refire(&mut self, graph: &Graph, rule: usize, costs: &[f64]) {
        let needs = graph.needs.get(rule).iter().map(|&atom| (self.atoms[atom as usize], atom));
        let (distance, supporter) =
            needs.fold((-1.0, 0), |most, need| if need.0 > most.0 { need } else { most });
        self.supporters[rule] = supporter;
        self.fire(graph, rule, distance, costs);
    }

    #[inline]
    fn fire(&mut self, graph: &Graph, rule: usize, ready_at: f64, costs: &[f64]) {
        let distance = ready_at + costs[graph.operators[rule] as usize];
        for &atom in graph.gives.get(rule) {
            if distance < self.atoms[atom as usize] {
                self.atoms[atom as usize] = distance;
                self.queue.push(distance, atom);
            }
        }
    }
}
