//! A feature that matters to some actions is likelier to matter to the next.

use std::collections::BTreeMap;

use goap_cbr::Name;
use serde::{Deserialize, Serialize};

/// The weight of a feature that has not mattered yet.
const UNPROVEN: f32 = 0.5;

/// For each feature, the number of actions whose rate depends on it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Relevance(BTreeMap<Name, f32>);

impl Relevance {
    /// The feature's prior weight.
    pub(super) fn of(&self, feature: &Name) -> f32 {
        UNPROVEN + self.0.get(feature).map_or(0.0, |actions| actions.clamp(0.0, 8.0))
    }

    pub(super) fn deposit(&mut self, vote: &[(Name, f32)]) {
        for (feature, weight) in vote {
            *self.0.entry(feature.clone()).or_default() += weight;
        }
    }

    pub(super) fn withdraw(&mut self, vote: &mut Vec<(Name, f32)>) {
        for (feature, weight) in vote.drain(..) {
            if let Some(actions) = self.0.get_mut(&feature) {
                *actions -= weight;
                if *actions < 1e-4 {
                    self.0.remove(&feature);
                }
            }
        }
    }
}
