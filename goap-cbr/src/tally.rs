//! Outcomes weighted by similarity and age.

use serde::{Deserialize, Serialize};

use crate::{Decay, Span, Time};

/// How evidence loses weight. By default it never does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Forgetting {
    /// With time: the shape of the decay, and its half-life.
    pub by_age: Option<(Decay, Span)>,
    /// With newer evidence: the number of similar attempts after which it counts half.
    pub by_attempts: Option<u32>,
}

impl Forgetting {
    pub(crate) fn weight(self, then: Time, now: Time) -> f64 {
        self.by_age.map_or(1.0, |(decay, life)| decay.weight(now.seconds_since(then), life))
    }

    pub(crate) fn displacement(self, newer_tries: f64) -> f64 {
        self.by_attempts.map_or(1.0, |life| libm::exp2(-newer_tries / f64::from(life.max(1))))
    }
}

/// One action's outcomes in situations like a given one, weighted by similarity and age.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    /// The weighted successes.
    pub wins: f64,
    /// The weighted successes and failures.
    pub tries: f64,
    /// How many cases ago the oldest and the newest of the closely similar attempts were recorded.
    pub cases_ago: Option<(u64, u64)>,
}

/// Outcomes from about one time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Evidence {
    pub at: Time,
    pub wins: f64,
    pub tries: f64,
    /// The numbers of the first and the last case that it comes from.
    pub cases: (u64, u64),
}

impl Evidence {
    pub(crate) fn new(at: Time, won: bool, case: u64) -> Self {
        Self { at, wins: won.into(), tries: 1.0, cases: (case, case) }
    }

    pub(crate) fn scaled(self, weight: f64) -> Self {
        Self { wins: self.wins * weight, tries: self.tries * weight, ..self }
    }

    /// Both together, at their mean time. `other` is the later.
    pub(crate) fn plus(self, other: Self) -> Self {
        let tries = self.tries + other.tries;
        let shift = (other.at.micros() - self.at.micros()) as f64 * other.tries / tries;
        let at = Time::from_micros(self.at.micros().saturating_add(shift as i64));
        let cases = (self.cases.0.min(other.cases.0), self.cases.1.max(other.cases.1));
        Self { at, wins: self.wins + other.wins, tries, cases }
    }
}

impl Tally {
    /// Adds up pieces of evidence, each with its similarity, when `recorded` cases are on record.
    pub(crate) fn of(
        mut pieces: Vec<(f64, Evidence)>,
        forgetting: Forgetting,
        now: Time,
        recorded: u64,
    ) -> Self {
        if forgetting.by_attempts.is_some() {
            pieces.sort_by_key(|(_, evidence)| std::cmp::Reverse(evidence.cases.1));
        }
        let (mut tally, mut newer) = (Self::default(), 0.0);
        for (similarity, evidence) in pieces {
            let evidence = evidence.scaled(similarity * forgetting.weight(evidence.at, now));
            let left = forgetting.displacement(newer);
            newer += evidence.tries;
            tally.wins += left * evidence.wins;
            tally.tries += left * evidence.tries;
            if similarity > 0.5 {
                let [old, new] =
                    <[u64; 2]>::from(evidence.cases).map(|n| recorded.saturating_sub(n));
                let (oldest, newest) = tally.cases_ago.unwrap_or((old, new));
                tally.cases_ago = Some((oldest.max(old), newest.min(new)));
            }
        }
        tally
    }
}
