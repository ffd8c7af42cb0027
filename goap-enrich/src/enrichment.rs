use std::ops::RangeInclusive;
use std::time::Duration;

use goap_cbr::{Context, Related, Time};
use goap_core::{ActionId, ActionRef, Domain, Multipliers};

use crate::adaptive::{Bookmark, Kin};
use crate::{Learner, Query};

/// The learned costs of one domain's actions. Reuse it: refreshing it allocates nothing, and
/// takes next to no time while the context and the evidence stay the same.
#[derive(Clone, Debug)]
pub struct Enrichment {
    domain: Domain,
    multipliers: Multipliers,
    features: Context,
    related: Related,
    bookmarks: Vec<Bookmark>,
    /// What the multipliers were worked out from, and for which times they hold.
    inputs: Option<Inputs>,
    holds: RangeInclusive<Time>,
    /// The actions whose own features were asked for, with the fingerprints of the answers.
    described: Vec<(ActionId, u64)>,
}

/// Fingerprints of the learner's settings, its cases and the context.
type Inputs = [u64; 3];

impl Enrichment {
    /// Starts with the declared costs.
    pub fn new(domain: &Domain) -> Self {
        let multipliers = Multipliers::new(domain);
        let (features, related, inputs, described) = Default::default();
        let holds = Time::default()..=Time::default();
        let (bookmarks, domain) = (vec![Bookmark::NONE; domain.actions().len()], domain.clone());
        Self { domain, multipliers, features, related, bookmarks, inputs, holds, described }
    }

    /// The multipliers as last refreshed.
    pub fn multipliers(&self) -> &Multipliers {
        &self.multipliers
    }

    #[inline]
    fn is_current(&self, inputs: Inputs, at: Time) -> bool {
        self.inputs == Some(inputs) && self.holds.contains(&at)
    }
}

impl Learner {
    /// The learned costs of a domain's actions in a context, for the planner.
    pub fn multipliers(
        &self,
        domain: &Domain,
        context: &Context,
        at: impl Into<Time>,
    ) -> Multipliers {
        let mut enrichment = Enrichment::new(domain);
        self.enrich(&mut enrichment, context, at);
        enrichment.multipliers
    }

    /// As [`multipliers`](Self::multipliers), into memory that the caller reuses.
    pub fn enrich<'e>(
        &self,
        enrichment: &'e mut Enrichment,
        context: &Context,
        at: impl Into<Time>,
    ) -> &'e Multipliers {
        let at = at.into();
        if !enrichment.is_current(self.inputs(context, false), at) {
            self.refresh(enrichment, context, at, None);
        }
        &enrichment.multipliers
    }

    /// As [`enrich`](Self::enrich), where `describe` fills in the features that an attempt at an
    /// action would carry. It is called only for actions whose rate can depend on them.
    pub fn enrich_with<'e>(
        &self,
        enrichment: &'e mut Enrichment,
        context: &Context,
        at: impl Into<Time>,
        mut describe: impl FnMut(ActionRef<'_>, &mut Context),
    ) -> &'e Multipliers {
        let at = at.into();
        let current = enrichment.is_current(self.inputs(context, true), at)
            && enrichment.described.iter().all(|&(action, answer)| {
                enrichment.features.clear();
                if let Some(action) = enrichment.domain.get(action) {
                    describe(action, &mut enrichment.features);
                }
                enrichment.features.fingerprint() == answer
            });
        if !current {
            self.refresh(enrichment, context, at, Some(&mut describe));
        }
        &enrichment.multipliers
    }

    #[inline]
    fn inputs(&self, context: &Context, described: bool) -> Inputs {
        [self.setup ^ u64::from(described), self.cases.fingerprint(), context.fingerprint()]
    }

    fn refresh(
        &self,
        enrichment: &mut Enrichment,
        context: &Context,
        at: Time,
        mut describe: Option<Describe<'_>>,
    ) {
        let Enrichment {
            domain,
            multipliers,
            features,
            related,
            bookmarks,
            inputs,
            holds,
            described,
        } = enrichment;
        let now = self.inputs(context, describe.is_some());
        if inputs.replace(now).is_none_or(|before| before[0] != now[0]) {
            multipliers.reset();
            *related = Related::default();
        }
        described.clear();
        let mut until = self.adaptive.steady_until(at);
        if let Some(half_life) = self.settings.half_life {
            // In a thousandth of a half-life, weights move by less than a thousandth.
            until = until.min(at + Duration::from_micros((half_life.seconds() * 1e3) as u64));
        }
        let mut kin = Kin::new(&self.adaptive);
        for (action, bookmark) in domain.actions().zip(bookmarks) {
            let record = self.adaptive.record_of(action.name(), bookmark);
            let reads_features = match record {
                Some(record) => {
                    describe.is_some()
                        && (self.cases.can_tally()
                            || self.adaptive.reads_features(action.name(), record))
                }
                None => kin.turn_to(action.name()),
            };
            features.clear();
            if let Some(describe) = describe.as_mut().filter(|_| reads_features) {
                describe(action, features);
                described.push((action.id(), features.fingerprint()));
            }
            let query = Query::of(action, context, at).with_features(features);
            let mut price = || self.price(&self.forecast(query, record, related), query.risky).0;
            let multiplier = if record.is_some() { price() } else { kin.multiplier(query, price) };
            until = record
                .and_then(|record| record.steady_until(at))
                .map_or(until, |own| own.min(until));
            // Multipliers and scales are within the ranges that the setters check.
            _ = multipliers.set(action.id(), multiplier);
            if self.settings.learn_costs {
                let least = self.settings.min_evidence;
                let scale = record.map_or(1.0, |record| record.costs.scale(action.cost(), least));
                _ = multipliers.set_cost_scale(action.id(), scale);
            }
        }
        *holds = at..=until;
    }
}

type Describe<'a> = &'a mut dyn FnMut(ActionRef<'_>, &mut Context);

impl<'a> Query<'a> {
    /// Asks about an action of a domain, which is risky if it declares any risk.
    pub fn of(action: ActionRef<'a>, context: &'a Context, at: impl Into<Time>) -> Self {
        Self::new(action.name(), context, at).risky(action.risk() > 0.0)
    }
}
