use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

/// The parts of the model that one problem may use. Few are on at once, because the planner has
/// fast paths for domains that lack them.
#[derive(Clone, Copy)]
pub enum Feature {
    Counters,
    Crafting,
    /// Actions need little and do one thing each, so that many orders of steps are possible.
    Independence,
    Decimals,
    Unknowns,
    Alternatives,
    ConditionalEffects,
    RepeatedEffects,
    FactOperands,
    Invariants,
    ZeroCosts,
    RoundedCosts,
    StateCosts,
    CostFunctions,
    Learning,
    Bans,
}

pub struct Dice {
    rng: Pcg32,
    features: u32,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        let mut dice = Self { rng: Pcg32::seed_from_u64(seed), features: 0 };
        let share = dice.pick(&[10, 25, 40, 60]);
        for feature in 0..=Feature::Bans as u32 {
            let is_common = feature <= Feature::Independence as u32;
            dice.features |= u32::from(dice.chance(if is_common { 40 } else { share })) << feature;
        }
        dice
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features >> feature as u32 & 1 == 1
    }

    /// Whether to use the feature this time.
    pub fn uses(&mut self, feature: Feature, percent: u32) -> bool {
        self.has(feature) && self.chance(percent)
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.rng.random_ratio(percent, 100)
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.rng.random_range(0..count)
    }

    pub fn between(&mut self, least: usize, most: usize) -> usize {
        self.rng.random_range(least..=most)
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    pub fn cost(&mut self) -> f64 {
        if self.uses(Feature::ZeroCosts, 35) {
            return 0.0;
        }
        let unit = if self.has(Feature::RoundedCosts) { 0.1 } else { 0.5 };
        unit * self.pick(&[1.0, 2.0, 2.0, 2.0, 3.0, 4.0, 6.0, 7.0, 12.0, 30.0])
    }
}
