use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// How the similarity of two numbers falls with their distance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Curve {
    /// Evenly, to 0 at a distance of one scale.
    #[default]
    Linear,
    /// As a bell curve whose standard deviation is the scale.
    Gaussian,
    /// 1 up to a distance of one scale, and 0 beyond.
    Step,
}

/// What the user declares about one feature. Everything is optional.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct FeatureRule {
    /// Its share in the similarity of two contexts. With 0 the feature is ignored altogether.
    pub weight: f64,
    /// For a number, the distance that matters. Left out, it is learned from the values seen.
    pub scale: Option<f64>,
    /// For a number, how similarity falls with distance.
    pub curve: Curve,
    /// For a symbol, how alike pairs of values are, from 0 to 1: `rain = { drizzle = 0.8 }`.
    /// A pair counts both ways. Other pairs are not alike at all.
    pub similar: BTreeMap<String, BTreeMap<String, f64>>,
    /// For an embedding, the cosine below which two vectors are not alike at all.
    pub min_cosine: f64,
}

impl Default for FeatureRule {
    fn default() -> Self {
        let (curve, similar) = Default::default();
        Self { weight: 1.0, scale: None, curve, similar, min_cosine: 0.87 }
    }
}
