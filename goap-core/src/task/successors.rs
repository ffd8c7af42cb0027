//! Finds the operators whose atoms hold in a state.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{
    clause::Atom,
    layout::Field,
    matcher::Matcher,
    operator::{OpId, Operator},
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

#[derive(Debug, Default)]
pub struct Node {
    /// Operators with the atoms that the way here has not tested.
    leaves: Vec<(OpId, Vec<Atom>)>,
    switches: Vec<Switch>,
}

#[derive(Debug)]
struct Switch {
    field: Field,
    codes: Vec<i64>,
    children: Vec<Node>,
}

impl Successors {
    pub fn new(atoms: &[Atom], operators: &[Operator], tables: bool) -> Self {
        if tables && operators.len() <= MAX_TABLED {
            let matcher = |block: &[Operator]| {
                Matcher::new(atoms, block.iter().map(|op| &*op.precondition.atoms))
            };
            return Self::Tables(operators.chunks(64).map(matcher).collect());
        }
        let entries = (0..).zip(operators).map(|(id, operator)| {
            let mut needs: Vec<_> =
                operator.precondition.atoms.iter().map(|&a| atoms[a as usize]).collect();
            // The last is switched on first: an equality, on the variable with the most values.
            needs.sort_by_key(|atom| (atom.only().is_some(), atom.field.mask, Reverse(atom.var)));
            (id, needs)
        });
        Self::Tree(Node::new(entries.collect(), 0))
    }

    /// Fills `found` with one bit for each operator.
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

impl Node {
    fn new(entries: Vec<(OpId, Vec<Atom>)>, depth: usize) -> Self {
        if entries.len() <= 1 || depth == MAX_DEPTH {
            return Self { leaves: entries, switches: Vec::new() };
        }
        let mut node = Self::default();
        let mut groups: BTreeMap<_, (Field, BTreeMap<i64, Vec<_>>)> = BTreeMap::new();
        for (id, mut needs) in entries {
            match needs.pop_if(|atom| atom.only().is_some()) {
                Some(atom) => {
                    let (_, by_code) =
                        groups.entry(atom.var).or_insert((atom.field, BTreeMap::new()));
                    by_code.entry(atom.low).or_default().push((id, needs));
                }
                None => node.leaves.push((id, needs)),
            }
        }
        node.switches.extend(groups.into_values().map(|(field, by_code)| Switch {
            field,
            codes: by_code.keys().copied().collect(),
            children: by_code.into_values().map(|entries| Self::new(entries, depth + 1)).collect(),
        }));
        node
    }

    fn collect(&self, state: &[u64], found: &mut [u64]) {
        for (id, needs) in &self.leaves {
            if needs.iter().all(|atom| atom.holds(state)) {
                bits::insert(found, *id as usize);
            }
        }
        for switch in &self.switches {
            if let Ok(index) = switch.codes.binary_search(&switch.field.get(state)) {
                switch.children[index].collect(state, found);
            }
        }
    }
}
