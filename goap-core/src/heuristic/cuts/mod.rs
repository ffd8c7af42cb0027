//! LM-cut (Helmert and Domshlak, 2009), made incremental (Pommerening and Helmert, 2013) and lazy.
//!
//! A state inherits its parent's landmarks, except those that hold the step between them. That
//! bound is free. Only when the state is next in line are new cuts sought, and only until its
//! bound has risen. Cuts are the quick ones of Lauer and Fickert (2020), with their tie-breaking.

mod distances;
mod graph;

use std::{ops::Range, sync::Arc};

use foldhash::HashMap;

use self::{distances::Distances, graph::Graph};
use crate::{
    heuristic::Allowance,
    lists::Lists,
    task::{Atom, OpId, Task},
};

/// Past this, all landmarks are forgotten, and found again where they are needed.
const MAX_CACHE_BYTES: usize = 64 << 20;

#[derive(Clone, Debug)]
pub struct Cuts {
    graph: Arc<Graph>,
    max_bytes: usize,
    /// All the cuts of a long plan take time in its square. Past this, children find the rest.
    max_ticks: u64,
    atoms: Vec<Atom>,
    /// By operator, with a last 0 for reaching the goal.
    costs: Vec<f64>,
    /// What the landmarks of the last state leave of them.
    left: Vec<f64>,
    estimate: f64,
    distances: Distances,
    cache: Cache,
    zone: Vec<u32>,
    in_zone: Vec<bool>,
    cut: Vec<OpId>,
}

#[derive(Clone, Debug, Default)]
struct Cache {
    /// Each landmark's operators, in order, and its cost.
    landmarks: Lists<OpId>,
    weights: Vec<f64>,
    members: Vec<u32>,
    /// Each state's landmarks in `members`, and whether it has no more.
    states: HashMap<u32, (Range<u32>, bool)>,
}

impl Cuts {
    pub fn new(task: &Task, costs: &[f64], allowance: Allowance) -> Option<Self> {
        let graph = Graph::new(task, costs, allowance)?;
        Some(Self {
            max_bytes: allowance.bytes.min(graph.bytes() + MAX_CACHE_BYTES),
            max_ticks: if allowance.smooth {
                200_000
            } else {
                2_000_000 + 200 * graph.edges() as u64
            },
            graph: Arc::new(graph),
            atoms: task.atoms.clone(),
            costs: [costs, &[0.0]].concat(),
            left: Vec::new(),
            estimate: 0.0,
            distances: Distances::default(),
            cache: Cache::default(),
            zone: Vec::new(),
            in_zone: vec![false; task.atoms.len() + 2],
            cut: Vec::new(),
        })
    }

    pub fn bytes(&self) -> usize {
        let cache = &self.cache;
        self.graph.bytes()
            + 4 * (cache.landmarks.items().len() + cache.members.len())
            + 12 * cache.weights.len()
            + 24 * cache.states.len()
    }

    pub fn forget(&mut self) {
        self.cache = Cache::default();
    }

    /// The estimate for state `id`, which `arrival` reached from a parent by an operator.
    pub fn review(
        &mut self,
        id: u32,
        arrival: Option<(u32, OpId)>,
        state: &[u64],
        slack: f64,
        ticks: &mut u64,
    ) -> f64 {
        if self.bytes() > self.max_bytes {
            self.forget();
        }
        let first = self.cache.members.len() as u32;
        let own = self.cache.states.get(&id).cloned();
        let mut is_complete = own.as_ref().is_some_and(|(_, is_complete)| *is_complete);
        let inherited = || {
            arrival.and_then(|(parent, op)| {
                Some((self.cache.states.get(&parent)?.0.clone(), Some(op)))
            })
        };
        let known = own.map(|(members, _)| (members, None)).or_else(inherited);
        // Children inherit from a state, so one with nothing to go on is judged in full.
        let slack = if known.is_some() { slack } else { f64::INFINITY };

        self.left.clone_from(&self.costs);
        self.estimate = 0.0;
        *ticks += 100 + self.left.len() as u64 / 4;
        if let Some((members, step)) = known {
            for index in members {
                let landmark = self.cache.members[index as usize];
                if step.is_none_or(|op| {
                    self.cache.landmarks.get(landmark as usize).binary_search(&op).is_err()
                }) {
                    *ticks += self.adopt(landmark);
                }
            }
        }
        if !is_complete {
            is_complete = self.find_more(state, slack, ticks);
        }
        if self.estimate.is_finite() {
            self.cache.states.insert(id, (first..self.cache.members.len() as u32, is_complete));
        }
        self.estimate
    }

