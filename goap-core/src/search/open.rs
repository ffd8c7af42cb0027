//! The states waiting to be expanded, best first.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
};

use super::registry::StateId;

/// Orders by the bound on a plan's cost, then by free steps, then by the estimate of what is
/// left, then by age. Bits of floats that are not negative sort as the floats do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry(u128);

impl Entry {
    #[inline]
    pub fn new(bound: f64, free_steps: u32, estimate: f64, id: StateId) -> Self {
        // Rounded up, so that only an estimate of zero is stored as zero.
        let estimate = estimate.to_bits().div_ceil(1 << 41);
        let ties = u64::from(free_steps) << 54 | estimate << 32 | u64::from(id);
        // Bounds that differ only by rounding must tie, or a needless free step could win.
        let bound = (bound.to_bits() + (1 << 9)) & !((1 << 10) - 1);
        Self(u128::from(bound) << 64 | u128::from(ties))
    }

    #[inline]
    pub fn bound(self) -> f64 {
        f64::from_bits((self.0 >> 64) as u64)
    }

    /// The other entry, if this one's bound is above it only by what sums lose in rounding.
    #[inline]
    pub fn unless_rounding_of(self, other: Self) -> Self {
        if self.bound() <= other.bound() * (1.0 + 1e-12) { other } else { self }
    }

    /// The same with fewer digits and no id: the bound rounded down, and the estimate up.
    #[inline]
    fn shelf(self) -> Shelf {
        let estimate = ((self.0 >> 32) as u32 & ((1 << 22) - 1)).next_multiple_of(1 << 4);
        ((self.0 >> 104) as u64) << 32 | u64::from((self.0 >> 32) as u32 >> 22 << 22 | estimate)
    }

    #[inline]
    fn from_shelf(shelf: Shelf, id: StateId) -> Self {
        Self(u128::from(shelf >> 32) << 104 | u128::from(shelf as u32) << 32 | u128::from(id))
    }

    #[inline]
    pub fn may_be_goal(self) -> bool {
        (self.0 >> 32) as u32 & ((1 << 22) - 1) == 0
    }

    #[inline]
    pub fn id(self) -> StateId {
        self.0 as StateId
    }
}

/// Under a good heuristic the next state is mostly a child of the last, and most others are never
/// wanted. So entries are sorted only once one of the older ones is due.
#[derive(Clone, Debug)]
pub struct Open {
    /// The best entry since the last `pop`.
    newest_best: Entry,
    loose: Vec<Entry>,
    /// The best in `loose` and `heap`.
    runner_up: Entry,
    heap: BinaryHeap<Reverse<Entry>>,
    /// A long search keeps only the ids of most entries, and works the rest out again.
    shelves: BTreeMap<Shelf, Vec<StateId>>,
    filed: usize,
}

type Shelf = u64;

const NONE: Entry = Entry(u128::MAX);

impl Default for Open {
    fn default() -> Self {
        Self {
            newest_best: NONE,
            loose: Vec::new(),
            runner_up: NONE,
            heap: BinaryHeap::new(),
            shelves: BTreeMap::new(),
            filed: 0,
        }
    }
}

impl Open {
    #[inline]
    pub fn clear(&mut self) {
        (self.newest_best, self.runner_up) = (NONE, NONE);
        self.loose.clear();
        self.heap.clear();
        if !self.shelves.is_empty() {
            (self.shelves, self.filed) = (BTreeMap::new(), 0);
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Entry>() * (self.loose.len() + self.heap.len())
            + size_of::<StateId>() * self.filed
            + 64 * self.shelves.len()
    }

    /// Shelves the entry, unless that would bring it up again at once with its bound still too low.
    #[inline]
    pub fn file(&mut self, entry: Entry, current: Entry) {
        let key = entry.shelf();
        let bound = Entry::from_shelf(key, 0).bound();
        if bound == entry.bound() || bound > current.bound() {
            self.shelves.entry(key).or_default().push(entry.id());
            self.filed += 1;
        } else {
            self.push(entry);
        }
    }

    #[inline(always)]
    pub fn pop(&mut self, shelves_too: bool) -> Option<Entry> {
        if shelves_too && let Some(mut shelf) = self.shelves.first_entry() {
            let entry = Entry::from_shelf(*shelf.key(), *shelf.get().last()?);
            if entry < self.newest_best.min(self.runner_up) {
                shelf.get_mut().pop();
                self.filed -= 1;
                if shelf.get().is_empty() {
                    shelf.remove();
                }
                return Some(entry);
            }
        }
        self.pop_sorted()
    }

    #[inline]
    pub fn push(&mut self, entry: Entry) {
        let (best, other) = in_order(self.newest_best, entry);
        self.newest_best = best;
        self.runner_up = in_order(self.runner_up, other).0;
        self.loose.push(other);
        self.loose.truncate(self.loose.len() - usize::from(other == NONE));
    }

    #[inline]
    fn pop_sorted(&mut self) -> Option<Entry> {
        let newest = std::mem::replace(&mut self.newest_best, NONE);
        if newest < self.runner_up {
            return Some(newest);
        }
        for entry in self.loose.drain(..) {
            self.heap.push(Reverse(entry));
        }
        let best = if newest == NONE {
            self.heap.pop()?
        } else {
            std::mem::replace(&mut *self.heap.peek_mut()?, Reverse(newest))
        };
        self.runner_up = self.heap.peek().map_or(NONE, |next| next.0);
        Some(best.0)
    }
}

#[inline]
fn in_order(a: Entry, b: Entry) -> (Entry, Entry) {
    std::hint::select_unpredictable(a < b, (a, b), (b, a))
}
