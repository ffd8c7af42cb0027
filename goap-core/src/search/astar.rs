//! The one A* loop. It can stop after any expansion and go on later.

use std::any::Any;

use super::{
    open::{Entry, Open},
    prices::Prices,
    registry::{Node, Registry, StateId},
};
use crate::{
    PlanError, State,
    bits::{count, known_or, ones},
    goal::Compiled,
    task::{OpId, View},
};

/// Work is counted in ticks of roughly a nanosecond, never by a clock. This many make one unit of
/// [effort](crate::Planner::effort), and one expansion of a small task's short search.
pub const TICKS: u64 = 128;

/// A state with this many successors is expanded only as far as the first that is as good.
const MANY_SUCCESSORS: u32 = 64;
/// Its estimate is then raised by more than the open list rounds one by.
const BEHIND_ITS_CHILD: f64 = 1.02;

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
    pub prices: &'a Prices,
    pub data: Option<&'a dyn Any>,
}

/// Steers the loop. Estimates are infinite for states that are proved to be dead ends.
pub trait Guide {
    /// Whether estimates are first drafts, which [`review`](Self::review) may raise.
    const DRAFTS: bool;

    /// Otherwise bounds prove nothing, and a state is not worth expanding again for a cheaper way.
    fn is_admissible(&self) -> bool {
        true
    }
    /// A better estimate for the state that is next in line. It may stop once that exceeds `slack`.
    fn review(&mut self, id: StateId, node: Node, state: &[u64], slack: f64) -> f64;
    /// Narrows the operators to try in that state.
    fn prune(&mut self, view: &View<'_>, applicable: &mut [u64]);
    /// The estimate for one of its children.
    fn estimate(&mut self, op: usize, child: &[u64]) -> f64;
    /// The ticks spent since the last call.
    fn take_ticks(&mut self) -> u64;
}

/// Why states were thrown away, where that bears on the answer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Losses {
    pub out_of_range: bool,
    pub broke_invariant: bool,
}

#[derive(Clone, Debug, Default)]
pub struct AStar {
    pub registry: Registry,
    pub expanded: u64,
    pub ticks: u64,
    pub losses: Losses,
    /// The bound of the last state taken up.
    pub bound: f64,
    open: Open,
    /// The entry that was next when the loop stopped.
    held: Option<Entry>,
    parent: Vec<u64>,
    child: Vec<u64>,
    applicable: Vec<u64>,
}

impl AStar {
    /// Opens the start state, with the estimate that `first` gives for it.
    #[inline]
    pub fn begin(&mut self, job: Job<'_>, first: impl FnOnce(&[u64]) -> f64) {
        let task = &job.goal.task;
        task.layout.pack(job.start, &mut self.parent);
        self.child.resize(self.parent.len(), 0);
        self.applicable.resize(job.prices.enabled.len(), 0);
        self.registry.clear(self.parent.len());
        self.open.clear();
        (self.expanded, self.ticks, self.losses, self.held) = (0, 0, Losses::default(), None);
        self.bound = first(&self.parent);
        let probe = self.registry.find::<0>(&self.parent).err().unwrap_or_default();
        let id = self.registry.insert(probe, &self.parent, Node::ROOT);
        if !task.invariant.holds(&task.atoms, &task.view(&self.parent, job.start)) {
            self.losses.broke_invariant = true;
        } else if self.bound.is_finite() {
            self.held = Some(Entry::new(self.bound, 0, self.bound, id));
        }
    }

    /// The memory in use, in bytes.
    #[cfg(feature = "testing")]
    pub fn bytes(&self) -> usize {
        self.registry.bytes() + self.open.bytes()
    }

    /// The bytes that it would use if its table of states had just doubled.
    pub fn claim(&self) -> usize {
        self.registry.nodes.len() * Registry::bytes_per_state(self.parent.len()) + self.open.bytes()
    }

    /// Whether a quarter of its expansions or more lie on the way to the state that is next.
    pub fn goes_straight(&self) -> bool {
        let parent = |&id: &StateId| (id != 0).then(|| self.registry.nodes[id as usize].parent);
        let depth = std::iter::successors(self.held.map(Entry::id), parent).count();
        4 * depth as u64 >= self.expanded
    }

    /// Expands states until `ticks` reaches `until`, or more than `max_states` are stored.
    #[inline]
    pub fn run(
        &mut self,
        job: Job<'_>,
        guide: &mut impl Guide,
        until: u64,
        max_states: usize,
    ) -> Result<Stop, PlanError> {
        match self.parent.len() {
            1 => self.run_with::<1, _>(job, guide, until, max_states),
            2 => self.run_with::<2, _>(job, guide, until, max_states),
            _ => self.run_with::<0, _>(job, guide, until, max_states),
        }
    }

