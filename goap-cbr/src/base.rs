use foldhash::HashSet;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::identity::{Issuer, Ledger};
use crate::log::Log;
use crate::scales::Scales;
use crate::summaries::Summaries;
use crate::tally::Evidence;
use crate::vectors::Vectors;
use crate::{Case, CaseId, CaseRef, Forgetting, Similarity, Situation, hash};

/// The ledger of summarised cases may always hold this many ranges of ids.
const MIN_LEDGER: usize = 1 << 16;

/// Cases in bounded memory: the newest are kept whole, and all can live on in summaries.
///
/// It serialises with serde, all but its [`Similarity`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct CaseBase {
    max_cases: usize,
    pub(crate) log: Log,
    pub(crate) scales: Scales,
    pub(crate) summaries: Option<Summaries>,
    pub(crate) forgetting: Forgetting,
    #[serde(skip)]
    pub(crate) similarity: Similarity,
    #[serde(skip)]
    pub(crate) vectors: Vectors,
    /// The oldest ordinal that `vectors` may hold.
    #[serde(skip)]
    indexed_from: u64,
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
            scales: Scales::default(),
            summaries: None,
            forgetting: Forgetting::default(),
            similarity: Similarity::default(),
            vectors: Vectors::default(),
            indexed_from: 0,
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

    /// How situations are compared.
    pub fn similarity(&self) -> &Similarity {
        &self.similarity
    }

    /// Changes how situations are compared. Summaries keep the features that they were made with.
    pub fn set_similarity(&mut self, similarity: Similarity) {
        self.similarity = similarity;
    }

    /// Changes how evidence loses weight in a [`tally`](Self::tally).
    pub fn set_forgetting(&mut self, forgetting: Forgetting) {
        self.forgetting = forgetting;
    }

    /// Starts the summaries afresh from the whole cases, or drops them. They are off at first.
    pub fn keep_summaries(&mut self, keep: bool) {
        self.summaries = keep.then(Summaries::default);
        for ordinal in self.log.ordinals().take_while(|_| keep) {
            self.summarise((&self.log.get(ordinal)).into(), self.number(ordinal));
        }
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
        let ordinal = self.log.ordinals().end;
        if self.vectors.is_empty() {
            self.indexed_from = self.log.ordinals().start;
        }
        self.vectors.add(ordinal, case);
        #[cfg(feature = "hnsw")]
        self.vectors.link();
        self.log.push(id, case);
        self.recorded += 1;
        self.scales.observe(case.context);
        for attempt in case.attempts {
            self.scales.observe(&attempt.features);
        }
        self.summarise(case, self.recorded);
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

    /// Keeps only the newest `keep` cases whole. The summaries keep the evidence of all.
    pub fn compact(&mut self, keep: usize) {
        while self.log.len() > keep
            && let Some(id) = self.log.pop()
        {
            self.summarised.insert(id, self.max_cases.max(MIN_LEDGER));
            if let Some(kept) = &mut self.kept {
                kept.remove(&id.fingerprint());
            }
        }
        // The index cannot drop a vector, so it starts again once half of it is stale.
        let stale = self.log.ordinals().start - self.indexed_from;
        if !self.vectors.is_empty() && stale > self.len() as u64 {
            self.index_vectors();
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

    /// A whole case's place among all cases ever recorded, from 1.
    pub(crate) fn number(&self, ordinal: u64) -> u64 {
        (self.recorded + ordinal + 1).saturating_sub(self.log.ordinals().end)
    }

    fn summarise(&mut self, case: CaseRef<'_>, number: u64) {
        let Some(summaries) = &mut self.summaries else { return };
        for attempt in case.attempts {
            let Some(won) = attempt.outcome.succeeded() else { continue };
            let situation = Situation { context: case.context, features: &attempt.features };
            let evidence = Evidence::new(case.at, won, number);
            let measure = (&self.similarity, &self.scales);
            summaries.add((&attempt.action, situation), evidence, measure, self.forgetting);
        }
    }

    fn index_vectors(&mut self) {
        (self.vectors, self.indexed_from) = (Vectors::default(), self.log.ordinals().start);
        let mut case = Case::default();
        for ordinal in self.log.ordinals() {
            self.log.read(ordinal, &mut case);
            self.vectors.add(ordinal, (&case).into());
        }
    }
}

impl Serialize for CaseBase {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for CaseBase {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut base = Self::deserialize(deserializer)?;
        base.index_vectors();
        Ok(base)
    }
}
