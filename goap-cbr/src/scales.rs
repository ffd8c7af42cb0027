//! The spread of each numeric feature, which says what distance is a large one.

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::{Context, Curve, Feature, Name};

const MAX_FEATURES: usize = 4096;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Scales(IndexMap<Name, Spread, FixedState>);

/// Welford's running mean and sum of squared deviations.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Spread {
    count: f64,
    mean: f64,
    squares: f64,
}

impl Scales {
    pub(crate) fn observe(&mut self, context: &Context) {
        for (name, value) in context.iter() {
            let Feature::Number(number) = value else { continue };
            // Squares must stay finite to be saved.
            let number = number.clamp(-1e100, 1e100);
            if let Some(spread) = self.0.get_mut(name) {
                spread.count += 1.0;
                let deviation = number - spread.mean;
                spread.mean += deviation / spread.count;
                spread.squares += deviation * (number - spread.mean);
            } else if self.0.len() < MAX_FEATURES {
                self.0.insert(name.clone(), Spread { count: 1.0, mean: number, squares: 0.0 });
            }
        }
    }

    /// A scale at which each curve falls to about a half at one standard deviation.
    pub(crate) fn of(&self, name: &Name, curve: Curve) -> f64 {
        let deviation = self.0.get(name).map_or(0.0, |own| (own.squares / own.count).sqrt());
        let deviations = if curve == Curve::Linear { 2.0 } else { 1.0 };
        (deviations * deviation).max(f64::MIN_POSITIVE)
    }
}
