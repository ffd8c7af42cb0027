//! Removes what cannot happen or changes nothing.

use std::mem;

use super::mutex::Mutexes;
use crate::pddl::{
    ground::{AtomId, Ground, Logic, Operator},
    lifted::Junction,
};

/// Each round can only expose a little more, so a long chain of them is not worth its time.
const MAX_ROUNDS: usize = 4;

/// Simplifies the task, and gives for each atom the value that it always has, if it does.
pub fn simplify(ground: &mut Ground, mutexes: &Mutexes) -> Vec<Option<bool>> {
    let mut fixed = fixed_values(ground);
    let mut holders = vec![None; mutexes.groups.len()];
    for round in 1.. {
        ground.operators.retain_mut(|operator| {
            let keep = simplify_operator(operator, &fixed, mutexes, &mut holders);
            keep && !(operator.writes.is_empty() && operator.changes.is_empty())
        });
        let next = fixed_values(ground);
        if round == MAX_ROUNDS || next == fixed {
            break;
        }
        fixed = next;
    }
    for part in &mut ground.goal {
        let mut simpler = part.clone();
        simpler.assume(&|atom| fixed[atom]);
        // What can never hold stays as written, for the answer to name.
        if !simpler.is(false) {
            *part = simpler;
        }
    }
    fixed
}

fn fixed_values(ground: &Ground) -> Vec<Option<bool>> {
    let mut fixed: Vec<_> = (0..ground.atoms.len()).map(|it| Some(it < ground.initial)).collect();
    for write in ground.operators.iter().flat_map(|operator| &operator.writes) {
        if fixed[write.atom] != Some(write.value) {
            fixed[write.atom] = None;
        }
    }
    fixed
}

/// Says whether the operator can run. `holders` is scratch: each group's required atom.
fn simplify_operator(
    operator: &mut Operator,
    fixed: &[Option<bool>],
    mutexes: &Mutexes,
    holders: &mut [Option<AtomId>],
) -> bool {
    operator.precondition.assume(&|atom| fixed[atom]);
    let mut held = Vec::new();
    let mut consistent = true;
    for atom in operator.precondition.required() {
        for &group in mutexes.of(atom) {
            consistent &= holders[group].replace(atom).is_none();
            held.push(group);
        }
    }
    if consistent {
        let is_excluded = |atom| {
            mutexes.of(atom).iter().any(|&group| holders[group].is_some_and(|it| it != atom))
        };
        simplify_precondition(&mut operator.precondition, is_excluded);
        operator.writes.retain(|write| fixed[write.atom].is_none());
        simplify_effects(operator, |precondition, atom| {
            let known = fixed[atom].or_else(|| precondition.demands(atom));
            known.or_else(|| is_excluded(atom).then_some(false))
        });
    }
    for group in held {
        holders[group] = None;
    }
    consistent && !operator.precondition.is(false)
}

fn simplify_precondition(precondition: &mut Logic, is_excluded: impl Fn(AtomId) -> bool) {
    precondition.assume(&|atom| is_excluded(atom).then_some(false));
    if let Logic::Join(Junction::All, parts) = precondition
        && parts.iter().any(|part| matches!(part, Logic::Join(..)))
    {
        let (literals, mut rest): (Vec<_>, Vec<_>) =
            mem::take(parts).into_iter().partition(|part| part.literal().is_some());
        let literals = Logic::Join(Junction::All, literals);
        for part in &mut rest {
            part.assume(&|atom| literals.demands(atom));
        }
        *precondition = Logic::join(Junction::All, rest.into_iter().chain([literals]));
    }
}

fn simplify_effects(operator: &mut Operator, known: impl Fn(&Logic, AtomId) -> Option<bool>) {
    let Operator { precondition, writes, changes, extra_costs, cost, .. } = operator;
    let known = |atom| known(precondition, atom);
    let can_hold = |when: &mut Logic| {
        when.assume(&known);
        !when.is(false)
    };
    changes.retain_mut(|change| can_hold(&mut change.when));
    extra_costs.retain_mut(|(when, _)| can_hold(when));
    *cost += extra_costs.extract_if(.., |(when, _)| when.is(true)).map(|it| it.1).sum::<f64>();

    writes.retain_mut(|write| can_hold(&mut write.when));
    for pair in writes.chunk_by_mut(|one, other| one.atom == other.atom) {
        if let [delete, add] = pair {
            if !add.when.is(true) && known(add.atom) != Some(false) {
                continue;
            }
            delete.when = Logic::FALSE;
        }
        let Some(write) = pair.last_mut() else { continue };
        let (atom, value) = (write.atom, write.value);
        if known(atom) == Some(value) || write.when.demands(atom) == Some(value) {
            write.when = Logic::FALSE;
        } else if write.when == Logic::Literal(atom, !value) {
            // Deleting an atom only when it is true is just deleting it.
            write.when = Logic::TRUE;
        }
    }
    writes.retain(|write| !write.when.is(false));
}
