//! Identities, which let two equal cases both count while one case merged twice counts once.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use foldhash::HashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Case, CaseRef, hash};

/// The identity of a case, written as 32 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CaseId {
    /// Who numbered the case. Consecutive cases of one source are remembered as one range.
    source: u64,
    sequence: u32,
    /// Tells apart two copies of one case base that went separate ways.
    check: u32,
}

impl From<CaseId> for u128 {
    fn from(id: CaseId) -> Self {
        Self::from(id.source) << 64 | Self::from(id.sequence) << 32 | Self::from(id.check)
    }
}

impl From<u128> for CaseId {
    fn from(bits: u128) -> Self {
        Self { source: (bits >> 64) as u64, sequence: (bits >> 32) as u32, check: bits as u32 }
    }
}

impl CaseId {
    pub(crate) fn fingerprint(self) -> u64 {
        hash::mix(self.source, u128::from(self) as u64)
    }
}

impl fmt::Display for CaseId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", u128::from(*self))
    }
}

impl FromStr for CaseId {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u128::from_str_radix(text, 16).map(Self::from)
    }
}

impl Serialize for CaseId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for CaseId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let expected = &"a case id of up to 32 hexadecimal digits";
        text.parse().map_err(|_| de::Error::invalid_value(de::Unexpected::Str(&text), expected))
    }
}

/// Gives ids to the cases of one log that has none.
///
/// An id depends on the case's content and on how many equal cases came before it. Importing the
/// same log again, or a longer copy of it, therefore adds only what is new.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct LogIds {
    occurrences: HashMap<u64, u32>,
}

impl LogIds {
    /// Starts on a log.
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns the id of the log's next case, after giving it one if need be.
    pub fn assign(&mut self, case: &mut Case) -> CaseId {
        let source = CaseRef::from(&*case).fingerprint();
        *case.id.get_or_insert_with(|| {
            let earlier = self.occurrences.entry(source).or_default();
            *earlier = earlier.wrapping_add(1);
            CaseId { source, sequence: *earlier, check: 0 }
        })
    }
}

/// Numbers the new cases of one case base.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Issuer {
    source: u64,
    issued: u32,
}

impl Issuer {
    pub(crate) fn new(origin: u64) -> Self {
        Self { source: origin, issued: 0 }
    }

    /// `history` is a hash of every case so far, the new one included.
    pub(crate) fn issue(&mut self, history: u64) -> CaseId {
        if self.issued == 0 {
            self.source = hash::mix(self.source, history);
        }
        let id = CaseId { source: self.source, sequence: self.issued, check: history as u32 };
        self.issued = self.issued.wrapping_add(1);
        id
    }
}

/// The ids of cases that live on only in summaries.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<((u64, u32), u32)>", into = "Vec<((u64, u32), u32)>")]
pub(crate) struct Ledger {
    /// From a source and the first number of a range to its last.
    ranges: BTreeMap<(u64, u32), u32>,
}

impl Ledger {
    pub(crate) fn contains(&self, id: CaseId) -> bool {
        let before = self.ranges.range((id.source, 0)..=(id.source, id.sequence)).next_back();
        before.is_some_and(|(_, &last)| id.sequence <= last)
    }

    /// Adds an id. Past `limit` ranges, the shortest quarter is given up.
    pub(crate) fn insert(&mut self, id: CaseId, limit: usize) {
        let key = (id.source, id.sequence);
        match self.ranges.range_mut((id.source, 0)..=key).next_back() {
            Some((_, last)) if id.sequence <= last.saturating_add(1) => {
                *last = id.sequence.max(*last);
            }
            _ => _ = self.ranges.insert(key, id.sequence),
        }
        if self.ranges.len() > limit {
            let mut ranges = Vec::from(std::mem::take(self));
            ranges.sort_by_key(|&((_, first), last)| last.saturating_sub(first));
            *self = ranges.split_off(limit / 4).into();
        }
    }
}

impl From<Vec<((u64, u32), u32)>> for Ledger {
    fn from(ranges: Vec<((u64, u32), u32)>) -> Self {
        Self { ranges: ranges.into_iter().collect() }
    }
}

impl From<Ledger> for Vec<((u64, u32), u32)> {
    fn from(ledger: Ledger) -> Self {
        ledger.ranges.into_iter().collect()
    }
}
