use std::fmt;
use std::str::FromStr;

use serde::de::{Error as _, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize};

use crate::{CaseId, Context, Name, Time, hash};

/// How an attempt ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It worked.
    Success,
    /// It did not work.
    Failure,
    /// It took too long, which counts as a failure.
    Timeout,
    /// Whoever should do it refused, which counts as a failure.
    Declined,
    /// It was called off, which counts against nothing.
    #[serde(alias = "canceled")]
    Cancelled,
    /// It was planned and never attempted, which counts against nothing.
    Skipped,
}

impl Outcome {
    /// Every outcome.
    pub const ALL: [Self; 6] = [
        Self::Success,
        Self::Failure,
        Self::Timeout,
        Self::Declined,
        Self::Cancelled,
        Self::Skipped,
    ];

    /// Whether the action worked, or `None` if the outcome says nothing about that.
    pub fn succeeded(self) -> Option<bool> {
        match self {
            Self::Success => Some(true),
            Self::Failure | Self::Timeout | Self::Declined => Some(false),
            Self::Cancelled | Self::Skipped => None,
        }
    }
}

impl From<bool> for Outcome {
    fn from(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Outcome {
    type Err = serde::de::value::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::deserialize(text.into_deserializer())
    }
}

/// One try at one action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attempt {
    /// The action's name, with its arguments: `goto(kitchen)` or `(move a b)`.
    pub action: Name,
    /// How it ended.
    pub outcome: Outcome,
    /// Features of this attempt alone. They add to the case's context, and win over it.
    #[serde(default, skip_serializing_if = "Context::is_empty")]
    pub features: Context,
    /// What it cost, in the units of declared costs. A negative or non-finite cost is not kept.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "checked_cost")]
    pub cost: Option<f64>,
    /// What the plan said it would cost before learning, if that was not the static cost.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "checked_cost")]
    pub declared_cost: Option<f64>,
    /// How many times in a row the same agent had just failed at this action. Left out, it is
    /// inferred from the order of attempts, which is right unless agents' records interleave.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry: Option<u32>,
}

impl Attempt {
    /// An attempt with its outcome, which may be a `bool`.
    pub fn new(action: impl Into<Name>, outcome: impl Into<Outcome>) -> Self {
        let (action, outcome) = (action.into(), outcome.into());
        Self {
            action,
            outcome,
            features: Context::new(),
            cost: None,
            declared_cost: None,
            retry: None,
        }
    }

    /// Sets [`features`](Self::features).
    #[must_use]
    pub fn with_features(self, features: Context) -> Self {
        Self { features, ..self }
    }

    /// Sets [`cost`](Self::cost).
    #[must_use]
    pub fn with_cost(self, cost: f64) -> Self {
        Self { cost: Some(cost), ..self }
    }

    /// Sets [`declared_cost`](Self::declared_cost).
    #[must_use]
    pub fn with_declared_cost(self, cost: f64) -> Self {
        Self { declared_cost: Some(cost), ..self }
    }

    /// Sets [`retry`](Self::retry).
    #[must_use]
    pub fn with_retry(self, failures_in_a_row: u32) -> Self {
        Self { retry: Some(failures_in_a_row), ..self }
    }

    /// The observed and the declared cost, each if it is one that can be learned from.
    #[doc(hidden)]
    pub fn valid_costs(&self) -> [Option<f64>; 2] {
        [self.cost, self.declared_cost].map(|cost| cost.filter(|cost| is_cost(*cost)))
    }
}

fn is_cost(cost: f64) -> bool {
    cost.is_finite() && cost >= 0.0
}

fn checked_cost<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    match Option::deserialize(deserializer)? {
        Some(cost) if !is_cost(cost) => {
            Err(D::Error::custom(format_args!("a cost is finite and at least 0, not {cost}")))
        }
        cost => Ok(cost),
    }
}

/// What happened in one situation: a context, a time and a trace of attempts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// Its identity. A case without one is new, and gets one when it is recorded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<CaseId>,
    /// When it happened.
    pub at: Time,
    /// The situation.
    #[serde(default, skip_serializing_if = "Context::is_empty")]
    pub context: Context,
    /// The attempts, in order.
    #[serde(rename = "steps")]
    pub attempts: Vec<Attempt>,
}

impl Case {
    /// A case with no attempts yet.
    pub fn new(at: impl Into<Time>, context: Context) -> Self {
        Self { id: None, at: at.into(), context, attempts: Vec::new() }
    }

    /// This case with one more attempt.
    #[must_use]
    pub fn with(mut self, attempt: Attempt) -> Self {
        self.attempts.push(attempt);
        self
    }
}

/// A case made of borrowed parts, so that recording needs no allocation.
#[derive(Clone, Copy, Debug)]
pub struct CaseRef<'a> {
    /// See [`Case::id`].
    pub id: Option<CaseId>,
    /// When it happened.
    pub at: Time,
    /// The situation.
    pub context: &'a Context,
    /// The attempts, in order.
    pub attempts: &'a [Attempt],
}

impl<'a> CaseRef<'a> {
    /// A new case.
    pub fn new(at: impl Into<Time>, context: &'a Context, attempts: &'a [Attempt]) -> Self {
        Self { id: None, at: at.into(), context, attempts }
    }

    /// An owned copy.
    pub fn to_case(self) -> Case {
        let Self { id, at, context, attempts } = self;
        Case { id, at, context: context.clone(), attempts: attempts.to_vec() }
    }

    /// A hash of everything but the id.
    pub(crate) fn fingerprint(self) -> u64 {
        let head = hash::mix(self.at.micros() as u64, self.context.fingerprint());
        self.attempts.iter().fold(head, |sum, attempt| {
            let retry = attempt.retry.map_or(0, |retry| u64::from(retry) + 1);
            let [cost, declared] = attempt.valid_costs().map(|c| c.map_or(u64::MAX, f64::to_bits));
            let words = [
                attempt.action.fingerprint(),
                attempt.features.fingerprint() ^ (retry << 8 | attempt.outcome as u64),
                cost ^ declared.rotate_left(32),
            ];
            words.into_iter().fold(sum, hash::mix)
        })
    }
}

impl<'a> From<&'a Case> for CaseRef<'a> {
    fn from(case: &'a Case) -> Self {
        Self { id: case.id, at: case.at, context: &case.context, attempts: &case.attempts }
    }
}
