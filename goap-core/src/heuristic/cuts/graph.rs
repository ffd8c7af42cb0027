//! The task with its deletions ignored, as a graph between atoms and rules.

use crate::{
    heuristic::Allowance,
    lists::Lists,
    task::{AtomId, OpId, Task, Update},
};

/// Beyond this, building the graph and walking it cost more than they can save.
const MAX_EDGES: usize = 20_000_000;
const MAX_SMOOTH_EDGES: usize = 20_000;
/// An edge is listed from both ends, and shares in what is kept for each rule.
const EDGE_BYTES: usize = 24;

/// A rule is an operator with its sure effects, or with one guarded effect. Rules of one operator
/// share its cost. The last two atoms are "the goal holds" and "always".
#[derive(Debug)]
pub struct Graph {
    pub goal: u32,
    pub always: u32,
    /// For each rule. Those for the goal have the id after the last operator.
    pub operators: Vec<OpId>,
    pub needs: Lists<AtomId>,
    pub gives: Lists<AtomId>,
    pub need_counts: Vec<u32>,
    /// For each atom, the rules that need it, and those that give it.
    pub needers: Lists<u32>,
    pub givers: Lists<u32>,
    /// For each operator, its rules.
    pub rules: Lists<u32>,
}

impl Graph {
    pub fn edges(&self) -> usize {
        self.needs.items().len() + self.gives.items().len()
    }

    pub fn bytes(&self) -> usize {
        EDGE_BYTES * self.edges()
    }

    pub fn new(task: &Task, costs: &[f64], allowance: Allowance) -> Option<Self> {
        let most = if allowance.smooth { MAX_SMOOTH_EDGES } else { MAX_EDGES };
        let most = most.min(allowance.bytes / 2 / EDGE_BYTES);
        let (goal, always) = (task.atoms.len() as u32, task.atoms.len() as u32 + 1);
        let mut order: Vec<_> = (0..goal).collect();
        let key = |atom: AtomId| (task.atom(atom).var, task.atom(atom).only());
        order.sort_by_key(|&atom| key(atom));
        let having = |wanted| {
            &order[order.partition_point(|&a| key(a) < wanted)
                ..order.partition_point(|&a| key(a) <= wanted)]
        };
        let of_var = |var| {
            &order[order.partition_point(|&a| key(a).0 < var)
                ..order.partition_point(|&a| key(a).0 <= var)]
        };

        let (mut operators, mut needs, mut gives) =
            (Vec::new(), Lists::default(), Lists::default());
        let mut add = |op, mut wanted: Vec<AtomId>, mut given: Vec<AtomId>| {
            wanted.sort_unstable();
            wanted.dedup();
            wanted.extend(wanted.is_empty().then_some(always));
            given.retain(|atom| wanted.binary_search(atom).is_err());
            if !given.is_empty() {
                operators.push(op);
                needs.push(wanted);
                gives.push(given);
            }
            (needs.items().len() + gives.items().len() < most).then_some(())
        };
        for (op, operator) in
            (0..).zip(&task.operators).filter(|(op, _)| costs[*op as usize].is_finite())
        {
            let mut sure = Vec::new();
            for impact in &operator.impacts {
                let candidates = match impact.update {
                    Update::Set(code) => {
                        [having((impact.var, None)), having((impact.var, Some(code)))]
                    }
                    _ => [of_var(impact.var), &[]],
                };
                let achieved = candidates
                    .into_iter()
                    .flatten()
                    .copied()
                    .filter(|&atom| impact.update.may_achieve(task.atom(atom)));
                if impact.guard.is_empty() {
                    sure.extend(achieved);
                } else {
                    add(
                        op,
                        [&operator.precondition.atoms[..], &impact.guard].concat(),
                        achieved.collect(),
                    )?;
                }
            }
            add(op, operator.precondition.atoms.clone(), sure)?;
        }
        for clause in &task.goals {
            add(task.operators.len() as OpId, clause.atoms.clone(), vec![goal])?;
        }
        Some(Self {
            goal,
            always,
            need_counts: (0..operators.len()).map(|rule| needs.get(rule).len() as u32).collect(),
            needers: needs.inverted(task.atoms.len() + 2),
            givers: gives.inverted(task.atoms.len() + 2),
            rules: Lists::grouped(task.operators.len() + 1, operators.iter().copied().zip(0..)),
            operators,
            needs,
            gives,
        })
    }
}
