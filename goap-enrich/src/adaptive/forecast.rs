//! Reads the estimator: an action's own record, its schema's, similar cases and recent bursts.

use goap_cbr::{Name, Situation, Tally, Time};

use super::Adaptive;
use super::burst::{band_end, sigmoid};
use super::cell::Belief;
use super::probe::{Clock, Spell};
use super::record::{Family, Record, schema_of};
use crate::{Influence, Query};

/// Plans count on the rate plus this many standard deviations, so that doubt gets resolved.
const OPTIMISM: f32 = 0.75;
const MICROS_PER_DAY: i64 = 86_400_000_000;

/// What the evidence says, before the settings turn it into a multiplier.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Forecast {
    /// From the record, without regard to the last few outcomes.
    pub belief: Belief,
    pub rate: f64,
    /// The rate that a probing planner counts on.
    pub hope: f64,
    /// The share of the surcharge that a probing planner waives.
    pub waiver: f64,
    /// The number of attempts to set against the minimum of evidence.
    pub support: f64,
}

pub(super) fn similar_belief(tally: &Tally, prior: f32) -> Belief {
    Belief::new(tally.wins as f32, tally.tries as f32, prior, 2.0)
}

impl Adaptive {
    #[inline]
    fn family(&self, action: &str, record: Option<&Record>) -> Option<&Family> {
        match record {
            Some(record) => Some(self.families.get_index(record.family?)?.1),
            None => self.families.get(schema_of(action)?),
        }
    }

    /// Whether a situation's features can change an action's forecast.
    #[inline]
    pub(crate) fn reads_features(&self, action: &str, record: &Record) -> bool {
        record.model.reads_features()
            || self.family(action, Some(record)).is_some_and(|family| family.model.reads_features())
    }

    /// Whole days in which nothing was recorded count as missed chances.
    #[inline]
    fn clock(&self, at: Time) -> Clock {
        let days = (at.micros() - self.bursts.latest.micros()).max(0) / MICROS_PER_DAY;
        let pace = self.priors.pace;
        Clock { step: self.step + (days as f32 * pace) as u64, pace }
    }

    /// A time up to which forecasts stay what they are `at`, half-life and actions' own records aside.
    pub(crate) fn steady_until(&self, at: Time) -> Time {
        let into_day = (at.micros() - self.bursts.latest.micros()).rem_euclid(MICROS_PER_DAY);
        let day_end = Time::from_micros(at.micros() + MICROS_PER_DAY - into_day - 1);
        day_end.min(band_end(at, self.bursts.latest))
    }

    /// `similar` holds the tally of similar cases, and the number of cases on record.
    #[inline(always)]
    pub(crate) fn forecast(
        &self,
        query: Query<'_>,
        record: Option<&Record>,
        similar: Option<(&Tally, u64)>,
    ) -> Forecast {
        let (situation, at, clock) = (query.situation(), query.at, self.clock(query.at));
        // Nothing but its own outcomes may improve a risky action's record.
        let frozen = record.filter(|_| query.risky);
        let ageing = self.ageing.filter(|_| !query.risky);
        let (mut prior, family) = (self.priors.rate(), self.family(query.action, record));
        let own = record.map(|record| &record.model);
        if let Some(record) = frozen {
            prior = record.prior;
        } else if let (Some(family), Some(_)) = (family, own) {
            prior = family.prior(family.model.belief(situation, prior, at, ageing).rate, prior);
        }

        let (mut belief, mut waiver) = (Belief::default(), 0.0);
        match own.or(family.map(|family| &family.model)) {
            Some(model) => model.for_each_cell(situation, |tests, cell, weight| {
                belief.add(cell.belief(prior, at, ageing), weight);
                waiver += weight
                    * cell.spell.waiver(clock, !tests.is_empty() && model.depends_on_situation());
            }),
            None => belief = Belief::new(0.0, 0.0, prior, 1.0),
        }
        if let (None, Some(family)) = (own, family) {
            // An untried member may well differ from the rest.
            let (rate, evidence) = (family.prior(belief.rate, prior), belief.evidence);
            belief = Belief { evidence, ..Belief::new(0.0, 0.0, rate, 2.0) };
        }
        if let (Some((tally, cases)), Some(record)) = (similar, record) {
            let share = sigmoid(record.similar_lead);
            let own = std::mem::take(&mut belief);
            belief.add(own, 1.0 - share);
            belief.add(similar_belief(tally, own.rate), share);
            if let Some((oldest, newest)) = tally.cases_ago {
                let steps = self.step as f64 / cases as f64;
                let step = |ago| self.step.saturating_sub((ago as f64 * steps) as u64);
                let spell = Spell::between(step(oldest), step(newest), tally.tries as f32);
                waiver += share * (spell.waiver(clock, true) - waiver);
            }
        }

        let last = record.and_then(|record| record.last);
        let rate = if frozen.is_some() {
            belief.rate
        } else {
            self.bursts.correct(belief.rate, last, self.step, at)
        };
        let samples = family.map(|family| family.samples).or(record.map(|record| record.samples));
        Forecast {
            belief,
            rate: rate.clamp(0.0, 1.0).into(),
            hope: (rate + OPTIMISM * belief.deviation()).min(1.0).into(),
            waiver: waiver.into(),
            support: samples.unwrap_or(0) as f64,
        }
    }

    /// The features that an action's rate depends on in a situation, the weightiest first.
    pub(crate) fn influences(&self, action: &str, situation: Situation<'_>) -> Vec<Influence> {
        let record = self.actions.get(action);
        let model = record
            .map(|record| &record.model)
            .or(self.family(action, record).map(|family| &family.model));
        // Each feature is described by the weightiest view that uses it.
        let mut found: Vec<(Influence, f32)> = Vec::new();
        let Some(model) = model else { return Vec::new() };
        model.for_each_cell(situation, |tests, _, weight| {
            for same in tests.chunk_by(|a, b| a.source.feature() == b.source.feature()) {
                let feature: Name = same[0].source.feature().clone();
                let mut words: Vec<_> = same.iter().map(|test| test.describe(situation)).collect();
                words.dedup();
                let condition = words.join(" and ");
                match found.iter_mut().find(|(known, _)| known.feature == feature) {
                    Some((known, most)) => {
                        known.weight = (known.weight + f64::from(weight)).min(1.0);
                        if weight > *most {
                            (known.condition, *most) = (condition, weight);
                        }
                    }
                    None => found
                        .push((Influence { feature, weight: weight.into(), condition }, weight)),
                }
            }
        });
        found.sort_by(|a, b| b.0.weight.total_cmp(&a.0.weight));
        found.into_iter().map(|found| found.0).filter(|found| found.weight >= 0.3).collect()
    }

    /// The share of an action's estimate that comes from similar cases.
    pub(crate) fn similar_share(record: &Record) -> f64 {
        sigmoid(record.similar_lead).into()
    }
}
