//! The task one variable at a time: the values that it can take, and how operators move it.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use crate::{
    lists::Lists,
    task::{AtomId, Field, Operator, Task, Update, VarId},
};

const MAX_VALUES: usize = 4096;

/// A variable that can change, with its possible values numbered from 0.
#[derive(Clone, Debug)]
pub struct Factor {
    pub field: Field,
    /// By code.
    values: Vec<u16>,
    codes: Vec<i64>,
    /// For each value, whether the goal accepts it; empty if it accepts all.
    pub goal: Vec<bool>,
    /// The operators that can change it.
    pub movers: Vec<u32>,
}

impl Factor {
    pub fn size(&self) -> usize {
        self.codes.len()
    }

    #[inline]
    pub fn value(&self, state: &[u64]) -> u32 {
        self.values[self.field.get(state) as usize].into()
    }
}

/// The pairs of values, from and to, that an operator allows a factor.
pub type Relation = Vec<(u16, u16)>;

#[derive(Clone, Debug)]
pub struct Factors {
    pub all: Vec<Factor>,
    pub relations: IndexSet<Relation, FixedState>,
    /// For each operator, the factors that it needs or changes, in order, each with its relation.
    pub touches: Lists<(u32, u32)>,
    /// For each operator, the factors that it can change.
    pub moved: Lists<u32>,
    pub bytes: usize,
}

impl Factors {
    /// Leaves out variables once their relations could come to more than `room` pairs.
    pub fn new(task: &Task, start: &[u64], costs: &[f64], mut room: usize) -> Self {
        let uses = uses(task, costs);
        let is_live = |op: u32| costs[op as usize].is_finite();
        let by_var: Vec<_> = task.common_goal_atoms().map(|id| (task.atom(id).var, id)).collect();
        let goal_atoms = Lists::grouped(task.layout.variables.len(), by_var.into_iter());
        let mut all = Vec::new();
        let mut factor_of = vec![None; task.layout.variables.len()];
        for (var, variable) in (0..).zip(&task.layout.variables) {
            let Some(count) = variable.codes() else { continue };
            let mut codes = vec![variable.field.get(start)];
            for &(_, update) in task.writers[var as usize].iter().filter(|(op, _)| is_live(*op)) {
                match update {
                    Update::Set(code) => codes.push(code),
                    _ => codes.extend(0..count as i64),
                }
            }
            codes.sort_unstable();
            codes.dedup();
            let [from_one, from_any, to_any] = uses[var as usize];
            let pairs = from_one + codes.len() * (from_any + codes.len() * to_any);
            if (2..=MAX_VALUES).contains(&codes.len()) && pairs <= room {
                room -= pairs;
                let mut values = vec![0; count];
                (0..).zip(&codes).for_each(|(value, &code)| values[code as usize] = value);
                let mut goal: Vec<_> = codes
                    .iter()
                    .map(|&code| accepts(task, goal_atoms.get(var as usize), var, code))
                    .collect();
                goal.truncate(if goal.contains(&false) { usize::MAX } else { 0 });
                factor_of[var as usize] = Some(all.len() as u32);
                all.push(Factor { field: variable.field, values, codes, goal, movers: Vec::new() });
            }
        }

        let mut factors = Self {
            all,
            relations: IndexSet::default(),
            touches: Lists::default(),
            moved: Lists::default(),
            bytes: 0,
        };
        let (mut vars, mut touches, mut moved, mut pairs) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (op, operator) in (0..).zip(&task.operators) {
            if is_live(op) {
                vars.extend(operator.precondition.atoms.iter().map(|&atom| task.atom(atom).var));
                vars.extend(operator.impacts.iter().map(|impact| impact.var));
                vars.sort_unstable();
                vars.dedup();
            }
            for (var, index) in
                vars.drain(..).filter_map(|var| Some((var, factor_of[var as usize]?)))
            {
                let factor = &mut factors.all[index as usize];
                relate(task, operator, var, factor, &mut pairs);
                if pairs.iter().any(|(from, to)| from != to) {
                    factor.movers.push(op);
                    moved.push(index);
                }
                let known = factors.relations.get_index_of(&pairs);
                factors.bytes += 16 + known.map_or(48 + size_of_val(&pairs[..]), |_| 0);
                touches.push((
                    index,
                    known.unwrap_or_else(|| factors.relations.insert_full(pairs.clone()).0) as u32,
                ));
            }
            factors.touches.push(touches.drain(..));
            factors.moved.push(moved.drain(..));
        }
        factors
    }

