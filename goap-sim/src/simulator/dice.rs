//! Draws that depend on what they are for, and not on the order in which they are made. Agents
//! that take different paths still meet the same luck at the same attempt.

use fastrand::Rng;

#[derive(Clone, Copy, Debug)]
pub struct Dice(u64);

/// What a draw is for.
#[derive(Clone, Copy)]
pub enum Purpose {
    DefaultOdds,
    Run,
    Tuning,
    Context,
    Fault,
    Attempt,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(0).with(seed)
    }

    /// Dice of their own for this key.
    pub fn with(self, key: u64) -> Self {
        Self(Rng::with_seed(self.0 ^ Rng::with_seed(key).u64(..)).u64(..))
    }

    pub fn to(self, purpose: Purpose) -> Self {
        self.with(purpose as u64)
    }

    pub fn rng(self) -> Rng {
        Rng::with_seed(self.0)
    }
}
