//! Every state that a search has seen, stored once and known by its number.

use crate::{
    bits::known_or,
    task::{OPERATOR_BITS, OpId},
};

pub type StateId = u32;

/// The best known way to a state.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub cost: f64,
    pub parent: StateId,
    /// From the low bits up: the last operator, the closed flag, the count of free steps.
    packed: u32,
}

impl Node {
    const CLOSED: u32 = 1 << OPERATOR_BITS;
    const MAX_FREE_STEPS: u32 = u32::MAX >> (OPERATOR_BITS + 1);
    pub const ROOT: Self = Self { cost: 0.0, parent: 0, packed: 0 };

    /// The way that goes on from this node, which belongs to state `id`.
    #[inline]
    pub fn then(self, id: StateId, op: OpId, cost: f64) -> Self {
        let free_steps = (self.free_steps() + u32::from(cost == 0.0)).min(Self::MAX_FREE_STEPS);
        Self { cost: self.cost + cost, parent: id, packed: free_steps << (OPERATOR_BITS + 1) | op }
    }

    #[inline]
    pub fn op(self) -> OpId {
        self.packed & (Self::CLOSED - 1)
    }

    /// Zero-cost steps so far. They break ties, which keeps needless ones out of plans.
    #[inline]
    pub fn free_steps(self) -> u32 {
        self.packed >> (OPERATOR_BITS + 1)
    }

    /// Marks it as expanded, and says whether it already was.
    #[inline]
    pub fn close(&mut self) -> bool {
        let was_closed = self.packed & Self::CLOSED != 0;
        self.packed |= Self::CLOSED;
        was_closed
    }

    #[inline]
    pub fn reopen(&mut self) {
        self.packed &= !Self::CLOSED;
    }

    /// Whether both end in the same step from the same state.
    #[inline]
    pub fn is_step_of(self, other: Self) -> bool {
        (self.parent, self.op()) == (other.parent, other.op())
    }

    /// Takes the other way if it is better. The same costs added in another order differ in the
    /// last bits, which must not count as a gain.
    #[inline]
    pub fn improve(&mut self, other: Self) -> bool {
        const TIE: f64 = 1.0 + 32.0 * f64::EPSILON;
        const GAIN: f64 = 1.0 - 256.0 * f64::EPSILON;
        let better = other.cost <= self.cost * TIE
            && (other.cost < self.cost * GAIN || other.free_steps() < self.free_steps());
        if better {
            *self = Self { cost: other.cost.min(self.cost), ..other };
        }
        better
    }
}

#[derive(Clone, Debug, Default)]
pub struct Registry {
    pub nodes: Vec<Node>,
    states: Vec<u64>,
    words: usize,
    /// An open-addressed table of `base + tag + id`. Raising `base` empties it at no cost.
    slots: Vec<u32>,
    base: u32,
    /// The table in use has `1 << bits` slots, so that a small search stays in the cache.
    bits: u32,
    /// A large table keeps some of each hash above the id, so that a miss need not fetch the state.
    tag_mask: u32,
}

/// Where a state that is not stored would go.
#[derive(Clone, Copy, Debug, Default)]
pub struct Probe {
    slot: usize,
    tag: u32,
}

impl Registry {
    pub const MAX_STATES: usize = 1 << 30;
    const FIRST_BITS: u32 = 9;
    const TAGGED_BITS: u32 = 15;
    const TOP: u32 = 1 << 31;

    /// The most bytes for each state, with its share of the table.
    pub fn bytes_per_state(words: usize) -> usize {
        8 * words + size_of::<Node>() + 11
    }

    #[cfg(feature = "testing")]
    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..])
            + size_of_val(&self.states[..])
            + (size_of::<u32>() << self.bits)
    }

    #[inline]
    pub fn clear(&mut self, words: usize) {
        self.open_table(Self::FIRST_BITS);
        self.nodes.clear();
        self.states.clear();
        self.words = words;
    }

    #[inline]
    fn open_table(&mut self, bits: u32) {
        let tag_mask = if bits < Self::TAGGED_BITS { 0 } else { Self::TOP.wrapping_sub(1 << bits) };
        self.base += self.nodes.len() as u32 + 1;
        if self.slots.len() < 1 << bits {
            // Freed first, so that the old table and the new never coexist.
            self.slots = Vec::new();
            (self.slots, self.base) = (vec![0; 1 << bits], 1);
        } else if self.base > Self::TOP || tag_mask | self.tag_mask != 0 {
            let used = self.slots.len().min(1 << self.bits.max(Self::TAGGED_BITS));
            self.slots[..used].fill(0);
            self.base = 1;
        }
        (self.bits, self.tag_mask) = (bits, tag_mask);
    }

    #[inline]
    pub fn state<const W: usize>(&self, id: StateId) -> &[u64] {
        let words = known_or::<W>(self.words);
        &self.states[id as usize * words..][..words]
    }

    /// One of the later half of the states, for a random number.
    pub fn sample(&self, pick: u32) -> &[u64] {
        let count = self.nodes.len() as u32;
        self.state::<0>(count - 1 - pick % count.div_ceil(2))
    }

    /// The state's id, or else the place for [`insert`](Self::insert).
    #[inline]
    pub fn find<const W: usize>(&self, state: &[u64]) -> Result<StateId, Probe> {
        let mut probe = self.home(state);
        loop {
            let Some(tagged) = self.slots[probe.slot].checked_sub(self.base) else {
                return Err(probe);
            };
            let id = tagged ^ probe.tag;
            // Not `==`, which would call `memcmp` for a few words.
            if id & self.tag_mask == 0
                && self.state::<W>(id).iter().zip(state).fold(0, |differ, (a, b)| differ | a ^ b)
                    == 0
            {
                return Ok(id);
            }
            probe.slot = (probe.slot + 1) & ((1 << self.bits) - 1);
        }
    }

    #[inline]
    pub fn insert(&mut self, probe: Probe, state: &[u64], node: Node) -> StateId {
        let id = self.nodes.len() as StateId;
        self.slots[probe.slot] = self.base + probe.tag + id;
        self.nodes.push(node);
        self.states.extend_from_slice(state);
        if self.nodes.len() > 3 << (self.bits - 2) {
            self.grow();
        }
        id
    }

    #[cold]
    fn grow(&mut self) {
        self.open_table(self.bits + if self.bits < Self::TAGGED_BITS { 2 } else { 1 });
        for (id, state) in (self.base..).zip(self.states.chunks_exact(self.words)) {
            let Probe { mut slot, tag } = self.home(state);
            while self.slots[slot] >= self.base {
                slot = (slot + 1) & ((1 << self.bits) - 1);
            }
            self.slots[slot] = id + tag;
        }
    }

    #[inline]
    fn home(&self, state: &[u64]) -> Probe {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let hash = state
            .iter()
            .fold(0_u64, |hash, word| (hash.rotate_left(29) ^ word ^ word >> 32).wrapping_mul(ODD));
        Probe { slot: (hash >> (64 - self.bits)) as usize, tag: hash as u32 & self.tag_mask }
    }
}
