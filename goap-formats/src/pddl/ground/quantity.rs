//! Numeric expressions, reduced to what the planner can do with a number.

use goap_core::Comparison;

use super::logic::{AtomId, Bound, Logic};

/// The planner counts in millionths.
const UNITS: f64 = 1e6;

/// `offset + factor × fluent`, or just the offset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantity {
    pub offset: f64,
    pub term: Option<(f64, AtomId)>,
}

/// The nearest number that the planner holds.
pub fn rounded(number: f64) -> f64 {
    (number * UNITS).round() / UNITS
}

/// Whether `difference` compares in this way with zero. Rounding noise counts as zero.
pub fn compares(difference: f64, sign: Comparison) -> bool {
    let difference = if difference.abs() < 1e-3 / UNITS { 0.0 } else { difference };
    match sign {
        Comparison::Equal => difference == 0.0,
        Comparison::NotEqual => difference != 0.0,
        Comparison::Less => difference < 0.0,
        Comparison::AtMost => difference <= 0.0,
        Comparison::Greater => difference > 0.0,
        Comparison::AtLeast => difference >= 0.0,
    }
}

impl Quantity {
    pub fn constant(offset: f64) -> Self {
        Self { offset, term: None }
    }

    pub fn fluent(fluent: AtomId) -> Self {
        Self { offset: 0.0, term: Some((1.0, fluent)) }
    }

    pub fn as_constant(self) -> Option<f64> {
        self.term.is_none().then_some(self.offset)
    }

    pub fn scaled(self, by: f64) -> Self {
        let term = self.term.filter(|_| by != 0.0).map(|(factor, fluent)| (factor * by, fluent));
        Self { offset: self.offset * by, term }
    }

    pub fn plus(self, other: Self) -> Option<Self> {
        let term = match (self.term, other.term) {
            (term, None) | (None, term) => term,
            (Some((one, fluent)), Some((another, same))) if fluent == same => {
                (one + another != 0.0).then_some((one + another, fluent))
            }
            _ => return None,
        };
        Some(Self { offset: self.offset + other.offset, term })
    }

    pub fn times(self, other: Self) -> Option<Self> {
        let by = |factor: Self, rest: Self| Some(rest.scaled(factor.as_constant()?));
        by(self, other).or_else(|| by(other, self))
    }

    pub fn compare(self, sign: Comparison, other: Self) -> Option<Logic> {
        let Some(Self { offset, term }) = self.plus(other.scaled(-1.0)) else {
            let ((factor, left), (same, right)) = self.term.zip(other.term)?;
            let test = Logic::Test(left, divided(sign, factor), Bound::Fluent(right));
            return (factor == same && self.offset == other.offset).then_some(test);
        };
        let Some((factor, fluent)) = term else {
            return Some(Logic::constant(compares(offset, sign)));
        };
        let (sign, bound) = (divided(sign, factor), -offset / factor);
        let test = |sign, bound| Logic::Test(fluent, sign, Bound::Number(bound));
        Some(match sign {
            _ if compares(bound - rounded(bound), Comparison::Equal) => test(sign, rounded(bound)),
            // The bound lies between two numbers that the fluent can be.
            Comparison::Equal | Comparison::NotEqual => Logic::constant(sign != Comparison::Equal),
            Comparison::Less | Comparison::AtMost => {
                test(Comparison::AtMost, (bound * UNITS).floor() / UNITS)
            }
            Comparison::Greater | Comparison::AtLeast => {
                test(Comparison::AtLeast, (bound * UNITS).ceil() / UNITS)
            }
        })
    }
}

/// The comparison after both sides are divided by the factor.
fn divided(sign: Comparison, factor: f64) -> Comparison {
    match sign {
        Comparison::Less if factor < 0.0 => Comparison::Greater,
        Comparison::AtMost if factor < 0.0 => Comparison::AtLeast,
        Comparison::Greater if factor < 0.0 => Comparison::Less,
        Comparison::AtLeast if factor < 0.0 => Comparison::AtMost,
        _ => sign,
    }
}
