//! Actions that were never tried are known by their schemas alone. Most of a large domain is of
//! that sort, so what is worked out for one is kept for the next.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::FixedState;

use super::Adaptive;
use super::record::{Family, schema_of};
use crate::Query;

const SLOTS: usize = 64;

/// For one pass over a domain's actions, in one context and at one time.
pub(crate) struct Kin<'a> {
    adaptive: &'a Adaptive,
    schema: Option<&'a str>,
    family: Option<&'a Family>,
    /// Multipliers, each under a hash of all that it depends on.
    known: [(u64, f64); SLOTS],
}

impl<'a> Kin<'a> {
    pub(crate) fn new(adaptive: &'a Adaptive) -> Self {
        Self { adaptive, schema: None, family: None, known: [(0, 1.0); SLOTS] }
    }

    /// Turns to an untried action, and says whether its features can change its forecast.
    #[inline]
    pub(crate) fn turn_to(&mut self, action: &'a str) -> bool {
        let schema = if self.adaptive.families.is_empty() { None } else { schema_of(action) };
        if schema != self.schema {
            self.family = schema.and_then(|schema| self.adaptive.families.get(schema));
            self.schema = schema;
        }
        self.family.is_some_and(|family| family.model.reads_features())
    }

    /// That action's multiplier. `price` is called unless a like action's is at hand.
    #[inline]
    pub(crate) fn multiplier(&mut self, query: Query<'_>, price: impl FnOnce() -> f64) -> f64 {
        let Some(family) = self.family else { return 1.0 };
        let mut hasher = FixedState::default().build_hasher();
        (std::ptr::from_ref(family), query.risky).hash(&mut hasher);
        // A cell's address tells it from every other.
        family.model.for_each_cell(query.situation(), |_, cell, _| {
            std::ptr::from_ref(cell).hash(&mut hasher);
        });
        let key = hasher.finish();
        let slot = &mut self.known[key as usize % SLOTS];
        if slot.0 != key {
            *slot = (key, price());
        }
        slot.1
    }
}
