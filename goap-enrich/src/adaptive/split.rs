//! Ways to divide situations into those that are alike for an action and those that are not.

use goap_cbr::{Feature, Name, Situation};
use serde::{Deserialize, Serialize};

/// Where one value comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Source {
    Number(Name),
    /// A symbol or a flag.
    Symbol(Name),
    /// Whether a set has a member.
    Member(Name, Name),
}

/// A number's bits in the order of its size, or the hash of anything else.
pub(super) type Code = u32;
pub(super) const MISSING: Code = Code::MAX;

impl Source {
    pub(super) fn feature(&self) -> &Name {
        let (Self::Number(name) | Self::Symbol(name) | Self::Member(name, _)) = self;
        name
    }

    #[inline(always)]
    pub(super) fn read(&self, situation: Situation<'_>) -> Code {
        match (self, situation.find(self.feature())) {
            (Self::Number(_), Some(Feature::Number(number))) => encode(*number as f32),
            (Self::Symbol(_), Some(Feature::Flag(flag))) => Code::from(*flag),
            (Self::Symbol(_), Some(Feature::Symbol(symbol))) => symbol.fingerprint() as Code >> 1,
            (Self::Member(_, member), Some(Feature::Set(set))) => {
                Code::from(set.members().contains(member))
            }
            _ => MISSING,
        }
    }
}

pub(super) fn encode(number: f32) -> Code {
    let bits = (number + 0.0).to_bits();
    if bits >> 31 == 0 { bits | 1 << 31 } else { !bits }
}

pub(super) fn decode(code: Code) -> f32 {
    f32::from_bits(if code >> 31 == 1 { code & !(1 << 31) } else { !code })
}

/// How values are sorted into branches. Lists are in order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Rule {
    Above(Code),
    Among(Vec<Code>),
    /// A branch for each of these values, and one for all others.
    Each(Vec<Code>),
    /// Whether there is a value at all.
    Given,
}

impl Rule {
    pub(super) fn branches(&self) -> usize {
        match self {
            Self::Each(codes) => codes.len() + 1,
            _ => 2,
        }
    }

    /// `None` if the rule needs a value that is missing.
    #[inline]
    pub(super) fn branch(&self, code: Code) -> Option<usize> {
        Some(match self {
            Self::Given => usize::from(code != MISSING),
            _ if code == MISSING => return None,
            Self::Above(threshold) => usize::from(code > *threshold),
            // Without an early exit, as where it would come cannot be predicted.
            Self::Among(codes) => {
                codes.iter().map(|&own| usize::from(own == code)).fold(0, usize::max)
            }
            Self::Each(codes) => codes.binary_search(&code).unwrap_or(codes.len()),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Test {
    pub source: Source,
    pub rule: Rule,
}

impl Test {
    /// In words, the branch that a situation takes.
    pub(super) fn describe(&self, situation: Situation<'_>) -> String {
        let (name, code) = (self.source.feature(), self.source.read(situation));
        match (&self.source, &self.rule, situation.find(name)) {
            (_, _, None) => format!("{name} is missing"),
            (_, Rule::Given, _) => format!("{name} is given"),
            (_, Rule::Above(threshold), _) => {
                let sign = if code > *threshold { ">" } else { "≤" };
                // More than four significant digits would be noise.
                let rounded = format!("{:.3e}", decode(*threshold)).parse::<f32>();
                format!("{name} {sign} {}", rounded.unwrap_or_default())
            }
            (Source::Member(_, member), ..) => {
                format!("{name} {} {member}", if code == 1 { "has" } else { "lacks" })
            }
            (.., Some(value)) => format!("{name} = {value}"),
        }
    }
}

/// The cell that a situation falls in, among one for each combination of the tests' branches.
#[inline]
pub(super) fn locate(tests: &[Test], situation: Situation<'_>) -> Option<usize> {
    tests.iter().try_fold(0, |cell, Test { source, rule }| {
        Some(cell * rule.branches() + rule.branch(source.read(situation))?)
    })
}
