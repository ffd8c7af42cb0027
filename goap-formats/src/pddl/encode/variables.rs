//! Chooses which mutually exclusive atoms share a fact.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::mutex::Mutexes;
use crate::pddl::{
    ground::{AtomId, Ground, Logic, Operator, Write},
    lifted::Map,
};

#[derive(Debug)]
pub struct Variable {
    pub atoms: Vec<AtomId>,
    /// Whether all its atoms can be false at once.
    pub has_none: bool,
}

#[derive(Debug)]
pub struct Variables {
    pub list: Vec<Variable>,
    pub of: Vec<Option<usize>>,
}

/// What an operator does to one variable, in order: each entry sets an atom, or else "none".
pub type Assignments = Vec<(Option<AtomId>, Logic)>;

impl Variables {
    pub fn choose(ground: &Ground, mutexes: &Mutexes, fixed: &[Option<bool>]) -> Self {
        let mut free: Vec<bool> = fixed.iter().map(Option::is_none).collect();
        loop {
            let mut variables = Self::cover(mutexes, free.clone());
            for variable in &mut variables.list {
                variable.has_none = variable.atoms.iter().all(|&atom| atom >= ground.initial);
            }
            let mut settled = true;
            for operator in &ground.operators {
                for (variable, writes) in variables.written_by(operator) {
                    let assignments = variables.assignments(variable, operator, &writes);
                    if assignments.iter().all(|(atom, _)| atom.is_some()) {
                        continue;
                    }
                    variables.list[variable].has_none = true;
                    // Deleting an atom that may be false already would need a conditional effect.
                    // As a flag it needs none.
                    if assignments.iter().any(|(atom, when)| atom.is_none() && !when.is(true)) {
                        for write in writes.iter().filter(|it| !it.value && it.when.is(true)) {
                            if operator.precondition.demands(write.atom).is_none() {
                                free[write.atom] = false;
                                settled = false;
                            }
                        }
                    }
                }
            }
            if settled {
                return variables;
            }
        }
    }

    /// Takes the group with the most free atoms, again and again.
    fn cover(mutexes: &Mutexes, mut free: Vec<bool>) -> Self {
        let mut variables = Self { list: Vec::new(), of: vec![None; free.len()] };
        let sizes = mutexes.groups.iter().enumerate();
        let mut heap: BinaryHeap<_> = sizes.map(|(at, atoms)| (atoms.len(), Reverse(at))).collect();
        while let Some((size, Reverse(group))) = heap.pop().filter(|(size, _)| *size > 1) {
            let mut atoms = mutexes.groups[group].clone();
            atoms.retain(|&atom| free[atom]);
            if atoms.len() < size {
                heap.push((atoms.len(), Reverse(group)));
                continue;
            }
            for &atom in &atoms {
                (free[atom], variables.of[atom]) = (false, Some(variables.list.len()));
            }
            variables.list.push(Variable { atoms, has_none: false });
        }
        variables
    }

    pub fn written_by<'a>(&self, operator: &'a Operator) -> Map<usize, Vec<&'a Write>> {
        let mut written = Map::<_, Vec<_>>::default();
        for write in &operator.writes {
            if let Some(variable) = self.of[write.atom] {
                written.entry(variable).or_default().push(write);
            }
        }
        written
    }

    pub fn assignments(&self, variable: usize, by: &Operator, writes: &[&Write]) -> Assignments {
        let adds = || writes.iter().filter(|write| write.value);
        let deletes = || writes.iter().filter(|write| !write.value);
        if let Some(add) = adds().find(|add| add.when.is(true)) {
            return vec![(Some(add.atom), Logic::TRUE)];
        }
        let mut assignments = Assignments::new();
        if deletes().filter(|it| it.when.is(true)).count() == self.list[variable].atoms.len() {
            assignments.push((None, Logic::TRUE));
        } else {
            for delete in deletes() {
                let mut when = delete.when.clone();
                if by.precondition.demands(delete.atom).is_none() {
                    when = when.and(Logic::Literal(delete.atom, true));
                }
                if !adds().any(|add| add.when == when || add.when == delete.when) {
                    assignments.push((None, when));
                }
            }
        }
        assignments.extend(adds().map(|add| (Some(add.atom), add.when.clone())));
        assignments
    }
}
