//! The success rate of one action in one kind of situation, which may change at any time.
//!
//! Each lane counts the outcomes since a supposed change, from "just now" to "never", and is
//! trusted as far as it has predicted. This is Bayesian change-point detection with the ages of a
//! change merged into a few classes, so that it takes constant time.

use std::array::from_fn;

use goap_cbr::{Decay, Span, Time};
use serde::{Deserialize, Serialize};

use super::probe::Spell;

/// How many attempts the prior is worth, if the situation is unlike others and if it is like them.
const WEAK_PRIOR: f32 = 1.0;
const STRONG_PRIOR: f32 = 8.0;
/// The rate to expect after a change.
const FRESH: f32 = 0.42;
/// Even without a sign of change, each attempt leaves this share of the older evidence.
const KEEP: f32 = 0.9995;
/// The chance of a repair while an action was shunned, if that was all of its bad spell.
const IDLE_HAZARD: f32 = 0.1;
const LANES: usize = 8;
/// The share of each lane's weight that one attempt moves on to the next, older lane.
const FLOW: [f32; LANES] = [1.0, 0.5, 0.25, 0.1, 0.03, 0.008, 0.0, 0.0];
/// The lane for a rate that never changed, and the one for a rate that is also close to the prior.
const UNCHANGED: usize = LANES - 2;
const TYPICAL: usize = LANES - 1;

/// One attempt, as the cells see it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Trial {
    /// The number of attempts, at any action, before this one.
    pub step: u64,
    pub at: Time,
    /// The rate to expect without evidence about this action.
    pub prior: f32,
    /// In eighths of an attempt. A retry tells less than a first try.
    pub eighths: u8,
    pub won: bool,
    pub is_retry: bool,
}

impl Trial {
    pub(super) fn weight(self) -> f32 {
        f32::from(self.eighths) / 8.0
    }

    /// How much chance the world has had to change since the attempt before.
    pub(super) fn exposure(self) -> f32 {
        if self.is_retry { 0.1 } else { 1.0 }
    }

    /// The chance that `rate` gave to what happened.
    pub(super) fn likelihood(self, rate: f32) -> f32 {
        if self.won { rate } else { 1.0 - rate }.max(1e-6)
    }

    /// The likelihood, tempered by the attempt's weight.
    #[inline]
    pub(super) fn fit(self, rate: f32) -> f32 {
        let likelihood = self.likelihood(rate);
        if self.eighths == 8 { likelihood } else { libm::expf(self.score(rate)) }
    }

    pub(super) fn score(self, rate: f32) -> f32 {
        self.weight() * libm::logf(self.likelihood(rate))
    }
}

/// What all cells have in common.
#[derive(Clone, Copy, Debug)]
pub(super) struct Habits {
    /// The chance, at each attempt, that a rate has just changed.
    pub hazard: f32,
    /// The chance that a rate is close to the prior.
    pub typical: f32,
    pub ageing: Option<(Decay, Span)>,
}

/// A rate, and how firm it is.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Belief {
    pub rate: f32,
    /// The mean square of the rate, which unlike the variance can be averaged over a mixture.
    pub square: f32,
    pub evidence: f32,
}

impl Belief {
    /// The Beta posterior after `wins` of `tries`, from a prior worth `strength` attempts.
    #[inline]
    pub(crate) fn new(wins: f32, tries: f32, prior: f32, strength: f32) -> Self {
        let (wins, total) = (wins + strength * prior, tries + strength);
        let shared = wins / (total * (total + 1.0));
        Self { rate: shared * (total + 1.0), square: shared * (wins + 1.0), evidence: tries }
    }

    #[inline]
    pub(super) fn add(&mut self, other: Self, weight: f32) {
        self.rate += weight * other.rate;
        self.square += weight * other.square;
        self.evidence += weight * other.evidence;
    }

