//! A tree laid flat, and how far it has run. Nothing here recurses, and a whole run visits each
//! node twice.

use std::{collections::HashSet, sync::Arc};

use goap_core::ActionId;

use super::Work;
use crate::{Execution, PlanNode};

/// A step that has yet to finish.
pub(super) struct Step {
    pub node: Arc<PlanNode>,
    pub work: Work,
    pub action: Option<ActionId>,
    pub declared: f64,
    /// The declared cost times the learned multiplier.
    pub expected: f64,
}

/// A node. Its first child is the next slot.
struct Slot {
    parent: Option<usize>,
    next_sibling: Option<usize>,
    execution: Execution,
    unfinished_children: usize,
    step: Option<Step>,
}

pub(super) struct Course {
    slots: Vec<Slot>,
    /// The tree's place in the history.
    pub plan: usize,
    /// The expected cost of the pending steps.
    pub to_go: f64,
    /// The steps that can start.
    pub ready: Vec<usize>,
    /// The steps that failed or were refused, and wait for a decision.
    pub failed: Vec<usize>,
}

enum Move {
    Enter(usize),
    Leave(usize),
}

impl Course {
    pub fn lay_out(tree: &PlanNode, plan: usize, max_depth: usize) -> Result<Self, String> {
        let (mut slots, mut ids) = (Vec::<Slot>::new(), HashSet::new());
        // The latest slot at each depth, on the way down to the present one.
        let mut path = Vec::<usize>::new();
        let mut stack = vec![(tree, 0)];
        while let Some((node, depth)) = stack.pop() {
            let id = &node.id;
            if depth >= max_depth {
                return Err(format!("{id:?} lies deeper than the limit of {max_depth} levels"));
            }
            if id.is_empty() {
                return Err(format!("the node {:?} has no id", node.description));
            }
            if !ids.insert(id) {
                return Err(format!("two nodes have the id {id:?}"));
            }
            let is_leaf = node.children.is_empty();
            if is_leaf && node.assignee.is_none() && depth > 0 {
                return Err(format!("{id:?} has neither an assignee nor children"));
            }
            if let Some(&sibling) = path.get(depth) {
                slots[sibling].next_sibling = Some(slots.len());
            }
            path.truncate(depth);
            let step = (is_leaf && node.assignee.is_some()).then(|| Step {
                node: Arc::new(node.clone()),
                work: Work::of(node),
                action: None,
                declared: 1.0,
                expected: 1.0,
            });
            slots.push(Slot {
                parent: path.last().copied(),
                next_sibling: None,
                execution: node.execution,
                unfinished_children: node.children.len(),
                step,
            });
            path.push(slots.len() - 1);
            stack.extend(node.children.iter().rev().map(|child| (child, depth + 1)));
        }
        Ok(Self { slots, plan, to_go: 0.0, ready: Vec::new(), failed: Vec::new() })
    }

    pub fn step(&self, index: usize) -> Option<&Step> {
        self.slots[index].step.as_ref()
    }

    pub fn pending(&self) -> impl Iterator<Item = (usize, &Step)> {
        self.slots.iter().enumerate().filter_map(|(index, slot)| Some((index, slot.step.as_ref()?)))
    }

    pub fn pending_mut(&mut self) -> impl Iterator<Item = &mut Step> {
        self.slots.iter_mut().filter_map(|slot| slot.step.as_mut())
    }

    pub fn failed_steps(&self) -> impl Iterator<Item = &Step> {
        self.failed.iter().filter_map(|&index| self.step(index))
    }

    /// Before the start, drops the steps that need not run. They are visited from left to right.
    pub fn pass_over(&mut self, mut is_done: impl FnMut(&Step) -> bool) {
        for slot in &mut self.slots {
            slot.step.take_if(|step| is_done(step));
        }
    }

    /// Whether two steps may run at the same time.
    pub fn are_parallel(&self, mut one: usize, mut other: usize) -> bool {
        while one != other {
            let later = if one > other { &mut one } else { &mut other };
            *later = self.slots[*later].parent.unwrap_or(0);
        }
        self.slots[one].execution == Execution::Parallel
    }

    pub fn start(&mut self) {
        self.to_go = self.pending().map(|(_, step)| step.expected).sum();
        self.advance(Move::Enter(0));
    }

    pub fn finish(&mut self, index: usize) {
        self.to_go -= self.slots[index].step.take().map_or(0.0, |step| step.expected);
        self.advance(Move::Leave(index));
    }

    fn advance(&mut self, first: Move) {
        let mut moves = vec![first];
        while let Some(next) = moves.pop() {
            match next {
                Move::Enter(index) => {
                    let slot = &self.slots[index];
                    if self.has_parallel_parent(index) {
                        moves.extend(slot.next_sibling.map(Move::Enter));
                    }
                    match (&slot.step, slot.unfinished_children) {
                        (Some(_), _) => self.ready.push(index),
                        (None, 0) => moves.push(Move::Leave(index)),
                        (None, _) => moves.push(Move::Enter(index + 1)),
                    }
                }
                Move::Leave(index) => {
                    let Slot { parent: Some(parent), next_sibling, .. } = self.slots[index] else {
                        continue;
                    };
                    self.slots[parent].unfinished_children -= 1;
                    if self.slots[parent].unfinished_children == 0 {
                        moves.push(Move::Leave(parent));
                    } else if !self.has_parallel_parent(index) {
                        moves.extend(next_sibling.map(Move::Enter));
                    }
                }
            }
        }
    }

    fn has_parallel_parent(&self, index: usize) -> bool {
        let parent = self.slots[index].parent;
        parent.is_some_and(|parent| self.slots[parent].execution == Execution::Parallel)
    }
}
