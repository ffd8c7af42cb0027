//! What an action's attempts have really cost.

use goap_cbr::Attempt;
use serde::{Deserialize, Serialize};

/// The share of the sums that outlasts one more observation.
const KEEP: f64 = 0.97;
/// Keeps sums finite.
const MAX_COST: f64 = 1e100;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Costs {
    samples: u64,
    weight: f64,
    observed: f64,
    /// The sum of the costs that attempts declared, and the weight of those that declared none.
    declared: f64,
    undeclared: f64,
}

impl Costs {
    pub(crate) fn learn(&mut self, attempt: &Attempt) {
        let [Some(observed), declared] = attempt.valid_costs() else { return };
        self.samples += 1;
        self.weight = self.weight * KEEP + 1.0;
        self.observed = self.observed * KEEP + observed.min(MAX_COST);
        self.declared = self.declared * KEEP + declared.unwrap_or(0.0).min(MAX_COST);
        self.undeclared = self.undeclared * KEEP + f64::from(declared.is_none());
    }

    pub(crate) fn mean(&self) -> Option<f64> {
        (self.samples > 0).then(|| self.observed / self.weight)
    }

    /// Observed over declared costs; 1 without enough of both.
    pub(crate) fn scale(&self, static_cost: f64, min_evidence: f64) -> f64 {
        let declared = self.declared + self.undeclared * static_cost;
        if (self.samples as f64) < min_evidence || declared <= 0.0 {
            return 1.0;
        }
        (self.observed / declared).clamp(1e-6, 1e6)
    }
}
