//! The states waiting to be expanded, best first.

use std::{cmp::Reverse, collections::BinaryHeap};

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
}

const NONE: Entry = Entry(u128::MAX);

impl Default for Open {
    fn default() -> Self {
        Self { newest_best: NONE, loose: Vec::new(), runner_up: NONE, heap: BinaryHeap::new() }
    }
}

impl Open {
    #[inline]
    pub fn clear(&mut self) {
        (self.newest_best, self.runner_up) = (NONE, NONE);
        self.loose.clear();
        self.heap.clear();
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
    pub fn pop(&mut self) -> Option<Entry> {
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
