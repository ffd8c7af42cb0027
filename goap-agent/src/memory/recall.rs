//! Plans and repairs that went well, kept for situations like theirs.

use goap_cbr::{CaseBase, Context, Name};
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
    #[doc(hidden)]
    pub fn is_worth_keeping(pei: f64, ti: f64) -> bool {
        pei >= MIN_PEI && ti >= MIN_TI
    }

    /// Similarity × PEI, if the situation is close enough for it to be recalled.
    pub(super) fn merit(&self, situation: &Context, cases: &CaseBase) -> Option<f64> {
        let needed = if self.failed.is_some() { REPAIR_MATCH } else { PLAN_MATCH };
        Some(cases.likeness(situation, &self.situation))
            .filter(|&found| found >= needed)
            .map(|found| found * self.pei)
    }
}
