//! A domain compiled for one goal: packed states, atoms and operators.

mod clause;
mod layout;
mod matcher;
mod operator;
mod relevance;
mod successors;

pub use clause::{Atom, AtomId, Clause};
pub use layout::{Field, Layout, VarId, View};
pub use matcher::Matcher;
pub use operator::{Impact, OpId, Operator, Update};

use self::{clause::Atomizer, relevance::Relevance, successors::Successors};
use crate::{
    Techniques,
    model::{
        Domain, State,
        rules::{Formula, Test},
    },
};

/// Splitting alternatives stops here, which keeps operator ids within [`OPERATOR_BITS`].
const MAX_SPLIT_OPERATORS: usize = 1_000_000;
pub const OPERATOR_BITS: u32 = 21;

#[derive(Debug)]
pub struct Task {
    pub domain: Domain,
    pub layout: Layout,
    pub atoms: Vec<Atom>,
    /// The test that each atom stands for.
    pub tests: Vec<Test>,
    pub operators: Vec<Operator>,
    /// The goal holds when one of these does.
    pub goals: Vec<Clause>,
    pub invariant: Clause,
    pub successors: Successors,
    /// For each variable, the operators that may change it, and how.
    pub writers: Vec<Vec<(OpId, Update)>>,
    /// For each fact, whether it can matter to the goal.
    pub relevant: Vec<bool>,
}

impl Task {
    pub fn compile(domain: &Domain, goal: &Formula, techniques: Techniques) -> Self {
        let relevant = if techniques.relevance {
            Relevance::to(goal, domain)
        } else {
            Relevance::everything(domain)
        };
        let layout = Layout::new(domain, goal, &relevant, techniques.saturation);
        let mut atomizer = Atomizer { layout: &layout, atoms: indexmap::IndexMap::default() };
        let goals = atomizer.alternatives(goal, techniques.splitting);
        let invariant = atomizer.clause(&domain.0.invariant);
        let mut guarded = vec![false; layout.variables.len()];
        domain.0.invariant.for_each_fact(&mut |fact| {
            layout.var_of(fact).into_iter().for_each(|var| guarded[var as usize] = true);
        });
        let mut operators = Vec::new();
        for action in domain.actions().filter(|action| relevant.rules[action.id().index()]) {
            let split = techniques.splitting && operators.len() < MAX_SPLIT_OPERATORS;
            operators.extend(operator::operators(
                action.id(),
                action.rule(),
                (&relevant, &guarded),
                &mut atomizer,
                split,
            ));
        }
        let (tests, atoms): (Vec<_>, Vec<_>) = atomizer.atoms.into_iter().unzip();
        let mut writers = vec![Vec::new(); layout.variables.len()];
        for (id, operator) in (0..).zip(&operators) {
            for impact in &operator.impacts {
                writers[impact.var as usize].push((id, impact.update));
            }
        }
        Self {
            domain: domain.clone(),
            successors: Successors::new(&atoms, &operators, &layout, techniques.tables),
            layout,
            atoms,
            tests,
            operators,
            goals,
            invariant,
            writers,
            relevant: relevant.facts,
        }
    }

    #[inline]
    pub fn atom(&self, atom: AtomId) -> &Atom {
        &self.atoms[atom as usize]
    }

    #[inline]
    pub fn operator(&self, op: OpId) -> &Operator {
        &self.operators[op as usize]
    }

    #[inline]
    pub fn view<'a>(&'a self, packed: &'a [u64], start: &'a State) -> View<'a> {
        View { layout: &self.layout, packed, start }
    }

    #[inline]
    pub fn is_goal(&self, view: &View<'_>) -> bool {
        self.goals.iter().any(|goal| goal.holds(&self.atoms, view))
    }

    /// The operators that may turn the atom true. One can appear twice.
    pub fn achievers(&self, atom: AtomId) -> impl Iterator<Item = OpId> + Clone {
        let atom = self.atom(atom);
        let writers = self.writers[atom.var as usize].iter();
        writers.filter(|(_, update)| update.may_achieve(atom)).map(|&(op, _)| op)
    }

    /// The atoms that every alternative of the goal has.
    pub fn common_goal_atoms(&self) -> impl Iterator<Item = AtomId> {
        let first = self.goals.first().into_iter().flat_map(|goal| goal.atoms.iter().copied());
        first.filter(|atom| {
            self.goals[1..].iter().all(|goal| goal.atoms.binary_search(atom).is_ok())
        })
    }

    /// The operators of one action.
    pub fn operators_of(&self, action: crate::ActionId) -> std::ops::Range<usize> {
        let first = self.operators.partition_point(|operator| operator.action < action);
        first..self.operators.partition_point(|operator| operator.action <= action)
    }

    pub fn has_counters(&self) -> bool {
        self.writers.iter().flatten().any(|(_, update)| matches!(update, Update::Add(_)))
    }
}