    #[inline(never)]
    fn run_with<const W: usize, G: Guide>(
        &mut self,
        job: Job<'_>,
        guide: &mut G,
        until: u64,
        max_states: usize,
    ) -> Result<Stop, PlanError> {
        let task = &job.goal.task;
        let words = known_or::<W>(self.parent.len());
        while let Some(entry) = self.held.take().or_else(|| self.open.pop(G::DRAFTS)) {
            let id = entry.id();
            let mut node = self.registry.nodes[id as usize];
            if node.close() {
                continue;
            }
            self.bound = entry.bound();
            let state = self.registry.state::<W>(id);
            let is_goal = || task.is_goal(&task.view(state, job.start));
            if !G::DRAFTS && entry.may_be_goal() && is_goal() {
                return Ok(Stop::Found(id));
            }
            if self.ticks >= until || self.registry.nodes.len() > max_states {
                self.held = Some(entry);
                return Ok(if self.ticks >= until { Stop::Paused } else { Stop::Full });
            }
            if G::DRAFTS {
                let estimate =
                    guide.review(id, node, state, entry.bound() * (1.0 + 1e-11) - node.cost);
                let mut revised = Entry::new(node.cost + estimate, node.free_steps(), estimate, id);
                if estimate > 0.0 || !is_goal() {
                    revised = revised.unless_rounding_of(entry);
                } else if revised.bound() <= entry.bound() {
                    return Ok(Stop::Found(id));
                }
                if revised.bound() > entry.bound() {
                    if estimate.is_finite() {
                        self.open.file(revised, entry);
                    }
                    self.ticks += guide.take_ticks();
                    continue;
                }
            }
            self.parent[..words].copy_from_slice(state);
            self.registry.nodes[id as usize] = node;
            self.expanded += 1;
            self.expand::<W, G>(job, guide, entry, node)?;
            self.ticks += guide.take_ticks();
        }
        Ok(Stop::Exhausted)
    }

    #[inline]
    fn expand<const W: usize, G: Guide>(
        &mut self,
        job: Job<'_>,
        guide: &mut G,
        entry: Entry,
        node: Node,
    ) -> Result<(), PlanError> {
        let task = &job.goal.task;
        let words = known_or::<W>(self.parent.len());
        let (parent, child) = (&self.parent[..words], &mut self.child[..words]);
        let view = task.view(parent, job.start);
        task.successors.applicable(parent, &mut self.applicable);
        let is_admissible = guide.is_admissible();
        let floor = if is_admissible { entry.bound() } else { 0.0 };
        guide.prune(&view, &mut self.applicable);
        let is_wide = self.applicable.len() > 1;
        let has_many = is_wide && count(&self.applicable) >= MANY_SUCCESSORS;
        let mut may_dive = is_admissible && (has_many || !job.goal.techniques.patience);
        // A small task's short search counts expansions alone.
        let (word_ticks, child_ticks) =
            if is_wide || G::DRAFTS { (4, 30 + 2 * words as u64) } else { (0, 0) };
        self.ticks += word_ticks * self.applicable.len() as u64;
        for (word, (applicable, enabled)) in
            self.applicable.iter().zip(&job.prices.enabled).enumerate()
        {
            for op in ones(applicable & enabled).map(|bit| 64 * word + bit) {
                let operator = &task.operators[op];
                // Where states are wide, this is far cheaper than making the child to find that out.
                if W == 0 && operator.program.changes_nothing(parent) {
                    continue;
                }
                self.ticks += child_ticks;
                let mut cost = job.prices.least[op];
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
                        let Some(step) = job.step(op as OpId, &view)? else { continue };
                        cost = step.total;
                    }
                }
                let way = node.then(entry.id(), op as OpId, cost);
                let id = match self.registry.find::<W>(child) {
                    Err(probe) => self.registry.insert(probe, child, way),
                    Ok(id) if is_admissible && self.registry.nodes[id as usize].improve(way) => id,
                    Ok(id) => {
                        // A state that is back for a second time gets all its children.
                        may_dive = may_dive && !self.registry.nodes[id as usize].is_step_of(way);
                        continue;
                    }
                };
                let estimate = guide.estimate(op, child);
                if estimate.is_finite() {
                    let next = Entry::new(
                        no_less_than(floor, way.cost + estimate),
                        way.free_steps(),
                        estimate,
                        id,
                    );
                    if G::DRAFTS {
                        self.open.file(next, entry);
                    } else {
                        self.open.push(next);
                    }
                    if may_dive && cost > 0.0 && next.bound() <= entry.bound() {
                        // The rest are made only if the search comes back, which under a good
                        // heuristic it does not.
                        self.registry.nodes[entry.id() as usize].reopen();
                        let behind = (cost + estimate) * BEHIND_ITS_CHILD;
                        self.open.push(Entry::new(floor, node.free_steps(), behind, entry.id()));
                        return Ok(());
                    }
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
