//! Tests up to 64 conjunctions of atoms at once, by looking up a byte of the state at a time.

use std::collections::BTreeMap;

use super::clause::{Atom, AtomId};

#[derive(Debug)]
struct Window {
    word: u32,
    shift: u32,
    /// For each value of the byte, the conjunctions that it does not contradict.
    table: [u64; 256],
}

#[derive(Debug)]
pub struct Matcher {
    all: u64,
    windows: Vec<Window>,
    /// Atoms on fields wider than a byte, each with the conjunctions that do without it.
    wide: Vec<(Atom, u64)>,
}

impl Matcher {
    pub fn new<'a>(atoms: &[Atom], conjunctions: impl Iterator<Item = &'a [AtomId]>) -> Self {
        let mut matcher = Self { all: 0, windows: Vec::new(), wide: Vec::new() };
        // Variables are numbered in the order of their fields.
        let mut users: BTreeMap<_, u64> = BTreeMap::new();
        for (index, conjunction) in conjunctions.enumerate() {
            matcher.all |= 1 << index;
            for &atom in conjunction {
                *users.entry((atoms[atom as usize].var, atom)).or_default() |= 1 << index;
            }
        }
        for ((_, atom), users) in users {
            matcher.require(&atoms[atom as usize], users);
        }
        matcher
    }

    fn require(&mut self, atom: &Atom, users: u64) {
        let field = atom.field;
        if field.bits() > 8 {
            return self.wide.push((*atom, !users));
        }
        let covers = |w: &Window| w.word == field.word && field.shift + field.bits() <= w.shift + 8;
        if !self.windows.last().is_some_and(covers) {
            self.windows.push(Window {
                word: field.word,
                shift: field.shift,
                table: [u64::MAX; 256],
            });
        }
        let Some(window) = self.windows.last_mut() else { return };
        for (byte, entry) in (0_u64..).zip(&mut window.table) {
            let code = byte >> (field.shift - window.shift) & field.mask;
            *entry &= if atom.accepts(code as i64) { u64::MAX } else { !users };
        }
    }

    /// One bit for each conjunction that holds.
    #[inline(always)]
    pub fn matches(&self, state: &[u64]) -> u64 {
        let word =
            |window: &Window| if let [only] = state { *only } else { state[window.word as usize] };
        let mut found = self.all;
        for window in &self.windows {
            found &= window.table[usize::from((word(window) >> window.shift) as u8)];
        }
        for (atom, others) in &self.wide {
            found &= others | u64::from(atom.holds(state)).wrapping_neg();
        }
        found
    }
}
