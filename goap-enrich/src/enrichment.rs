use goap_cbr::{Context, Time};
use goap_core::{ActionRef, Domain, Multipliers};

use crate::{Learner, Query};

/// The learned costs of one domain's actions. Reuse it: refreshing it allocates nothing, and
/// takes next to no time while the context and the evidence stay the same.
#[derive(Clone, Debug)]
pub struct Enrichment {
    domain: Domain,
    multipliers: Multipliers,
    features: Context,
}

impl Enrichment {
    /// Starts with the declared costs.
    pub fn new(domain: &Domain) -> Self {
        let multipliers = Multipliers::new(domain);
        Self { domain: domain.clone(), multipliers, features: Context::new() }
    }

    /// The multipliers as last refreshed.
    pub fn multipliers(&self) -> &Multipliers {
        &self.multipliers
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
        self.enrich_with(enrichment, context, at, |_, _| {})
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
        let (Enrichment { domain, multipliers, features }, at) = (enrichment, at.into());
        for action in domain.actions() {
            features.clear();
            describe(action, features);
            let query = Query::of(action, context, at).with_features(features);
            // The settings keep multipliers in range.
            _ = multipliers.set(action.id(), self.estimate(query).multiplier);
        }
        multipliers
    }
}

impl<'a> Query<'a> {
    /// Asks about an action of a domain, which is risky if it declares any risk.
    pub fn of(action: ActionRef<'a>, context: &'a Context, at: impl Into<Time>) -> Self {
        Self::new(action.name(), context, at).risky(action.risk() > 0.0)
    }
}
