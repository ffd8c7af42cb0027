//! Partial-order reduction: of steps that can run in any order, only one order is tried.
//!
//! The set starts from operators that some unmet part of the goal cannot do without. For each
//! member that cannot run yet it takes in what enables it, and for each that can, what it could
//! spoil. The first member that an optimal plan uses can then be moved to that plan's front.

use crate::{
    bits::{self, Matrix, known_or, ones},
    heuristic::Allowance,
    task::{AtomId, Clause, Operator, Task, VarId, View},
};

/// The most pairs of operators that write the same variable.
const MAX_PAIRS: u64 = 4_000_000;

#[derive(Debug)]
pub struct Stubborn {
    /// For each atom, the operators that may turn it true.
    achievers: Matrix,
    /// For each operator, those that it may not overtake.
    spoils: Matrix,
    /// For each alternative of the goal, the writers of what its atoms do not cover.
    goal_writers: Matrix,
}

#[derive(Clone, Debug, Default)]
pub struct Sets {
    members: Vec<u64>,
    handled: Vec<u64>,
    /// Unmet atoms whose achievers are all members.
    pursued: Vec<u64>,
}

impl Stubborn {
    /// Whether they are quick to make, and fit in so many bytes.
    pub fn is_affordable(task: &Task, allowance: Allowance) -> bool {
        // Where most operators write one variable, there is also nothing to prune.
        let pairs: u64 = task.writers.iter().map(|writers| (writers.len() as u64).pow(2)).sum();
        let (operators, rows) = (task.operators.len(), task.operators.len() + 3 * task.atoms.len());
        operators <= if allowance.smooth { 256 } else { 6000 }
            && pairs <= MAX_PAIRS
            && operators * rows / 8 <= allowance.bytes
    }

    pub fn new(task: &Task) -> Self {
        let (count, variables) = (task.operators.len(), task.layout.variables.len());
        let vars_of = |clause: &Clause| {
            let mut vars = Vec::new();
            clause.rest.for_each_fact(&mut |fact| vars.extend(task.layout.var_of(fact)));
            vars
        };
        let mut guarded = vars_of(&task.invariant);
        guarded.extend(task.invariant.atoms.iter().map(|&atom| task.atom(atom).var));
        // Whether an operator keeps the invariant depends on all that the invariant reads.
        let hidden_reads = |operator: &Operator| -> Vec<VarId> {
            let mut reads =
                operator.hidden_reads.clone().unwrap_or_else(|| (0..variables as VarId).collect());
            if operator.guards_invariant {
                reads.extend(&guarded);
            }
            reads
        };

        let mut achievers = Matrix::new(task.atoms.len(), count);
        let mut needers = vec![Vec::new(); task.atoms.len()];
        let mut writers = Matrix::new(variables, count);
        let mut readers = Matrix::new(variables, count);
        let mut atoms_of = vec![Vec::new(); variables];
        for (index, atom) in task.atoms.iter().enumerate() {
            atoms_of[atom.var as usize].push(index);
            task.achievers(index as u32)
                .for_each(|op| bits::insert(achievers.row_mut(index), op as usize));
        }
        for (op, operator) in task.operators.iter().enumerate() {
            let mark =
                |matrix: &mut Matrix, row: u32| bits::insert(matrix.row_mut(row as usize), op);
            operator.precondition.atoms.iter().for_each(|&atom| needers[atom as usize].push(op));
            operator.impacts.iter().for_each(|impact| mark(&mut writers, impact.var));
            for var in hidden_reads(operator) {
                mark(&mut readers, var);
            }
        }

        let mut spoils = Matrix::new(count, count);
        for (op, operator) in task.operators.iter().enumerate() {
            let row = spoils.row_mut(op);
            for var in hidden_reads(operator) {
                bits::union(row, writers.row::<0>(var as usize));
            }
            for impact in &operator.impacts {
                let var = impact.var as usize;
                bits::union(row, readers.row::<0>(var));
                for &atom in
                    atoms_of[var].iter().filter(|&&atom| impact.update.may_break(&task.atoms[atom]))
                {
                    needers[atom].iter().for_each(|&needer| bits::insert(row, needer));
                }
                for &(other, _) in task.writers[var]
                    .iter()
                    .filter(|(_, update)| !impact.update.commutes_with(*update))
                {
                    bits::insert(row, other as usize);
                }
            }
        }
        let mut goal_writers = Matrix::new(task.goals.len(), count);
        for (index, goal) in task.goals.iter().enumerate() {
            for var in vars_of(goal) {
                bits::union(goal_writers.row_mut(index), writers.row::<0>(var as usize));
            }
        }
        Self { achievers, spoils, goal_writers }
    }