    /// The estimate for the last state's child by this operator.
    #[inline]
    pub fn after(&self, op: usize) -> f64 {
        let rest = self.estimate - (self.costs[op] - self.left[op]);
        // The difference is rounded, and must not make a goal look distant.
        if rest > self.estimate * 1e-9 { rest } else { 0.0 }
    }

    #[inline]
    fn adopt(&mut self, landmark: u32) -> u64 {
        let (ops, weight) =
            (self.cache.landmarks.get(landmark as usize), self.cache.weights[landmark as usize]);
        self.cache.members.push(landmark);
        self.estimate += weight;
        for &op in ops {
            let left = &mut self.left[op as usize];
            // A crumb left by rounding would cost a cut of its own.
            *left = if *left - weight > weight * 1e-9 { *left - weight } else { 0.0 };
        }
        10 + ops.len() as u64
    }

    /// Says whether it found all that there are.
    fn find_more(&mut self, state: &[u64], slack: f64, ticks: &mut u64) -> bool {
        let deadline = *ticks + self.max_ticks;
        let holding =
            (0..).zip(&self.atoms).filter(|(_, atom)| atom.holds(state)).map(|(id, _)| id);
        *ticks += self.distances.compute(&self.graph, holding, &self.left);
        loop {
            match self.distances.atoms[self.graph.goal as usize] {
                0.0 => return true,
                f64::INFINITY => {
                    self.estimate = f64::INFINITY;
                    return true;
                }
                _ => *ticks += self.find_cut(),
            }
            self.cache.weights.push(
                self.cut.iter().map(|&op| self.left[op as usize]).fold(f64::INFINITY, f64::min),
            );
            self.cache.landmarks.push(self.cut.iter().copied());
            *ticks += self.adopt(self.cache.weights.len() as u32 - 1);
            if self.estimate > slack || *ticks > deadline {
                return false;
            }
            *ticks += self.distances.lower(&self.graph, &self.cut, &self.left);
        }
    }

    /// Grows a zone from the goal through free rules; the cut is all that enters it from outside.
    fn find_cut(&mut self) -> u64 {
        let (graph, distances, left) = (&*self.graph, &self.distances, &self.left);
        let in_zone = &mut self.in_zone;
        let is_reached = |rule: &&u32| distances.missing[**rule as usize] == 0;
        let cost = |rule: u32| left[graph.operators[rule as usize] as usize];
        let enters = |rule: u32, in_zone: &[bool]| {
            !graph.needs.get(rule as usize).iter().any(|&atom| in_zone[atom as usize])
        };
        // An atom that no free rule gives ends the zone there, which keeps the cut small.
        let is_border =
            |atom: u32| !graph.givers.get(atom as usize).iter().any(|&rule| cost(rule) == 0.0);
        self.zone.clear();
        self.zone.push(graph.goal);
        in_zone[graph.goal as usize] = true;
        self.cut.clear();
        let (mut next, mut ticks) = (0, 0);
        while let Some(&atom) = self.zone.get(next) {
            next += 1;
            ticks += 10 + 5 * graph.givers.get(atom as usize).len() as u64;
            for &rule in graph.givers.get(atom as usize).iter().filter(is_reached) {
                if cost(rule) > 0.0 {
                    self.cut.push(rule);
                } else if enters(rule, in_zone) {
                    let needs = graph.needs.get(rule as usize).iter().copied();
                    let most = needs
                        .clone()
                        .map(|need| distances.atoms[need as usize])
                        .fold(0.0, f64::max);
                    let mut dearest = needs.filter(|&need| distances.atoms[need as usize] == most);
                    let only = dearest.clone().nth(1).is_none();
                    let border = dearest.clone().find(|&need| only || is_border(need));
                    let Some(chosen) = border.or_else(|| dearest.next()) else { continue };
                    in_zone[chosen as usize] = true;
                    self.zone.push(chosen);
                }
            }
        }
        self.cut.retain(|&rule| enters(rule, in_zone));
        self.cut.iter_mut().for_each(|rule| *rule = graph.operators[*rule as usize]);
        self.cut.sort_unstable();
        self.cut.dedup();
        self.zone.iter().for_each(|&atom| in_zone[atom as usize] = false);
        ticks + 8 * self.cut.len() as u64
    }
}
