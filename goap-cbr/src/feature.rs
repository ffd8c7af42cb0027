use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Embedding, Name, hash};

/// One thing known about a situation.
///
/// In JSON these are `true`, `"rain"`, `12.5`, `["wet", "dark"]` and `[0.1, 0.7]`.
#[derive(Clone, Debug, PartialEq)]
pub enum Feature {
    /// Yes or no.
    Flag(bool),
    /// One of several named values.
    Symbol(Name),
    /// A quantity.
    Number(f64),
    /// Any number of named members.
    Set(Set),
    /// A vector, compared by cosine.
    Embedding(Embedding),
}

impl Feature {
    /// A set of the given members.
    pub fn set(members: impl IntoIterator<Item = impl Into<Name>>) -> Self {
        Self::Set(members.into_iter().map(Into::into).collect::<Vec<_>>().into())
    }

    /// An embedding vector of any length and scale.
    pub fn embedding(vector: impl Into<Vec<f32>>) -> Self {
        Self::Embedding(vector.into().into())
    }

    /// A hash of the value that is the same on every platform.
    #[inline]
    pub fn fingerprint(&self) -> u64 {
        match self {
            Self::Flag(flag) => u64::from(*flag),
            Self::Symbol(symbol) => symbol.fingerprint(),
            // Adding zero turns −0 into 0.
            Self::Number(number) => hash::mix(2, (number + 0.0).to_bits()),
            Self::Set(set) => set.0.iter().map(Name::fingerprint).fold(3, hash::mix),
            Self::Embedding(embedding) => embedding.fingerprint(),
        }
    }

    #[inline]
    pub(crate) fn is_finite(&self) -> bool {
        match self {
            Self::Number(number) => number.is_finite(),
            Self::Embedding(embedding) => embedding.is_finite(),
            Self::Flag(_) | Self::Symbol(_) | Self::Set(_) => true,
        }
    }
}

macro_rules! feature_from {
    ($variant:ident: $($source:ty),*) => {$(
        impl From<$source> for Feature {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}
feature_from!(Flag: bool);
feature_from!(Symbol: &str, String, &String, Arc<str>, Name, &Name);
feature_from!(Number: f64, f32, i32, u32);

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Symbol(symbol) => symbol.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Set(set) => write!(f, "{{{}}}", set.0.join(", ")),
            Self::Embedding(embedding) => write!(f, "[{} numbers]", embedding.vector().len()),
        }
    }
}

/// Distinct names, in order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Name>")]
pub struct Set(Arc<[Name]>);

impl Set {
    /// The members, sorted.
    pub fn members(&self) -> &[Name] {
        &self.0
    }

    /// The share of the members of either set that both have; 1 for two empty sets.
    pub fn overlap(&self, other: &Self) -> f64 {
        let shared = self.0.iter().filter(|member| other.0.binary_search(member).is_ok()).count();
        match self.0.len() + other.0.len() - shared {
            0 => 1.0,
            either => shared as f64 / either as f64,
        }
    }
}

impl From<Vec<Name>> for Set {
    fn from(mut members: Vec<Name>) -> Self {
        members.sort_unstable();
        members.dedup();
        Self(members.into())
    }
}
