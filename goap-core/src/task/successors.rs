//! Finds the operators whose atoms hold in a state.

use std::{cmp::Reverse, collections::BTreeMap};

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::{
    clause::Atom,
    layout::{Field, Layout},
    matcher::Matcher,
    operator::{Impact, OpId, Operator, Update},
};
use crate::bits;

/// Tables cost time in proportion to all operators, and a tree to the applicable ones.
const MAX_TABLED: usize = 256;
const MAX_DEPTH: usize = 4;

#[derive(Debug)]
pub enum Successors {
    Tables(Vec<Matcher>),
    Tree(Node),
}

#[derive(Debug)]
pub struct Node {
    /// Atoms that the way here has not tested, with the operators that need just those.
    leaves: Vec<(Vec<Atom>, Vec<OpId>)>,
    switches: Vec<Switch>,
}

#[derive(Debug)]
struct Switch {
    field: Field,
    codes: Vec<i64>,
    children: Vec<Node>,
}

impl Successors {
    pub fn new(atoms: &[Atom], operators: &[Operator], layout: &Layout, tables: bool) -> Self {
        if tables && operators.len() <= MAX_TABLED {
            let matcher = |block: &[Operator]| {
                Matcher::new(atoms, block.iter().map(|op| &*op.precondition.atoms))
            };
            return Self::Tables(operators.chunks(64).map(matcher).collect());
        }
        let entries = (0..).zip(operators).map(|(id, operator)| {
            let mut needs: Vec<_> =
                operator.precondition.atoms.iter().map(|&a| atoms[a as usize]).collect();
            needs.extend(has_work(operator, layout));
            // The last is switched on first: an equality, on the variable with the most values.
            needs.sort_by_key(|atom| (atom.only().is_some(), atom.field.mask, Reverse(atom.var)));
            (id, needs)
        });
        Self::Tree(Node::new(entries.collect(), 0))
    }

    /// Fills `found` with one bit for each operator. It may leave out one that would change nothing.
    #[inline(always)]
    pub fn applicable(&self, state: &[u64], found: &mut [u64]) {
        match self {
            Self::Tables(blocks) => {
                for (word, block) in found.iter_mut().zip(blocks) {
                    *word = block.matches(state);
                }
            }
            Self::Tree(root) => {
                found.fill(0);
                root.collect(state, found);
            }
        }
    }
}

/// For an operator that only sets one variable, the atom that it is not yet set so. Along a long
/// plan, operators that have done their work would otherwise pile up.
fn has_work(operator: &Operator, layout: &Layout) -> Option<Atom> {
    let [Impact { var, update: Update::Set(code), .. }] = operator.impacts[..] else { return None };
    let field = layout.variable(var).field;
    Some(Atom { var, field, low: i64::MIN, high: i64::MAX, except: code })
}

impl Node {
    fn new(entries: Vec<(OpId, Vec<Atom>)>, depth: usize) -> Self {
        let is_last = entries.len() <= 1 || depth == MAX_DEPTH;
        let mut leaves: IndexMap<_, Vec<_>, FixedState> = IndexMap::default();
        let mut groups: BTreeMap<_, (Field, BTreeMap<i64, Vec<_>>)> = BTreeMap::new();
        for (id, mut needs) in entries {
            match needs.pop_if(|atom| !is_last && atom.only().is_some()) {
                Some(atom) => {
                    let (_, by_code) =
                        groups.entry(atom.var).or_insert((atom.field, BTreeMap::new()));
                    by_code.entry(atom.low).or_default().push((id, needs));
                }
                None => leaves.entry(needs).or_default().push(id),
            }
        }
        let switches = groups.into_values().map(|(field, by_code)| Switch {
            field,
            codes: by_code.keys().copied().collect(),
            children: by_code.into_values().map(|entries| Self::new(entries, depth + 1)).collect(),
        });
        Self { leaves: leaves.into_iter().collect(), switches: switches.collect() }
    }

    fn collect(&self, state: &[u64], found: &mut [u64]) {
        for (needs, ids) in &self.leaves {
            if needs.iter().all(|atom| atom.holds(state)) {
                for &id in ids {
                    bits::insert(found, id as usize);
                }
            }
        }
        for switch in &self.switches {
            if let Ok(index) = switch.codes.binary_search(&switch.field.get(state)) {
                switch.children[index].collect(state, found);
            }
        }
    }
}
