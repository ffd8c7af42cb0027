//! Reads counters as stocks that operators produce and consume.

use super::causes::Causes;
use crate::{
    bits::ones,
    model::{number, rules::UNKNOWN},
    task::{Atom, AtomId, Task, Update, VarId},
};

pub const NO_BOUND: i64 = -i64::MAX;

/// A counter, seen from the side on which more is better: stock = `sign` × value.
#[derive(Clone, Debug)]
pub struct Resource {
    pub word: usize,
    pub sign: i64,
    /// The stock that the goal wants.
    pub wanted: i64,
    /// No operator leaves less than this.
    pub floor: i64,
    /// Yields assume a stock of at least `floor`, as some producer sets it rather than adds.
    pub refilled: bool,
    /// The atoms of the [`Causes`] that want more of it.
    pub atoms: u64,
    /// Operators of the `Causes`, each with the most that one use yields.
    pub producers: Vec<(usize, i64)>,
    pub consumers: Vec<Consumer>,
}

#[derive(Clone, Copy, Debug)]
pub struct Consumer {
    pub op: usize,
    /// The stock that it must see.
    pub requires: i64,
    /// What each use surely takes.
    pub takes: i64,
}

/// The least stock that the atom accepts.
fn least(atom: &Atom, sign: i64) -> i64 {
    if sign > 0 { atom.low } else { -atom.high }
}

/// Every resource that the atoms of `causes` ask for, and whose producers are all within it.
pub fn resources(task: &Task, causes: &Causes) -> Vec<Resource> {
    let mut found: Vec<((VarId, i64), u64)> = Vec::new();
    for (index, &atom) in causes.atoms.iter().enumerate() {
        let atom = task.atom(atom);
        let is_counter = task.layout.variable(atom.var).is_raw();
        for sign in
            [1, -1].into_iter().filter(|&sign| is_counter && least(atom, sign) >= -number::MAX)
        {
            match found.iter_mut().find(|(key, _)| *key == (atom.var, sign)) {
                Some((_, atoms)) => *atoms |= 1 << index,
                None => found.push(((atom.var, sign), 1 << index)),
            }
        }
    }
    let read = |((var, sign), atoms)| resource(task, causes, var, sign, atoms);
    found.into_iter().filter_map(read).collect()
}

fn resource(task: &Task, causes: &Causes, var: VarId, sign: i64, atoms: u64) -> Option<Resource> {
    let bound = |atoms: &mut dyn Iterator<Item = AtomId>| {
        let own = atoms.map(|atom| task.atom(atom)).filter(|atom| atom.var == var);
        own.map(|atom| least(atom, sign)).fold(NO_BOUND, i64::max)
    };
    let requires = |op| bound(&mut task.operator(op).precondition.atoms.iter().copied());
    let writers =
        task.writers[var as usize].iter().filter(|(_, update)| *update != Update::Set(UNKNOWN));

    let mut floor = i64::MAX;
    for &(op, update) in writers.clone() {
        floor = floor.min(match update {
            Update::Set(value) => sign * value,
            Update::Add(delta) if sign * delta < 0 => {
                requires(op).saturating_add(sign * delta).max(NO_BOUND)
            }
            Update::Add(_) => i64::MAX,
            Update::Unpredictable => return None,
        });
    }
    let mut resource = Resource {
        word: task.layout.variable(var).field.word as usize,
        sign,
        wanted: bound(&mut ones(causes.common_goal).map(|atom| causes.atoms[atom])),
        floor,
        refilled: false,
        atoms,
        producers: Vec::new(),
        consumers: Vec::new(),
    };
    for &(op, update) in writers {
        let (gain, refills) = match update {
            Update::Set(value) => ((sign * value).saturating_sub(floor), true),
            Update::Add(delta) => (sign * delta, false),
            Update::Unpredictable => return None,
        };
        resource.refilled |= refills;
        if gain > 0 {
            resource
                .producers
                .push((causes.operators.iter().position(|&known| known == op)?, gain));
        }
    }
    for (index, &op) in causes.operators.iter().enumerate() {
        let impacts =
            task.operator(op).impacts.iter().filter(|impact| impact.var == var && impact.certain);
        let takes = impacts.fold(0, |takes, impact| match impact.update {
            Update::Add(delta) => takes.max(-sign * delta),
            _ => takes,
        });
        if takes > 0 || requires(op) > NO_BOUND {
            resource.consumers.push(Consumer { op: index, requires: requires(op), takes });
        }
    }
    Some(resource)
}