    pub(crate) fn deviation(self) -> f32 {
        (self.square - self.rate * self.rate).max(0.0).sqrt()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Cell {
    wins: [f32; LANES],
    tries: [f32; LANES],
    /// The chance that each lane is the right one; sums to 1.
    trust: [f32; LANES],
    latest: Time,
    pub spell: Spell,
}

impl Cell {
    pub(super) fn new(habits: Habits) -> Self {
        let (wins, tries, latest, spell) = Default::default();
        let mut trust = [0.0; LANES];
        [trust[UNCHANGED], trust[TYPICAL]] = [1.0 - habits.typical, habits.typical];
        Self { wins, tries, trust, latest, spell }
    }

    /// The weight left to this cell's evidence after the time since its last attempt.
    #[inline]
    fn freshness(&self, at: Time, ageing: Option<(Decay, Span)>) -> f32 {
        ageing.map_or(1.0, |(decay, life)| decay.weight(at.seconds_since(self.latest), life) as f32)
    }

    #[inline(always)]
    fn lanes(&self, prior: f32, freshness: f32) -> [Belief; LANES] {
        from_fn(|lane| {
            let strength = if lane == TYPICAL { STRONG_PRIOR } else { WEAK_PRIOR };
            let prior = if lane < UNCHANGED { FRESH } else { prior };
            Belief::new(self.wins[lane] * freshness, self.tries[lane] * freshness, prior, strength)
        })
    }

    #[inline(always)]
    pub(super) fn belief(&self, prior: f32, at: Time, ageing: Option<(Decay, Span)>) -> Belief {
        let lanes = self.lanes(prior, self.freshness(at, ageing));
        let mean = |part: fn(Belief) -> f32| sum(from_fn(|i| self.trust[i] * part(lanes[i])));
        Belief {
            rate: mean(|b| b.rate),
            square: mean(|b| b.square),
            evidence: mean(|b| b.evidence),
        }
    }

    /// The chance, for each attempt, of a change some eight attempts ago.
    pub(super) fn changes(&self) -> f32 {
        self.trust[3] * FLOW[3]
    }

    pub(super) fn typical(&self) -> f32 {
        self.trust[TYPICAL]
    }

    /// Learns from an attempt, and returns the rate that it had predicted.
    pub(super) fn learn(&mut self, trial: Trial, habits: Habits) -> f32 {
        let weight = trial.weight();
        let idleness = if trial.is_retry { 0.0 } else { self.spell.idleness(trial.step) };
        let hazard = habits.hazard * trial.exposure() + IDLE_HAZARD * idleness;
        self.age(weight, hazard);
        // Sums can only be aged step by step along an exponential.
        let ageing = habits.ageing.map(|(_, life)| (Decay::Exponential, life));
        let freshness = self.freshness(trial.at, ageing);
        let rates = self.lanes(trial.prior, freshness).map(|lane| lane.rate);
        let predicted = sum(from_fn(|lane| self.trust[lane] * rates[lane]));

        let gain = weight / trial.likelihood(predicted);
        self.trust = from_fn(|lane| {
            self.trust[lane] * (1.0 - weight + gain * trial.likelihood(rates[lane]))
        });
        let (keep, won) =
            (freshness * (1.0 - weight * (1.0 - KEEP)), if trial.won { weight } else { 0.0 });
        // The floor keeps long runs of failure clear of slow subnormal numbers.
        self.wins = self.wins.map(|wins| (wins * keep + won).max(1e-9));
        self.tries = self.tries.map(|tries| (tries * keep + weight).max(1e-9));
        self.latest = self.latest.max(trial.at);
        self.spell.learn(trial, predicted);
        predicted
    }

    /// Moves trust, and the sums with it, toward older lanes, and starts a new change.
    fn age(&mut self, weight: f32, hazard: f32) {
        let scale = (1.0 - hazard) / sum(self.trust);
        let leaving: [f32; LANES] =
            from_fn(|lane| self.trust[lane] * scale * (FLOW[lane] * weight));
        let from_younger = |lanes: [f32; LANES], first| -> [f32; LANES] {
            from_fn(|lane| if lane == 0 { first } else { lanes[lane - 1] })
        };
        let arriving = from_younger(leaving, hazard);
        self.trust =
            from_fn(|lane| (self.trust[lane] * scale - leaving[lane] + arriving[lane]).max(1e-12));
        let new: [f32; LANES] = from_fn(|lane| arriving[lane] / self.trust[lane]);
        for sums in [&mut self.wins, &mut self.tries] {
            let younger = from_younger(*sums, 0.0);
            *sums = from_fn(|lane| sums[lane] + new[lane] * (younger[lane] - sums[lane]));
        }
    }
}

/// Adds in pairs, which the compiler does in vector registers.
#[inline]
fn sum(lanes: [f32; LANES]) -> f32 {
    let halves: [f32; LANES / 2] = from_fn(|lane| lanes[lane] + lanes[lane + LANES / 2]);
    (halves[0] + halves[2]) + (halves[1] + halves[3])
}
