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
        Self(u128::from(bound.to_bits()) << 64 | u128::from(ties))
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

#[derive(Clone, Debug, Default)]
pub struct Open {
    heap: BinaryHeap<Reverse<Entry>>,
}

impl Open {
    #[inline]
    pub fn clear(&mut self) {
        self.heap.clear();
    }

    #[inline]
    pub fn push(&mut self, entry: Entry) {
        self.heap.push(Reverse(entry));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Entry> {
        self.heap.pop().map(|Reverse(entry)| entry)
    }
}