    /// Narrows `applicable`, the operators whose atoms hold. Only `enabled` ones can ever run.
    /// Gives the ticks that it took.
    #[inline]
    pub fn prune(
        &self,
        task: &Task,
        view: &View<'_>,
        enabled: &[u64],
        applicable: &mut [u64],
        sets: &mut Sets,
    ) -> u64 {
        let Sets { members, handled, pursued } = sets;
        pursued.clear();
        pursued.resize(task.atoms.len().div_ceil(64), 0);
        match applicable {
            [word] if word.is_power_of_two() => 0,
            [_] => self.close::<1>(
                task,
                view.packed,
                enabled,
                applicable,
                [&mut [0], &mut [0], pursued],
            ),
            _ => {
                members.resize(applicable.len(), 0);
                handled.resize(applicable.len(), 0);
                self.close::<0>(task, view.packed, enabled, applicable, [members, handled, pursued])
            }
        }
    }

    #[inline]
    fn close<const W: usize>(
        &self,
        task: &Task,
        state: &[u64],
        enabled: &[u64],
        applicable: &mut [u64],
        [members, handled, pursued]: [&mut [u64]; 3],
    ) -> u64 {
        let width = known_or::<W>(applicable.len());
        let (applicable, members, handled) =
            (&mut applicable[..width], &mut members[..width], &mut handled[..width]);
        members.fill(0);
        handled.iter_mut().zip(enabled).for_each(|(handled, enabled)| *handled = !enabled);
        for (index, goal) in task.goals.iter().enumerate() {
            let unmet = goal.atoms.iter().find(|&&atom| !task.atom(atom).holds(state));
            let needed = unmet.map_or(self.goal_writers.row::<W>(index), |&atom| {
                self.achievers.row::<W>(atom as usize)
            });
            bits::union(members, needed);
        }
        let mut ticks = 0;
        while let Some(word) = (0..width).find(|&word| members[word] & !handled[word] != 0) {
            if applicable
                .iter()
                .zip(&*members)
                .all(|(applicable, members)| applicable & !members == 0)
            {
                return ticks;
            }
            let batch = members[word] & !handled[word];
            handled[word] |= batch;
            ticks += 2 * width as u64 + 8 * u64::from(batch.count_ones());
            for bit in ones(batch & applicable[word]) {
                bits::union(members, self.spoils.row::<W>(64 * word + bit));
            }
            for bit in ones(batch & !applicable[word]) {
                let needs = &task.operators[64 * word + bit].precondition.atoms;
                if W != 1 && needs.iter().any(|&atom| bits::contains(pursued, atom as usize)) {
                    continue;
                }
                if let Some(atom) = self.easiest::<W>(task, needs, state, members) {
                    bits::insert(pursued, atom);
                    bits::union(members, self.achievers.row::<W>(atom));
                    ticks += 4 * width as u64;
                } else {
                    // Its atoms hold, and it was left out only as it would change nothing.
                    bits::union(members, self.spoils.row::<W>(64 * word + bit));
                }
            }
        }
        applicable
            .iter_mut()
            .zip(members)
            .for_each(|(applicable, members)| *applicable &= *members);
        ticks
    }

    /// The unmet atom whose achievers add the fewest to `members`.
    #[inline]
    fn easiest<const W: usize>(
        &self,
        task: &Task,
        needs: &[AtomId],
        state: &[u64],
        members: &[u64],
    ) -> Option<usize> {
        let mut best = (u32::MAX, None);
        for atom in
            needs.iter().filter(|&&atom| !task.atom(atom).holds(state)).map(|&atom| atom as usize)
        {
            let achievers = self.achievers.row::<W>(atom);
            match achievers.iter().zip(members).map(|(new, old)| (new & !old).count_ones()).sum() {
                0 => return Some(atom),
                added if added < best.0 => best = (added, Some(atom)),
                _ => {}
            }
        }
        best.1
    }
}
