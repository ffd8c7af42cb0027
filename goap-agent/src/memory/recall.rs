//! Plans and repairs that went well, kept for situations like theirs.

use goap_cbr::{Context, Feature, Name};
use serde::{Deserialize, Serialize};

const MIN_PEI: f64 = 0.8;
const MIN_TI: f64 = 4.0;
const PLAN_MATCH: f64 = 0.87;
const REPAIR_MATCH: f64 = 0.85;

/// A plan for a goal, or the rest of one after a failure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recollection {
    /// What it reached.
    pub goal: Name,
    /// For a repair, the action whose failure it got round.
    pub failed: Option<Name>,
    /// The features when it was made.
    pub situation: Context,
    /// Its steps.
    pub steps: Vec<Name>,
    /// The PEI of its episode.
    pub pei: f64,
}

impl Recollection {
    /// Whether an episode with these scores is worth learning plans from.
    pub fn is_worth_keeping(pei: f64, ti: f64) -> bool {
        pei >= MIN_PEI && ti >= MIN_TI
    }

    /// Similarity × PEI, if the situation is close enough for it to be recalled.
    pub(super) fn merit(&self, situation: &Context) -> Option<f64> {
        let needed = if self.failed.is_some() { REPAIR_MATCH } else { PLAN_MATCH };
        Some(similarity(&self.situation, situation))
            .filter(|&found| found >= needed)
            .map(|found| found * self.pei)
    }
}

/// The mean likeness of features, where one that only one side has is not alike at all.
fn similarity(ours: &Context, theirs: &Context) -> f64 {
    let (mut shared, mut alike) = (0, 0.0);
    for (feature, other) in
        ours.iter().filter_map(|(name, feature)| Some((feature, theirs.find(name)?)))
    {
        shared += 1;
        alike += match (feature, other) {
            _ if feature == other => 1.0,
            (Feature::Number(a), Feature::Number(b)) => 1.0 - (a - b).abs() / (a.abs() + b.abs()),
            (Feature::Set(a), Feature::Set(b)) => a.overlap(b),
            (Feature::Embedding(a), Feature::Embedding(b)) => a.cosine(b).into(),
            _ => 0.0,
        };
    }
    match ours.len() + theirs.len() - shared {
        0 => 1.0,
        features => alike / features as f64,
    }
}
