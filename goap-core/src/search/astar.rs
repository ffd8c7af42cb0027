//! The one A* loop. It can stop after any expansion and go on later.

use std::any::Any;

use super::{
    open::{Entry, Open},
    prices::Prices,
    registry::{Node, Registry, StateId},
    stubborn::Sets,
};
use crate::{
    ActionRef, PlanError, State, StepCost,
    bits::{known_or, ones},
    goal::Compiled,
    heuristic::Estimator,
    model::price::price,
    task::{OpId, View},
};

/// Why the loop stopped.
pub enum Stop {
    Found(StateId),
    Exhausted,
    Paused,
    Full,
}

/// What one call works on.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub goal: &'a Compiled,
    pub start: &'a State,
    pub data: Option<&'a dyn Any>,
}

/// Why states were thrown away, where that bears on the answer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Losses {
    pub out_of_range: bool,
    pub broke_invariant: bool,
}

#[derive(Clone, Debug, Default)]
pub struct AStar {
    pub prices: Prices,
    pub registry: Registry,
    pub estimator: Estimator,
    pub expanded: u64,
    pub losses: Losses,
    open: Open,
    sets: Sets,
    parent: Vec<u64>,
    child: Vec<u64>,
    applicable: Vec<u64>,
}

impl AStar {
    /// Opens the start state, under the prices that are loaded.
    #[inline]
    pub fn begin(&mut self, job: Job<'_>) {
        let task = &job.goal.task;
        task.layout.pack(job.start, &mut self.parent);
        self.child.resize(self.parent.len(), 0);
        self.applicable.resize(self.prices.enabled.len(), 0);
        self.registry.clear(self.parent.len());
        self.open.clear();
        self.losses = Losses::default();
        let mut estimate = 0.0;
        if let Some(heuristic) = &job.goal.heuristic {
            if job.goal.techniques.learned_heuristic {
                self.estimator.prepare(heuristic, &self.parent, &self.prices.least);
            } else {
                self.estimator.prepare(
                    heuristic,
                    &self.parent,
                    &self.prices.without_learning(task),
                );
            }
            estimate = self.estimator.estimate(heuristic, &self.parent);
        }
        let slot = self.registry.find::<0>(&self.parent).err().unwrap_or_default();
        let id = self.registry.insert(slot, &self.parent, Node::ROOT);
        if !task.invariant.holds(&task.atoms, &task.view(&self.parent, job.start)) {
            self.losses.broke_invariant = true;
        } else if estimate.is_finite() {
            self.open.push(Entry::new(estimate, 0, estimate, id));
        }
    }

    /// Expands states until `expanded` reaches `until`, or more than `max_states` are stored.
    #[inline]
    pub fn run(&mut self, job: Job<'_>, until: u64, max_states: usize) -> Result<Stop, PlanError> {
        match self.parent.len() {
            1 => self.run_with::<1>(job, until, max_states),
            2 => self.run_with::<2>(job, until, max_states),
            _ => self.run_with::<0>(job, until, max_states),
        }
    }

    #[inline(never)]
    fn run_with<const W: usize>(
        &mut self,
        job: Job<'_>,
        until: u64,
        max_states: usize,
    ) -> Result<Stop, PlanError> {
        let task = &job.goal.task;
        let words = known_or::<W>(self.parent.len());
        while let Some(entry) = self.open.pop() {
            let id = entry.id();
            let mut node = self.registry.nodes[id as usize];
            if node.close() {
                continue;
            }
            let state = self.registry.state::<W>(id);
            if entry.may_be_goal() && task.is_goal(&task.view(state, job.start)) {
                return Ok(Stop::Found(id));
            }
            if self.expanded >= until || self.registry.nodes.len() > max_states {
                self.open.push(entry);
                return Ok(if self.expanded >= until { Stop::Paused } else { Stop::Full });
            }
            self.parent[..words].copy_from_slice(state);
            self.registry.nodes[id as usize] = node;
            self.expanded += 1;
            self.expand::<W>(job, entry, node)?;
        }
        Ok(Stop::Exhausted)
    }

    #[inline]
    fn expand<const W: usize>(
        &mut self,
        job: Job<'_>,
        entry: Entry,
        node: Node,
    ) -> Result<(), PlanError> {
        let task = &job.goal.task;
        let words = known_or::<W>(self.parent.len());
        let (parent, child) = (&self.parent[..words], &mut self.child[..words]);
        let view = task.view(parent, job.start);
        task.successors.applicable(parent, &mut self.applicable);
        if let Some(stubborn) = &job.goal.stubborn {
            stubborn.prune(task, &view, &self.prices.enabled, &mut self.applicable, &mut self.sets);
        }
        for (word, (applicable, enabled)) in
            self.applicable.iter().zip(&self.prices.enabled).enumerate()
        {
            for op in ones(applicable & enabled).map(|bit| 64 * word + bit) {
                let operator = &task.operators[op];
                let mut cost = self.prices.least[op];
                child.copy_from_slice(parent);
                child[0] = operator.program.first_word.apply(parent[0]);
                if !operator.is_plain {
                    let rest = &operator.precondition.rest;
                    if !(rest.is_trivial() || rest.holds(&view)) {
                        continue;
                    }
                    if operator.program.finish(&view, child).is_err() {
                        self.losses.out_of_range = true;
                        continue;
                    }
                    if operator.guards_invariant
                        && !task.invariant.holds(&task.atoms, &task.view(child, job.start))
                    {
                        self.losses.broke_invariant = true;
                        continue;
                    }
                    if operator.has_dynamic_cost {
                        let Some(step) = self.prices.step(job, op as OpId, &view)? else {
                            continue;
                        };
                        cost = step.total;
                    }
                }
                let way = node.then(entry.id(), op as OpId, cost);
                let id = match self.registry.find::<W>(child) {
                    Err(slot) => self.registry.insert(slot, child, way),
                    Ok(id) if self.registry.nodes[id as usize].improve(way) => id,
                    Ok(_) => continue,
                };
                let estimate =
                    job.goal.heuristic.as_ref().map_or(0.0, |h| self.estimator.estimate(h, child));
                if estimate.is_finite() {
                    let bound = no_less_than(entry.bound(), way.cost + estimate);
                    self.open.push(Entry::new(bound, way.free_steps(), estimate, id));
                }
            }
        }
        Ok(())
    }
}

/// A child's plans are among its parent's, so its bound is no lower. One that is higher only by
/// rounding must tie as well, or equally good orders of steps would all be searched.
#[inline]
fn no_less_than(parent: f64, child: f64) -> f64 {
    if child <= parent * (1.0 + 16.0 * f64::EPSILON) { parent } else { child }
}

impl Prices {
    /// The cost of the operator in this state, if it has one.
    #[inline(always)]
    pub fn step(
        &self,
        job: Job<'_>,
        op: OpId,
        view: &View<'_>,
    ) -> Result<Option<StepCost>, PlanError> {
        let task = &job.goal.task;
        let (operator, learned) = (task.operator(op), self.learned[op as usize]);
        if operator.has_dynamic_cost {
            return price(ActionRef::new(&task.domain, operator.action), view, learned, job.data);
        }
        Ok(Some(operator.tariff.layered(operator.tariff.fixed, 0.0, learned)))
    }
}
