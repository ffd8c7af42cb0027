//! From ground atoms to the planner's facts, and back.

mod lower;
mod mutex;
mod simplify;
mod states;
mod variables;

use goap_core::{Action, Condition, Domain, DomainBuilder};

use self::{mutex::Mutexes, simplify::simplify, variables::Variables};
use super::{
    ground::{AtomId, Bound, Ground, Logic, Operator},
    lifted::{Lifted, Names, World, key_at},
};

/// The value of a variable whose atoms are all false.
const NONE: &str = "none";

/// How states are written as facts, and what was taken for granted on the way.
#[derive(Debug)]
pub struct Encoding {
    atoms: World,
    initial: usize,
    /// The value of each atom that nothing changes.
    fixed: Vec<Option<bool>>,
    mutexes: Mutexes,
    variables: Variables,
    variable_names: Vec<String>,
    /// Each atom as PDDL spells it; empty for those that no fact needs.
    atom_names: Vec<String>,
    /// The atoms that are facts of their own, with the names of those.
    flags: Vec<Option<String>>,
    /// The fluents that are facts.
    is_number: Vec<bool>,
}

/// Actions of the `previous` domain that can no longer run stay, as ones that never do. An agent
/// may be in the middle of one, or have been forbidden it.
pub fn encode(
    lifted: &Lifted,
    mut ground: Ground,
    previous: Option<&Domain>,
) -> (Encoding, DomainBuilder, Condition) {
    let names = &lifted.names;
    let is_function = |atoms: &World, atom: AtomId| names.symbol(atoms.keys()[atom][0]).is_function;
    let fixed = simplify(&mut ground, &Mutexes::default());
    let varies = |atom: AtomId| fixed[atom].is_none() && !is_function(&ground.atoms, atom);
    let mutexes = Mutexes::find(&ground, varies);
    let fixed = simplify(&mut ground, &mutexes);
    let variables = Variables::choose(&ground, &mutexes, &fixed);
    let (is_atom, is_number) = mentioned(&ground, &fixed);

    let Ground { atoms, initial, operators, goal } = ground;
    let spell = |(atom, key): (AtomId, &_)| {
        if is_atom[atom] || is_number[atom] { names.spell_key(key) } else { String::new() }
    };
    let atom_names: Vec<_> = atoms.keys().map(AsRef::as_ref).enumerate().map(spell).collect();
    let flag = |atom: AtomId| {
        let suffix = if is_function(&atoms, atom) { " has a value" } else { "" };
        (is_atom[atom] && variables.of[atom].is_none()).then(|| atom_names[atom].clone() + suffix)
    };
    let flags = (0..atoms.len()).map(flag).collect();
    let variable_names = name_variables(names, &atoms, &variables);
    let encoding = Encoding {
        atoms,
        initial,
        fixed,
        mutexes,
        variables,
        variable_names,
        atom_names,
        flags,
        is_number,
    };
    let domain = encoding.declare().actions(operators.iter().map(|it| encoding.action(lifted, it)));
    let domain =
        domain.actions(previous.map_or_else(Vec::new, |it| lapsed(it, lifted, &operators)));
    let goal = Condition::all(goal.iter().map(|part| encoding.condition(part)));
    (encoding, domain, goal)
}

fn lapsed(previous: &Domain, lifted: &Lifted, operators: &[Operator]) -> Vec<Action> {
    let current: foldhash::HashSet<_> = operators.iter().map(|it| it.name(lifted)).collect();
    (previous.actions().filter(|old| !current.contains(old.name())))
        .map(|old| Action::new(old.schema()).arguments(old.arguments()).named(old.name()))
        .map(|action| action.requires(Condition::any([])))
        .collect()
}

/// The atoms, and the fluents, that the domain and the goal need.
fn mentioned(ground: &Ground, fixed: &[Option<bool>]) -> (Vec<bool>, Vec<bool>) {
    let mut is_atom: Vec<_> = fixed.iter().map(Option::is_none).collect();
    let mut is_number = vec![false; fixed.len()];
    let mut conditions: Vec<&Logic> = ground.goal.iter().collect();
    for operator in &ground.operators {
        for change in &operator.changes {
            is_number[change.fluent] = true;
            change.amount.term.inspect(|&(_, fluent)| is_number[fluent] = true);
            conditions.push(&change.when);
        }
        conditions.push(&operator.precondition);
        conditions.extend(operator.writes.iter().map(|it| &it.when).filter(|it| !it.is(true)));
        conditions.extend(operator.extra_costs.iter().map(|(when, _)| when));
    }
    for condition in conditions {
        condition.for_each_leaf(&mut |leaf| match *leaf {
            Logic::Literal(atom, _) => is_atom[atom] = true,
            Logic::Test(one, _, Bound::Fluent(other)) => {
                (is_number[one], is_number[other]) = (true, true);
            }
            Logic::Test(fluent, ..) => is_number[fluent] = true,
            Logic::Join(..) => {}
        });
    }
    (is_atom, is_number)
}

/// Names each variable by its atoms, as in `(at box *)|(in box *)`.
fn name_variables(names: &Names, atoms: &World, variables: &Variables) -> Vec<String> {
    let mut taken = foldhash::HashSet::default();
    let name = |(index, variable): (usize, &variables::Variable)| {
        let mut keys: Vec<_> = variable.atoms.iter().map(|&atom| key_at(atoms, atom)).collect();
        keys.sort_unstable();
        let patterns = keys.chunk_by(|one, other| one[0] == other[0]).map(|keys| {
            let mut words = vec![names.symbol_name(keys[0][0])];
            words.extend(keys[0].iter().enumerate().skip(1).map(|(position, &object)| {
                let is_shared = keys.iter().all(|key| key[position] == object);
                if is_shared { names.objects[object as usize].as_str() } else { "*" }
            }));
            format!("({})", words.join(" "))
        });
        let name = patterns.collect::<Vec<_>>().join("|");
        if taken.insert(name.clone()) { name } else { format!("{name}#{index}") }
    };
    variables.list.iter().enumerate().map(name).collect()
}
