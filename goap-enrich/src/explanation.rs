use std::fmt;

use goap_cbr::{Name, Neighbour};
use serde::Serialize;

use crate::Estimate;

/// Why an action has its multiplier. It prints as a few lines of text.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The action.
    pub action: Name,
    /// The rate with its interval, the weight of evidence, and the multiplier.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The plain share of successes, in any context and of any age.
    pub overall_rate: Option<f64>,
    /// How much the last few outcomes, of this action and of others, moved the rate.
    pub recent_shift: f64,
    /// Why the multiplier is not simply 1 / rate.
    pub adjustment: Option<Adjustment>,
    /// The features that mattered, the weightiest first.
    pub features: Vec<Influence>,
    /// The closest cases in which the action was attempted, the closest first.
    pub closest: Vec<Neighbour>,
}

/// A reason for a multiplier other than 1 / rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Adjustment {
    /// There is less than the minimum of evidence, so it is 1.
    ThinEvidence,
    /// It is at the cap.
    Capped,
    /// It is lowered, since the action is worth another try.
    Probing,
}

/// A feature that bears on an action's rate.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Influence {
    /// The feature's name.
    pub feature: Name,
    /// The share of the estimate that depends on it, from 0 to 1.
    pub weight: f64,
    /// What the present situation has in common with the attempts that count: `load > 80`.
    pub condition: String,
}

impl fmt::Display for Adjustment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ThinEvidence => "too little evidence yet",
            Self::Capped => "at the cap",
            Self::Probing => "lowered, as it is worth another try",
        })
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Estimate { success_rate, low, high, evidence, samples, multiplier, .. } = self.estimate;
        let [rate, low, high] = [success_rate, low, high].map(|share| 100.0 * share);
        write!(f, "{}: {multiplier:.2}×", self.action)?;
        if let Some(adjustment) = self.adjustment {
            write!(f, " ({adjustment})")?;
        }
        write!(f, "\n  succeeds {rate:.0}% of the time here ({low:.0}% to {high:.0}%)")?;
        if let Some(overall) = self.overall_rate {
            write!(f, ", {:.0}% overall", 100.0 * overall)?;
        }
        write!(f, "\n  evidence: {evidence:.1} of {samples} attempts")?;
        if self.recent_shift.abs() >= 0.05 {
            write!(f, "\n  the latest outcomes move it by {:+.0}%", 100.0 * self.recent_shift)?;
        }
        for Influence { condition, weight, .. } in &self.features {
            write!(f, "\n  what matters: {condition} (weight {weight:.2})")?;
        }
        for Neighbour { similarity, case } in &self.closest {
            write!(f, "\n  similar ({similarity:.2}): {}", case.at)?;
            let own = || case.attempts.iter().filter(|attempt| attempt.action == self.action);
            let features = own().next().map(|attempt| &attempt.features);
            for context in [&case.context].into_iter().chain(features).filter(|c| !c.is_empty()) {
                write!(f, " {context}")?;
            }
            let count = |won| own().filter(|a| a.outcome.succeeded() == Some(won)).count();
            write!(f, ": {} worked, {} failed", count(true), count(false))?;
        }
        Ok(())
    }
}
