//! The posterior over where a number is best split.

use super::split::{Code, decode, encode};

/// Where a threshold may lie: gaps between values, with their posterior weights.
pub(super) struct Thresholds {
    gaps: Vec<(Code, Code, f32)>,
    total: f32,
    /// The largest gain, in nats.
    pub best: f32,
}

impl Thresholds {
    /// From the gain of a threshold in each gap, and the best of those.
    pub(super) fn new(mut gaps: Vec<(Code, Code, f32)>, best: f32) -> Option<Self> {
        let span = width(gaps.first()?.0, gaps.last()?.1);
        let even = 0.5 / gaps.len() as f32;
        gaps.retain(|gap| gap.2 > best - 6.0);
        for (low, high, weight) in &mut gaps {
            // A threshold is likelier in a wide gap, but outliers must not take all the weight.
            let prior = even + 0.5 * (width(*low, *high) / span) as f32;
            *weight = prior * libm::expf(*weight - best);
        }
        Some(Self { total: gaps.iter().map(|gap| gap.2).sum(), gaps, best })
    }

    /// What not knowing the place costs, in nats, against the best gain.
    pub(super) fn price(&self) -> f32 {
        -libm::logf(self.total)
    }

    pub(super) fn quantile(&self, share: f32) -> Code {
        let mut left = share * self.total;
        for &(low, high, weight) in &self.gaps {
            if left <= weight {
                let inside = f64::from(decode(low)) + width(low, high) * f64::from(left / weight);
                return encode(inside as f32).max(low).min(high - 1);
            }
            left -= weight;
        }
        self.gaps.last().map_or(0, |gap| gap.0)
    }
}

fn width(low: Code, high: Code) -> f64 {
    let value = |code| f64::from(decode(code).clamp(f32::MIN, f32::MAX));
    (value(high) - value(low)).max(f64::MIN_POSITIVE)
}
