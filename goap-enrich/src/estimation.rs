//! From evidence to rates, multipliers and their reasons.

use goap_cbr::{Context, Feature, Name, Related, Tally};

use crate::adaptive::{Adaptive, Belief, Forecast, Record};
use crate::{Adjustment, Estimate, Explanation, Influence, Learner, Preset, Query};

/// The standard deviations to either end of a 90% interval.
const Z: f64 = 1.645;
const CLOSEST_CASES: usize = 3;

impl Learner {
    /// The success rate and the multiplier of one action.
    pub fn estimate(&self, query: Query<'_>) -> Estimate {
        self.assess(query).0
    }

    /// The estimate, with its reasons. Finding the closest cases scans those that are kept whole.
    pub fn explain(&self, query: Query<'_>) -> Explanation {
        let (estimate, forecast, adjustment) = self.assess(query);
        let record = self.adaptive.actions.get(query.action);
        let features = self.influences(query, record);
        // Closeness is judged by the features that mattered, if any did.
        let mattered = |name: &Name| features.iter().any(|influence| influence.feature == *name);
        let narrowed: Context =
            query.situation().iter().filter(|(name, _)| mattered(name)).collect();
        let like = if features.is_empty() { query.situation() } else { (&narrowed).into() };
        Explanation {
            action: query.action.into(),
            estimate,
            overall_rate: record.map(|record| record.wins as f64 / record.samples as f64),
            recent_shift: forecast.rate - f64::from(forecast.belief.rate),
            adjustment,
            closest: self.cases.nearest(
                like,
                Some(query.action),
                record.map_or(0, |_| CLOSEST_CASES),
            ),
            features,
        }
    }

    fn influences(&self, query: Query<'_>, record: Option<&Record>) -> Vec<Influence> {
        let textbook = self.settings.preset == Preset::Textbook;
        let mut found = if textbook {
            Vec::new()
        } else {
            self.adaptive.influences(query.action, query.situation())
        };
        let share = if textbook { 1.0 } else { record.map_or(0.0, Adaptive::similar_share) };
        let compared = query.situation().iter().filter_map(|(name, value)| {
            let implied = (textbook || matches!(value, Feature::Embedding(_))).then_some(1.0);
            let weight =
                self.settings.features.get(name.as_str()).map(|rule| rule.weight).or(implied)?;
            (weight > 0.0 && share >= 0.3).then_some((name, value, weight))
        });
        let total: f64 = compared.clone().map(|(.., weight)| weight).sum();
        for (name, value, weight) in compared {
            found.retain(|learned| learned.feature != *name);
            let (feature, condition) = (name.clone(), format!("{name} like {value}"));
            found.push(Influence { feature, weight: share * weight / total, condition });
        }
        found.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        found
    }

    fn assess(&self, query: Query<'_>) -> (Estimate, Forecast, Option<Adjustment>) {
        let record = self.adaptive.actions.get(query.action);
        let forecast = self.forecast(query, record, &mut Related::default());
        let (multiplier, adjustment) = self.price(&forecast, query.risky);
        let (low, high) = interval(forecast.rate, forecast.belief);
        let estimate = Estimate {
            success_rate: forecast.rate,
            low,
            high,
            evidence: forecast.belief.evidence.into(),
            samples: record.map_or(0, |record| record.samples),
            multiplier,
            observed_cost: record.and_then(|record| record.costs.mean()),
        };
        (estimate, forecast, adjustment)
    }

    #[inline(always)]
    pub(crate) fn forecast(
        &self,
        query: Query<'_>,
        record: Option<&Record>,
        related: &mut Related,
    ) -> Forecast {
        let tally = record.filter(|_| self.cases.can_tally()).and_then(|record| {
            // A risky action's record ages only as its own attempts go on.
            let at = record.latest().filter(|_| query.risky).unwrap_or(query.at);
            self.cases.tally(query.action, query.situation(), at, related)
        });
        match self.settings.preset {
            Preset::Textbook => textbook(&tally.unwrap_or_default()),
            Preset::Adaptive => self.adaptive.forecast(
                query,
                record,
                tally.as_ref().map(|tally| (tally, self.cases.recorded())),
            ),
        }
    }

    #[inline]
    pub(crate) fn price(&self, forecast: &Forecast, risky: bool) -> (f64, Option<Adjustment>) {
        if forecast.support < self.settings.min_evidence || forecast.support == 0.0 {
            return (1.0, Some(Adjustment::ThinEvidence));
        }
        let capped = |rate: f64| rate.recip().min(self.settings.cap).max(1.0);
        let plain = capped(forecast.rate);
        let multiplier = if self.settings.probing && !risky {
            let hopeful = capped(forecast.hope);
            (hopeful - (hopeful - 1.0) * forecast.waiver).max(1.0)
        } else {
            plain
        };
        if multiplier < 0.9 * plain {
            return (multiplier, Some(Adjustment::Probing));
        }
        (multiplier, (plain == self.settings.cap).then_some(Adjustment::Capped))
    }
}

/// Without evidence, an action is taken to work, as it is declared to.
fn textbook(tally: &Tally) -> Forecast {
    let rate = if tally.tries > 0.0 { (tally.wins / tally.tries).min(1.0) } else { 1.0 };
    let spread = Belief::new(tally.wins as f32, tally.tries as f32, 0.5, 1.0);
    let square = (rate * rate) as f32 + spread.deviation() * spread.deviation();
    let belief = Belief { rate: rate as f32, square, ..spread };
    Forecast { belief, rate, hope: rate, waiver: 0.0, support: tally.tries }
}

/// Wilson's interval, for as many attempts as would leave the belief's variance.
fn interval(rate: f64, belief: Belief) -> (f64, f64) {
    let (mean, deviation) = (f64::from(belief.rate), f64::from(belief.deviation()));
    let spread = mean * (1.0 - mean);
    let implied = if spread > 1e-6 { spread / (deviation * deviation) } else { f64::INFINITY };
    let slack = Z * Z / implied.min(f64::from(belief.evidence) + 1.0).max(1.0);
    let margin = (slack * (rate * (1.0 - rate) + slack / 4.0)).sqrt();
    let end = |margin: f64| (rate + slack / 2.0 + margin) / (1.0 + slack);
    (end(-margin).max(0.0).min(rate), end(margin).min(1.0).max(rate))
}
