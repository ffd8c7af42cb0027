use goap_cbr::{Context, Situation, Time};
use serde::Serialize;

/// A question about one action in one situation.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Query<'a> {
    pub(crate) action: &'a str,
    pub(crate) context: &'a Context,
    pub(crate) features: &'a Context,
    pub(crate) at: Time,
    pub(crate) risky: bool,
}

impl<'a> Query<'a> {
    /// Asks about an action by its name.
    pub fn new(action: &'a str, context: &'a Context, at: impl Into<Time>) -> Self {
        Self { action, context, features: Context::EMPTY, at: at.into(), risky: false }
    }

    /// Adds the features that an attempt at the action would carry.
    pub fn with_features(self, features: &'a Context) -> Self {
        Self { features, ..self }
    }

    /// Says whether the action is risky. A risky one is never probed, and its record never fades.
    pub fn risky(self, risky: bool) -> Self {
        Self { risky, ..self }
    }

    pub(crate) fn situation(self) -> Situation<'a> {
        Situation { context: self.context, features: self.features }
    }
}

/// What the evidence says about one action in one situation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The best guess at the chance that the next attempt works, free of any exploration bonus.
    pub success_rate: f64,
    /// The lower end of a 90% interval for the rate.
    pub low: f64,
    /// The upper end of that interval.
    pub high: f64,
    /// The number of attempts that the rate rests on, weighted by similarity and age.
    pub evidence: f64,
    /// The plain count of the action's successes and failures, in any context and of any age.
    pub samples: u64,
    /// The factor that planning uses, probing included.
    pub multiplier: f64,
    /// The recent mean of the observed costs of one attempt, if any were recorded.
    pub observed_cost: Option<f64>,
}