    /// The other factors that this one's movers need or change, in order.
    pub fn neighbours(&self, factor: u32) -> impl Iterator<Item = u32> {
        let mut is_met = vec![false; self.all.len()];
        for &op in &self.all[factor as usize].movers {
            self.touches.get(op as usize).iter().for_each(|touch| is_met[touch.0 as usize] = true);
        }
        (0..).zip(is_met).filter(move |&(other, is_met)| is_met && other != factor).map(|met| met.0)
    }

    pub fn values(&self, state: &[u64], into: &mut Vec<u32>) {
        into.clear();
        into.extend(self.all.iter().map(|factor| factor.value(state)));
    }

    /// Whether the task's own operators can give each factor the value that it has in this state.
    #[cfg(feature = "testing")]
    pub fn cover(&self, state: &[u64]) -> bool {
        self.all
            .iter()
            .all(|factor| factor.codes[factor.value(state) as usize] == factor.field.get(state))
    }

    pub fn goals(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.all).filter(|(_, factor)| !factor.goal.is_empty()).map(|(index, _)| index)
    }
}

/// For each variable, how often operators use it at one value, at any, and to give it any.
fn uses(task: &Task, costs: &[f64]) -> Vec<[usize; 3]> {
    let mut uses = vec![[0; 3]; task.layout.variables.len()];
    let mut pinned_by = vec![usize::MAX; uses.len()];
    for (op, operator) in task.operators.iter().enumerate().filter(|(op, _)| costs[*op].is_finite())
    {
        for atom in operator.precondition.atoms.iter().map(|&atom| task.atom(atom)) {
            uses[atom.var as usize][usize::from(atom.only().is_none())] += 1;
            if atom.only().is_some() {
                pinned_by[atom.var as usize] = op;
            }
        }
        for impact in &operator.impacts {
            let is_open = pinned_by[impact.var as usize] != op;
            let kind = if matches!(impact.update, Update::Set(_)) { is_open.into() } else { 2 };
            uses[impact.var as usize][kind] += 1;
        }
    }
    uses
}

fn accepts(task: &Task, atoms: &[AtomId], var: VarId, code: i64) -> bool {
    atoms.iter().map(|&atom| task.atom(atom)).all(|atom| atom.var != var || atom.accepts(code))
}

/// An effect that depends on other variables may happen or not.
fn relate(task: &Task, operator: &Operator, var: VarId, factor: &Factor, pairs: &mut Relation) {
    pairs.clear();
    let needs = &operator.precondition.atoms;
    let only = needs
        .iter()
        .map(|&atom| task.atom(atom))
        .filter(|atom| atom.var == var)
        .find_map(crate::task::Atom::only);
    let origins = only.map_or(0..factor.size(), |code| {
        usize::from(factor.values[code as usize])..usize::from(factor.values[code as usize]) + 1
    });
    for from in origins.filter(|&from| accepts(task, needs, var, factor.codes[from])) {
        let (first, code, from) = (pairs.len(), factor.codes[from], from as u16);
        pairs.push((from, from));
        for impact in operator
            .impacts
            .iter()
            .filter(|impact| impact.var == var && accepts(task, &impact.guard, var, code))
        {
            if impact.guard_is_exact && impact.guard.iter().all(|&atom| task.atom(atom).var == var)
            {
                pairs.truncate(first);
            }
            match impact.update {
                Update::Set(code) => pairs.push((from, factor.values[code as usize])),
                _ => pairs.extend((0..factor.size() as u16).map(|to| (from, to))),
            }
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
}
