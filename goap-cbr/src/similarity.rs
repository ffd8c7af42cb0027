use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, LazyLock};

use crate::scales::Scales;
use crate::{Curve, Embedding, Feature, FeatureRule, Name, Situation};

/// The likeness granted to a case that lacks one of the query's features.
const UNKNOWN: f64 = 0.5;

static UNDECLARED: LazyLock<FeatureRule> = LazyLock::new(FeatureRule::default);

type Custom = dyn Fn(Situation<'_>, Situation<'_>) -> f64 + Send + Sync;

/// How alike two situations are: the weighted mean, over the query's features, of each feature's
/// likeness from 0 to 1. A feature that the other situation lacks counts as half alike.
#[derive(Clone, Default)]
pub struct Similarity {
    rules: Vec<(Name, FeatureRule)>,
    declared_only: bool,
    custom: Option<Arc<Custom>>,
}

impl Similarity {
    /// Compares every feature, by its rule if it has one.
    pub fn new(rules: &BTreeMap<String, FeatureRule>) -> Self {
        let rules = rules.iter().map(|(name, rule)| (name.into(), rule.clone())).collect();
        Self { rules, ..Self::default() }
    }

    /// In tallies, compares only embeddings and the features that have a rule.
    #[must_use]
    #[doc(hidden)]
    pub fn declared_only(self) -> Self {
        Self { declared_only: true, ..self }
    }

    /// Replaces the mean by a function of the query and a recorded situation. Its results are
    /// clamped to the range from 0 to 1, and a NaN counts as 0.
    #[must_use]
    pub fn custom(
        self,
        likeness: impl Fn(Situation<'_>, Situation<'_>) -> f64 + Send + Sync + 'static,
    ) -> Self {
        Self { custom: Some(Arc::new(likeness)), ..self }
    }

    /// Takes over the function of another similarity, if it has one.
    #[must_use]
    #[doc(hidden)]
    pub fn with_custom_of(self, other: &Self) -> Self {
        Self { custom: other.custom.clone(), ..self }
    }

    /// Whether the user has said anything about what is alike.
    pub fn is_declared(&self) -> bool {
        self.custom.is_some() || self.rules.iter().any(|(_, rule)| rule.weight > 0.0)
    }

    /// Whether a feature's weight is 0.
    pub fn ignores(&self, name: &Name) -> bool {
        self.rules.iter().any(|(own, rule)| rule.weight == 0.0 && own == name)
    }

    pub(crate) fn of_all_features(&self) -> Self {
        Self { declared_only: false, ..self.clone() }
    }

    /// The rule of a feature that takes part in comparisons.
    pub(crate) fn rule(&self, name: &Name, value: &Feature) -> Option<&FeatureRule> {
        if let Some((_, rule)) = self.rules.iter().find(|(own, _)| own == name) {
            return Some(rule).filter(|rule| rule.weight > 0.0);
        }
        let counts = matches!(value, Feature::Embedding(_)) || self.custom.is_some();
        (counts || !self.declared_only).then(|| &*UNDECLARED)
    }

    /// The first embedding that counts, with its least cosine.
    pub(crate) fn embedding<'a>(
        &self,
        situation: Situation<'a>,
    ) -> Option<(&'a Name, &'a Embedding, f32)> {
        situation.iter().find_map(|(name, value)| match value {
            Feature::Embedding(vector) => {
                Some((name, vector, self.rule(name, value)?.min_cosine as f32))
            }
            _ => None,
        })
    }

    pub(crate) fn prepare<'a>(&'a self, query: Situation<'a>, scales: &Scales) -> Comparison<'a> {
        let terms = query.iter().filter_map(|(name, value)| {
            let rule = self.rule(name, value)?;
            let scale = rule.scale.unwrap_or_else(|| scales.of(name, rule.curve));
            Some(Term { name, value, rule, scale })
        });
        let terms: Vec<_> = terms.collect();
        let total = terms.iter().map(|term| term.rule.weight).sum();
        Comparison { query, custom: self.custom.as_deref(), terms, total }
    }
}

impl fmt::Debug for Similarity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Similarity").field("rules", &self.rules).finish_non_exhaustive()
    }
}

/// One query, ready to be compared with many situations.
pub(crate) struct Comparison<'a> {
    query: Situation<'a>,
    custom: Option<&'a Custom>,
    terms: Vec<Term<'a>>,
    total: f64,
}

struct Term<'a> {
    name: &'a Name,
    value: &'a Feature,
    rule: &'a FeatureRule,
    scale: f64,
}

impl Comparison<'_> {
    pub(crate) fn to(&self, other: Situation<'_>) -> f64 {
        if let Some(custom) = self.custom {
            let likeness = custom(self.query, other);
            return if likeness > 0.0 { likeness.min(1.0) } else { 0.0 };
        }
        if self.terms.is_empty() {
            return 1.0;
        }
        let weighted = |term: &Term<'_>| {
            term.rule.weight * other.find(term.name).map_or(UNKNOWN, |value| term.likeness(value))
        };
        self.terms.iter().map(weighted).sum::<f64>() / self.total
    }
}

impl Term<'_> {
    fn likeness(&self, other: &Feature) -> f64 {
        match (self.value, other) {
            (Feature::Flag(a), Feature::Flag(b)) => f64::from(a == b),
            (Feature::Symbol(a), Feature::Symbol(b)) => {
                if a.fingerprint() == b.fingerprint() {
                    return 1.0;
                }
                let listed = |a: &str, b: &str| self.rule.similar.get(a)?.get(b).copied();
                listed(a, b).or_else(|| listed(b, a)).unwrap_or(0.0)
            }
            (Feature::Number(a), Feature::Number(b)) => {
                let distance = (a - b).abs() / self.scale;
                match self.rule.curve {
                    Curve::Linear => (1.0 - distance).max(0.0),
                    Curve::Gaussian => libm::exp(-0.5 * distance * distance),
                    Curve::Step => f64::from(distance <= 1.0),
                }
            }
            (Feature::Set(a), Feature::Set(b)) => a.overlap(b),
            (Feature::Embedding(a), Feature::Embedding(b)) => {
                let cosine = a.cosine(b);
                if cosine >= self.rule.min_cosine as f32 { cosine.into() } else { 0.0 }
            }
            _ => 0.0,
        }
    }
}
