use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::identity::{Issuer, Ledger};
use crate::log::Log;
use crate::{Case, CaseId, CaseRef, hash};

/// The ledger of summarised cases may always hold this many ranges of ids.
const MIN_LEDGER: usize = 1 << 16;

/// Cases in bounded memory: the newest are kept whole, and all live on in summaries.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseBase {
    max_cases: usize,
    log: Log,
    recorded: u64,
    history: u64,
    issuer: Issuer,
    summarised: Ledger,
    /// The ids in the log. Only a base that is given cases with ids needs them.
    #[serde(skip)]
    kept: Option<HashSet<u64>>,
}

impl Default for CaseBase {
    fn default() -> Self {
        Self::new(Self::DEFAULT_MAX_CASES)
    }
}

impl CaseBase {
    /// How many cases are kept whole unless the caller says otherwise.
    pub const DEFAULT_MAX_CASES: usize = 100_000;

    /// An empty case base that keeps the newest `max_cases` cases whole.
    pub fn new(max_cases: usize) -> Self {
        Self {
            max_cases,
            log: Log::default(),
            recorded: 0,
            history: 0,
            issuer: Issuer::default(),
            summarised: Ledger::default(),
            kept: None,
        }
    }

    /// Makes the ids of new cases differ from those of any base with another origin.
    ///
    /// Ids otherwise follow from the cases recorded so far, so two bases that record the very same
    /// cases at the very same times take them for the same events.
    pub fn set_origin(&mut self, origin: u64) {
        self.issuer = Issuer::new(origin);
    }

    /// Changes how many cases are kept whole.
    pub fn set_max_cases(&mut self, max_cases: usize) {
        self.max_cases = max_cases;
        self.compact(max_cases);
    }

    /// Adds a case and returns its id, or returns `None` if it has an id that is already known.
    pub fn record<'a>(&mut self, case: impl Into<CaseRef<'a>>) -> Option<CaseId> {
        let case = case.into();
        if case.id.is_some_and(|id| self.knows(id)) {
            return None;
        }
        self.history = hash::mix(self.history, case.fingerprint());
        let id = case.id.unwrap_or_else(|| self.issuer.issue(self.history));
        if let Some(kept) = &mut self.kept {
            kept.insert(id.fingerprint());
        }
        self.log.push(id, case);
        self.recorded += 1;
        self.compact(self.max_cases);
        Some(id)
    }

    /// Whether a case with this id has been recorded.
    pub fn knows(&mut self, id: CaseId) -> bool {
        let log = &self.log;
        let ids = || log.ordinals().map(|ordinal| log.id(ordinal).fingerprint()).collect();
        self.kept.get_or_insert_with(ids).contains(&id.fingerprint())
            || self.summarised.contains(id)
    }

    /// Adds the whole cases of another base that this one lacks, and returns their number.
    pub fn merge(&mut self, other: &Self) -> usize {
        other.iter().filter_map(|case| self.record(&case)).count()
    }

    /// Keeps only the newest `keep` cases whole. The summaries still hold the evidence of all.
    pub fn compact(&mut self, keep: usize) {
        while self.log.len() > keep
            && let Some(id) = self.log.pop()
        {
            self.summarised.insert(id, self.max_cases.max(MIN_LEDGER));
            if let Some(kept) = &mut self.kept {
                kept.remove(&id.fingerprint());
            }
        }
    }

    /// A copy that keeps only the newest `keep` cases whole, and is quick to save and load.
    #[must_use]
    pub fn summarised(&self, keep: usize) -> Self {
        let mut copy = self.clone();
        copy.compact(keep);
        copy
    }

    /// The cases that are kept whole, in the order of recording.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Case> {
        self.log.ordinals().map(|ordinal| self.log.get(ordinal))
    }

    /// The number of cases that are kept whole.
    pub fn len(&self) -> usize {
        self.log.len()
    }

    /// Whether no case is kept whole.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of cases ever recorded, whole or summarised.
    pub fn recorded(&self) -> u64 {
        self.recorded
    }

    /// A hash of every case ever recorded, in order.
    pub fn fingerprint(&self) -> u64 {
        self.history
    }
}

/// A case found for its likeness to a context.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Neighbour {
    /// From 0 to 1.
    pub similarity: f64,
    /// The case.
    pub case: Case,
}
