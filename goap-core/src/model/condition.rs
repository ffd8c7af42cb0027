use std::{fmt, ops::Not};

use serde::{Deserialize, Serialize};

use super::Value;

/// Names a fact, to start a condition or to use its value as an operand.
///
/// ```
/// use goap_core::fact;
///
/// let can_buy = fact("at").is("shop").and(fact("gold").at_least(fact("price")));
/// assert_eq!(can_buy.to_string(), "at == shop and gold >= price");
/// ```
pub fn fact(name: impl Into<String>) -> Fact {
    Fact(name.into())
}

/// A fact, by name. See [`fact`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fact(pub(crate) String);

impl Fact {
    /// The flag is true, and the other condition holds.
    pub fn and(self, other: impl Into<Condition>) -> Condition {
        Condition::from(self).and(other)
    }

    /// The flag is true, or the other condition holds.
    pub fn or(self, other: impl Into<Condition>) -> Condition {
        Condition::from(self).or(other)
    }

    /// The fact compares in this way with the operand.
    pub fn compare<'a>(self, comparison: Comparison, operand: impl Into<Operand<'a>>) -> Condition {
        Condition(Node::Test(self.0, comparison, operand.into().into_owned()))
    }

    /// The fact equals the operand.
    pub fn is<'a>(self, operand: impl Into<Operand<'a>>) -> Condition {
        self.compare(Comparison::Equal, operand)
    }

    /// The fact is known, and differs from the operand.
    pub fn is_not<'a>(self, operand: impl Into<Operand<'a>>) -> Condition {
        self.compare(Comparison::NotEqual, operand)
    }

    /// `fact < operand`
    pub fn below<'a>(self, operand: impl Into<Operand<'a>>) -> Condition {
        self.compare(Comparison::Less, operand)
    }

    /// `fact <= operand`
    pub fn at_most<'a>(self, operand: impl Into<Operand<'a>>) -> Condition {
        self.compare(Comparison::AtMost, operand)
    }

    /// `fact > operand`
    pub fn above<'a>(self, operand: impl Into<Operand<'a>>) -> Condition {
        self.compare(Comparison::Greater, operand)
    }

    /// `fact >= operand`
    pub fn at_least<'a>(self, operand: impl Into<Operand<'a>>) -> Condition {
        self.compare(Comparison::AtLeast, operand)
    }
}

/// The right-hand side of a comparison or an effect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Operand<'a> {
    /// A constant.
    Value(Value<'a>),
    /// The present value of the fact with this name.
    Fact(String),
}

impl Operand<'_> {
    pub(crate) fn into_owned(self) -> Operand<'static> {
        match self {
            Self::Value(value) => Operand::Value(value.into_owned()),
            Self::Fact(name) => Operand::Fact(name),
        }
    }
}

impl<'a, T: Into<Value<'a>>> From<T> for Operand<'a> {
    fn from(value: T) -> Self {
        Self::Value(value.into())
    }
}

impl From<Fact> for Operand<'_> {
    fn from(fact: Fact) -> Self {
        Self::Fact(fact.0)
    }
}

impl fmt::Display for Operand<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(value) => value.fmt(f),
            Self::Fact(name) => name.fmt(f),
        }
    }
}

/// How a fact is compared. Flags and symbols allow only `Equal` and `NotEqual`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Comparison {
    /// `==`
    #[serde(rename = "==")]
    Equal,
    /// `!=`
    #[serde(rename = "!=")]
    NotEqual,
    /// `<`
    #[serde(rename = "<")]
    Less,
    /// `<=`
    #[serde(rename = "<=")]
    AtMost,
    /// `>`
    #[serde(rename = ">")]
    Greater,
    /// `>=`
    #[serde(rename = ">=")]
    AtLeast,
}

impl Comparison {
    pub(crate) fn needs_order(self) -> bool {
        !matches!(self, Self::Equal | Self::NotEqual)
    }

    /// The comparison that two known values meet exactly when they fail this one.
    #[must_use]
    pub fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        })
    }
}

/// Something that holds in a state, or does not. Start one with [`fact`].
///
/// An unknown fact meets no comparison, so it meets neither a condition nor its negation (`!`).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition(pub(crate) Node);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Node {
    Test(String, Comparison, Operand<'static>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    /// Every one of the conditions holds. With none, it always holds.
    pub fn all(conditions: impl IntoIterator<Item = Self>) -> Self {
        conditions.into_iter().fold(Self::default(), Self::and)
    }

    /// At least one of the conditions holds. With none, it never holds.
    pub fn any(conditions: impl IntoIterator<Item = Self>) -> Self {
        conditions.into_iter().fold(Self(Node::Any(Vec::new())), Self::or)
    }

    /// Both hold.
    #[must_use]
    pub fn and(self, other: impl Into<Self>) -> Self {
        self.join(other.into(), Node::All, |condition| match condition.0 {
            Node::All(parts) => parts,
            _ => vec![condition],
        })
    }

    /// At least one of the two holds.
    #[must_use]
    pub fn or(self, other: impl Into<Self>) -> Self {
        self.join(other.into(), Node::Any, |condition| match condition.0 {
            Node::Any(parts) => parts,
            _ => vec![condition],
        })
    }

    /// Keeps chains flat, so that a long one does not count as nesting.
    fn join(self, other: Self, node: fn(Vec<Self>) -> Node, parts: fn(Self) -> Vec<Self>) -> Self {
        let mut joined = parts(self);
        joined.extend(parts(other));
        if joined.len() == 1 { joined.remove(0) } else { Self(node(joined)) }
    }
}

impl Default for Condition {
    /// The condition that always holds.
    fn default() -> Self {
        Self(Node::All(Vec::new()))
    }
}

impl From<Fact> for Condition {
    /// A flag on its own means that it is true.
    fn from(flag: Fact) -> Self {
        flag.is(true)
    }
}

impl Not for Fact {
    type Output = Condition;

    fn not(self) -> Condition {
        self.is(false)
    }
}

impl Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        match self.0 {
            Node::Test(fact, sign, operand) => Self(Node::Test(fact, sign.opposite(), operand)),
            Node::All(parts) => Self::any(parts.into_iter().map(Self::not)),
            Node::Any(parts) => Self::all(parts.into_iter().map(Self::not)),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (parts, word, empty) = match &self.0 {
            Node::Test(fact, sign, operand) => return write!(f, "{fact} {sign} {operand}"),
            Node::All(parts) => (parts, " and ", "always"),
            Node::Any(parts) => (parts, " or ", "never"),
        };
        if parts.is_empty() {
            return f.write_str(empty);
        }
        for (index, part) in parts.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { word })?;
            match part.0 {
                Node::Test(..) => write!(f, "{part}")?,
                _ => write!(f, "({part})")?,
            }
        }
        Ok(())
    }
}
