//! Corrects a rate by the latest outcomes: the action's own, and the errors made on all actions.
//!
//! How much each of those says, and for how long, is learned by a logistic regression that all
//! actions share. It starts from no correction, and is heeded only as far as it predicts better.

use goap_cbr::Time;
use serde::{Deserialize, Serialize};

use super::cell::Trial;

/// Ages are told apart at these numbers of seconds, and distances at these numbers of attempts.
const AGES: [u64; 4] = [300, 7200, 86_400, 604_800];
const DISTANCES: [u64; 3] = [1, 8, 64];
/// The share of each mood that outlasts one attempt.
const MOOD_KEEP: [f32; MOODS] = [0.4, 0.8, 0.96];
const MOODS: usize = 3;
/// The rate's own log-odds, and the last outcome if it was a failure or a success.
const OWN: usize = 3;
/// Moods: always, and by the lull since any attempt. Own: by age, by distance, always, and untried.
const GROUPS: usize = 1 + 2 * (AGES.len() + 1) + DISTANCES.len() + 1 + 2;
/// The prior variances of coefficients, and what each use adds back.
const FIRST_VARIANCE: f32 = 0.3;
const MOOD_VARIANCE: f32 = 1.0;
const SLOPE_VARIANCE: f32 = 0.02;
const DRIFT: f32 = 0.00002;
const MAX_LEAD: f32 = 6.0;
/// Below its first lead, the correction is not heeded at all.
const FIRST_LEAD: f32 = -2.0;
/// The share of each mood that outlasts a lull of hours.
const CARRY: f32 = 0.5;

/// The last attempt at one action.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Last {
    pub step: u64,
    pub at: Time,
    pub won: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Bursts {
    /// Recent errors of all actions, at three speeds of forgetting.
    moods: [f32; MOODS],
    pub latest: Time,
    /// The mean and variance of each coefficient.
    means: [[f32; OWN]; GROUPS],
    variances: [[f32; OWN]; GROUPS],
    /// How many nats better the corrected rates have predicted.
    lead: f32,
    heed: f32,
}

/// Groups of coefficients, each with the inputs that it multiplies.
type Inputs = [(usize, [f32; OWN]); 5];

impl Default for Bursts {
    fn default() -> Self {
        let variances = std::array::from_fn(|group| {
            if group <= AGES.len() + 1 {
                [MOOD_VARIANCE; OWN]
            } else {
                [SLOPE_VARIANCE, FIRST_VARIANCE, FIRST_VARIANCE]
            }
        });
        let (moods, latest, means) = Default::default();
        Self { moods, latest, means, variances, lead: FIRST_LEAD, heed: 0.0 }
    }
}

/// How many of the limits in [`AGES`] a time has passed.
fn age_band(at: Time, since: Time) -> usize {
    let micros = at.micros() - since.micros();
    AGES.iter().filter(|&&seconds| micros > seconds as i64 * 1_000_000).count()
}

/// The last moment of the band that a time is in.
#[inline]
pub(super) fn band_end(at: Time, since: Time) -> Time {
    let mut ends = AGES.into_iter().map(|seconds| since.micros() + seconds as i64 * 1_000_000);
    Time::from_micros(ends.find(|&end| end >= at.micros()).unwrap_or(i64::MAX))
}

impl Bursts {
    fn inputs(&self, log_odds: f32, last: Option<Last>, step: u64, at: Time) -> Inputs {
        let bands = AGES.len() + 1;
        let lull = 1 + age_band(at, self.latest);
        let Some(last) = last else {
            let own = (GROUPS - 1, [log_odds, 1.0, 0.0]);
            return [(0, self.moods), (lull, self.moods), own, (0, [0.0; OWN]), (0, [0.0; OWN])];
        };
        let own = [log_odds, f32::from(!last.won), f32::from(last.won)];
        let age = 1 + bands + age_band(at, last.at);
        let distance =
            DISTANCES.iter().filter(|&&limit| step.saturating_sub(last.step) > limit).count();
        [
            (0, self.moods),
            (lull, self.moods),
            (age, own),
            (1 + 2 * bands + distance, own),
            (GROUPS - 2, own),
        ]
    }

    fn shift(&self, inputs: &Inputs) -> f32 {
        let term = |(group, x): &(usize, [f32; OWN])| -> f32 {
            self.means[*group].iter().zip(x).map(|(mean, x)| mean * x).sum()
        };
        inputs.iter().map(term).sum()
    }

    #[inline]
    pub(super) fn correct(&self, rate: f32, last: Option<Last>, step: u64, at: Time) -> f32 {
        if self.heed == 0.0 {
            return rate;
        }
        let log_odds = logit(rate);
        let corrected = sigmoid(log_odds + self.shift(&self.inputs(log_odds, last, step, at)));
        rate + self.heed * (corrected - rate)
    }

    pub(super) fn learn(&mut self, rate: f32, last: Option<Last>, trial: Trial) {
        let log_odds = logit(rate);
        let inputs = self.inputs(log_odds, last, trial.step, trial.at);
        let corrected = sigmoid(log_odds + self.shift(&inputs));
        let outcome = f32::from(trial.won);

        // One step of a Kalman filter that keeps no covariances.
        let terms =
            || inputs.iter().flat_map(|(group, x)| (0..OWN).map(move |i| (*group, i, x[i])));
        let spread: f32 = terms().map(|(group, i, x)| self.variances[group][i] * x * x).sum();
        let information = (corrected * (1.0 - corrected)).max(0.01);
        let damping = (1.0 + information * spread).recip();
        for (group, i, x) in terms().filter(|term| term.2 != 0.0) {
            let variance = &mut self.variances[group][i];
            let gain = *variance * x * damping;
            self.means[group][i] += gain * (outcome - corrected);
            *variance = (*variance * (1.0 - gain * x * information) + DRIFT).min(MOOD_VARIANCE);
        }

        let gained = libm::logf(trial.likelihood(corrected) / trial.likelihood(rate));
        self.lead = (self.lead + gained).clamp(-MAX_LEAD, MAX_LEAD);
        self.heed = if self.lead < FIRST_LEAD { 0.0 } else { sigmoid(self.lead) };

        let carry = if age_band(trial.at, self.latest) > 1 { CARRY } else { 1.0 };
        for (mood, keep) in self.moods.iter_mut().zip(MOOD_KEEP) {
            *mood *= carry;
            *mood += (1.0 - keep) * trial.weight() * (2.0 * (outcome - rate) - *mood);
        }
        self.latest = self.latest.max(trial.at);
    }
}

fn logit(rate: f32) -> f32 {
    let rate = rate.clamp(1e-4, 1.0 - 1e-4);
    libm::logf(rate / (1.0 - rate))
}

pub(super) fn sigmoid(log_odds: f32) -> f32 {
    (1.0 + libm::expf(-log_odds.clamp(-12.0, 12.0))).recip()
}
