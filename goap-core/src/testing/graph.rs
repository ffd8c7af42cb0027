//! Dijkstra's search over whole states. It uses nothing that the planner compiles.

use std::{cmp::Reverse, collections::BinaryHeap};

use foldhash::{HashMap, HashMapExt};

use crate::{PlanError, Query, State};

/// The cost of a path, and then how many of its steps are free.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Length {
    pub cost: f64,
    pub free_steps: usize,
}

impl Length {
    const ZERO: Self = Self { cost: 0.0, free_steps: 0 };
    const ENDLESS: Self = Self { cost: f64::INFINITY, free_steps: 0 };

    fn then(self, cost: f64) -> Self {
        Self { cost: self.cost + cost, free_steps: self.free_steps + usize::from(cost == 0.0) }
    }
}

/// The states that a query can reach, or the nearest of them. The start is the first.
pub struct Graph {
    pub states: Vec<State>,
    /// The shortest path found from the start to each state.
    pub lengths: Vec<Length>,
    /// The length of the nearest state left unexpanded. Shorter paths are all known.
    pub horizon: Option<Length>,
    /// For each state, where steps into it come from, and their costs.
    arrivals: Vec<Vec<(usize, f64)>>,
}

impl Graph {
    pub fn explore(query: Query<'_>, max_states: usize) -> Result<Self, PlanError> {
        let domain = query.goal.domain();
        let invariant = &domain.0.invariant;
        let actions: Vec<_> = (domain.actions())
            .filter(|action| !query.disabled.contains(&action.id()))
            .filter(|&action| !query.host.veto.is_some_and(|forbids| forbids(action)))
            .collect();
        let (mut states, mut arrivals, mut horizon) = (Vec::new(), Vec::new(), None);
        let (mut ids, mut frontier) = (HashMap::new(), Frontier::default());
        let mut next = query.state.clone();
        if invariant.holds(&next) {
            ids.insert(next.values.clone(), 0);
            states.push(next.clone());
            arrivals.push(Vec::new());
            frontier.offer(0, Length::ZERO);
        }
        while let Some((from, length)) = frontier.pop() {
            if states.len() > max_states {
                horizon = Some(length);
                break;
            }
            let state = states[from].clone();
            for action in actions.iter().filter(|action| action.can_run(&state)) {
                if action.apply(&state, &mut next).is_err() || !invariant.holds(&next) {
                    continue;
                }
                let Some(cost) = action.price(&state, query.multipliers, query.host)? else {
                    continue;
                };
                let to = ids.get(&next.values).copied().unwrap_or_else(|| {
                    ids.insert(next.values.clone(), states.len());
                    states.push(next.clone());
                    arrivals.push(Vec::new());
                    states.len() - 1
                });
                arrivals[to].push((from, cost.total));
                frontier.offer(to, length.then(cost.total));
            }
        }
        Ok(Self { states, lengths: frontier.lengths, horizon, arrivals })
    }

    /// The shortest path from each state to one that passes the test, within this graph.
    pub fn distances_to(&self, is_goal: impl Fn(&State) -> bool) -> Vec<Length> {
        let mut frontier = Frontier::default();
        frontier.lengths.resize(self.states.len(), Length::ENDLESS);
        for (id, _) in self.states.iter().enumerate().filter(|(_, state)| is_goal(state)) {
            frontier.offer(id, Length::ZERO);
        }
        while let Some((to, length)) = frontier.pop() {
            for &(from, cost) in &self.arrivals[to] {
                frontier.offer(from, length.then(cost));
            }
        }
        frontier.lengths
    }

    /// The shortest path found from the start to a state that passes the test.
    pub fn nearest(&self, is_goal: impl Fn(&State) -> bool) -> Option<Length> {
        let found = self.states.iter().zip(&self.lengths).filter(|(state, _)| is_goal(state));
        found.map(|(_, &length)| length).reduce(|a, b| if b < a { b } else { a })
    }

    /// Whether costs add up without rounding, so that ties between plans are beyond doubt.
    pub fn has_exact_costs(&self) -> bool {
        let is_exact = |cost: f64| cost < 1e6 && (cost * 65536.0).fract() == 0.0;
        self.arrivals.iter().flatten().all(|&(_, cost)| is_exact(cost))
    }
}

#[derive(Default)]
struct Frontier {
    lengths: Vec<Length>,
    /// Bits of floats that are not negative sort as the floats do.
    heap: BinaryHeap<Reverse<(u64, usize, usize)>>,
}

impl Frontier {
    fn offer(&mut self, id: usize, length: Length) {
        self.lengths.resize(self.lengths.len().max(id + 1), Length::ENDLESS);
        if length < self.lengths[id] {
            self.lengths[id] = length;
            self.heap.push(Reverse((length.cost.to_bits(), length.free_steps, id)));
        }
    }

    fn pop(&mut self) -> Option<(usize, Length)> {
        loop {
            let Reverse((bits, free_steps, id)) = self.heap.pop()?;
            let length = Length { cost: f64::from_bits(bits), free_steps };
            if length == self.lengths[id] {
                return Some((id, length));
            }
        }
    }
}
