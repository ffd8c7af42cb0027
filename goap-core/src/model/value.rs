use std::{borrow::Cow, fmt};

use serde::{Deserialize, Serialize};

/// The kind of value that a fact holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// True or false.
    Flag,
    /// A name, such as `kitchen`.
    Symbol,
    /// A whole or decimal number.
    Number,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Flag => "flag",
            Self::Symbol => "symbol",
            Self::Number => "number",
        })
    }
}

/// The value of a fact. `bool`, strings and numbers convert into it, and `None` is unknown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected true, false, a number, a string or null")]
pub enum Value<'a> {
    /// True or false.
    Flag(bool),
    /// Within ±9 × 10¹², with at most six decimals and fifteen digits.
    Number(f64),
    /// A name, such as `kitchen`.
    Symbol(Cow<'a, str>),
    /// Not known: meets no condition, and stays unknown when added to.
    Unknown,
}

impl Value<'_> {
    /// The value's kind; an unknown value has none.
    #[inline]
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Self::Flag(_) => Some(Kind::Flag),
            Self::Number(_) => Some(Kind::Number),
            Self::Symbol(_) => Some(Kind::Symbol),
            Self::Unknown => None,
        }
    }

    /// The same value, borrowing nothing.
    pub fn into_owned(self) -> Value<'static> {
        match self {
            Self::Flag(flag) => Value::Flag(flag),
            Self::Number(number) => Value::Number(number),
            Self::Symbol(symbol) => Value::Symbol(Cow::Owned(symbol.into_owned())),
            Self::Unknown => Value::Unknown,
        }
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Symbol(symbol) => symbol.fmt(f),
            Self::Unknown => f.write_str("unknown"),
        }
    }
}

impl From<bool> for Value<'_> {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

macro_rules! from_numbers {
    ($($number:ty),*) => {$(
        impl From<$number> for Value<'_> {
            fn from(number: $number) -> Self {
                Self::Number(number as f64)
            }
        }
    )*};
}
from_numbers!(i64, u64, usize);

impl From<i32> for Value<'_> {
    fn from(number: i32) -> Self {
        Self::Number(number.into())
    }
}

impl From<u32> for Value<'_> {
    fn from(number: u32) -> Self {
        Self::Number(number.into())
    }
}

impl From<f64> for Value<'_> {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<f32> for Value<'_> {
    /// Takes the fewest decimals that give the same `f32`, and at most six: widened as it is,
    /// `100.1_f32` would be 100.09999847.
    fn from(number: f32) -> Self {
        let rounded = |scale: f64| (f64::from(number) * scale).round() / scale;
        let mut shorter = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5].into_iter().map(rounded);
        Self::Number(shorter.find(|&short| short as f32 == number).unwrap_or_else(|| rounded(1e6)))
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(symbol: &'a str) -> Self {
        Self::Symbol(symbol.into())
    }
}

impl<'a> From<&'a String> for Value<'a> {
    fn from(symbol: &'a String) -> Self {
        Self::Symbol(symbol.into())
    }
}

impl From<String> for Value<'_> {
    fn from(symbol: String) -> Self {
        Self::Symbol(symbol.into())
    }
}

impl<'a, T: Into<Value<'a>>> From<Option<T>> for Value<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Unknown, Into::into)
    }
}
