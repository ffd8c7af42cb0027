//! The atoms and operators nearest to the goal, few enough that a set of either is one word.
//!
//! What does not fit is left out, which only lowers the estimates built on it.

use crate::task::{AtomId, Matcher, OpId, Task, VarId};

#[derive(Debug)]
pub struct Causes {
    pub atoms: Vec<AtomId>,
    pub operators: Vec<OpId>,
    /// For each atom, every operator that may turn it true.
    pub achievers: [u64; 64],
    /// For each atom, the operators that require it.
    pub needers: [u64; 64],
    /// For each operator, the atoms that it requires.
    pub needs: [u64; 64],
    /// The atoms of each alternative of the goal.
    pub goals: Vec<u64>,
    /// The atoms that every alternative of the goal has.
    pub common_goal: u64,
    /// The atoms that no operator turns true.
    given: u64,
    /// Gives the atoms that hold in a state.
    pub truth: Matcher,
}

impl Causes {
    /// Atoms of the variable `apart` are left out.
    pub fn new(task: &Task, apart: Option<VarId>) -> Self {
        let (mut atoms, mut operators) = (Vec::new(), Vec::new());
        let mut achievers = [0; 64];
        let mut queue: Vec<_> =
            task.goals.iter().flat_map(|goal| goal.atoms.iter().copied()).collect();
        let mut seen = task.atoms.iter().map(|atom| Some(atom.var) == apart).collect::<Vec<_>>();
        let mut next = 0;
        while let Some(&atom) = queue.get(next).filter(|_| atoms.len() < 64) {
            next += 1;
            if std::mem::replace(&mut seen[atom as usize], true) {
                continue;
            }
            let before = operators.len();
            let set = task
                .achievers(atom)
                .try_fold(0, |set, op| Some(set | 1 << admit(&mut operators, op)?));
            let Some(set) = set else {
                operators.truncate(before);
                continue;
            };
            achievers[atoms.len()] = set;
            atoms.push(atom);
            queue.extend(
                operators[before..].iter().flat_map(|&op| &task.operator(op).precondition.atoms),
            );
        }

        let set_of = |clause: &[AtomId]| {
            let held =
                atoms.iter().enumerate().filter(|(_, atom)| clause.binary_search(atom).is_ok());
            held.fold(0_u64, |set, (index, _)| set | 1 << index)
        };
        let (mut needs, mut needers) = ([0; 64], [0; 64]);
        for (index, &op) in operators.iter().enumerate() {
            needs[index] = set_of(&task.operator(op).precondition.atoms);
            crate::bits::ones(needs[index]).for_each(|atom| needers[atom] |= 1 << index);
        }
        let goals: Vec<_> = task.goals.iter().map(|goal| set_of(&goal.atoms)).collect();
        Self {
            common_goal: goals.iter().copied().reduce(|common, goal| common & goal).unwrap_or(0),
            goals,
            given: (0..atoms.len())
                .fold(0, |given, atom| given | u64::from(achievers[atom] == 0) << atom),
            truth: Matcher::new(&task.atoms, atoms.iter().map(std::slice::from_ref)),
            atoms,
            operators,
            achievers,
            needers,
            needs,
        }
    }

    /// The operators that need something which is not true now and never will be.
    #[inline]
    pub fn stranded(&self, truth: u64) -> u64 {
        crate::bits::ones(self.given & !truth)
            .fold(0, |stranded, atom| stranded | self.needers[atom])
    }
}

/// The operator's place in the list, which it joins if there is room.
fn admit(operators: &mut Vec<OpId>, op: OpId) -> Option<usize> {
    operators.iter().position(|&known| known == op).or_else(|| {
        (operators.len() < 64).then(|| {
            operators.push(op);
            operators.len() - 1
        })
    })
}
