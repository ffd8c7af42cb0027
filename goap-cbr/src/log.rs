//! The newest cases, whole and in order, packed into 32-bit words.

use std::collections::VecDeque;

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Attempt, Case, CaseId, CaseRef, Context, Feature, Name, Outcome, Time};

const SEGMENT_CASES: usize = 1024;

// A feature's first word holds its name above these kinds.
const FALSE: u32 = 0;
const TRUE: u32 = 1;
const SYMBOL: u32 = 2;
const NUMBER: u32 = 3;
const SHARED: u32 = 4;
const KIND_BITS: u32 = 3;

// An attempt's first word holds its action above these marks and its outcome.
const HAS_FEATURES: u32 = 8;
const HAS_COSTS: [u32; 2] = [16, 32];
const HAS_RETRY: u32 = 64;
const MARK_BITS: u32 = 7;

/// Cases are addressed by their ordinal, which counts every case since the log was made.
#[derive(Clone, Debug, Default)]
pub(crate) struct Log {
    segments: VecDeque<Segment>,
    /// The last segment that was dropped, kept for its memory.
    spare: Option<Segment>,
    first: u64,
    end: u64,
}

/// Each segment has its own names, so that names are freed along with their cases.
#[derive(Clone, Debug, Default)]
struct Segment {
    starts: Vec<usize>,
    words: Vec<u32>,
    names: IndexSet<Name, FixedState>,
    /// Sets and embeddings.
    shared: Vec<Feature>,
    /// The places in `names` of the last case's features. The next is likely to have the same.
    last_names: Vec<u32>,
}

impl Log {
    pub(crate) fn ordinals(&self) -> std::ops::Range<u64> {
        self.first..self.end
    }

    pub(crate) fn len(&self) -> usize {
        (self.end - self.first) as usize
    }

    pub(crate) fn push(&mut self, id: CaseId, case: CaseRef<'_>) {
        if self.end.is_multiple_of(SEGMENT_CASES as u64) {
            if let Some(full) = self.segments.back_mut() {
                full.words.shrink_to(full.words.len() + full.words.len() / 8);
            }
            self.segments.push_back(self.spare.take().unwrap_or_default());
        }
        if let Some(segment) = self.segments.back_mut() {
            segment.push(id, case);
        }
        self.end += 1;
    }

    /// Drops the oldest case.
    pub(crate) fn pop(&mut self) -> Option<CaseId> {
        let id = self.id(self.ordinals().next()?);
        self.first += 1;
        if self.first.is_multiple_of(SEGMENT_CASES as u64) {
            let spare = self.spare.insert(self.segments.pop_front()?);
            spare.starts.clear();
            spare.words.clear();
            spare.names.clear();
            spare.shared.clear();
        }
        Some(id)
    }

    pub(crate) fn id(&self, ordinal: u64) -> CaseId {
        self.reader(ordinal).id()
    }

    /// Unpacks a case into memory that the caller reuses.
    pub(crate) fn read(&self, ordinal: u64, case: &mut Case) {
        let mut reader = self.reader(ordinal);
        case.id = Some(reader.id());
        case.at = Time::from_micros(reader.long() as i64);
        reader.context(&mut case.context);
        case.attempts.resize_with(reader.word() as usize, || Attempt::new("", true));
        for attempt in &mut case.attempts {
            reader.attempt(attempt);
        }
    }

    pub(crate) fn get(&self, ordinal: u64) -> Case {
        let mut case = Case::default();
        self.read(ordinal, &mut case);
        case
    }

    fn reader(&self, ordinal: u64) -> Reader<'_> {
        let size = SEGMENT_CASES as u64;
        let segment = &self.segments[(ordinal / size - self.first / size) as usize];
        Reader { segment, next: segment.starts[(ordinal % size) as usize] }
    }
}

impl Segment {
    fn push(&mut self, id: CaseId, case: CaseRef<'_>) {
        self.starts.push(self.words.len());
        self.long((u128::from(id) >> 64) as u64);
        self.long(u128::from(id) as u64);
        self.long(case.at.micros() as u64);
        let mut likely = std::mem::take(&mut self.last_names);
        likely.resize(case.context.len(), 0);
        self.context(case.context, &mut likely);
        self.last_names = likely;
        self.words.push(case.attempts.len() as u32);
        for attempt in case.attempts {
            self.attempt(attempt);
        }
    }

    fn long(&mut self, long: u64) {
        self.words.extend([(long >> 32) as u32, long as u32]);
    }

    fn name(&mut self, name: &Name) -> u32 {
        let known = self.names.get_index_of(name);
        known.unwrap_or_else(|| self.names.insert_full(name.clone()).0) as u32
    }

    /// `likely` guesses at the places of its names, and is put right.
    fn context(&mut self, context: &Context, likely: &mut [u32]) {
        self.words.push(context.len() as u32);
        for (index, (name, value)) in context.iter().enumerate() {
            let mut unguessed = 0;
            let place = likely.get_mut(index).unwrap_or(&mut unguessed);
            if self.names.get_index(*place as usize).map(Name::fingerprint)
                != Some(name.fingerprint())
            {
                *place = self.name(name);
            }
            let name = *place << KIND_BITS;
            match value {
                Feature::Flag(flag) => self.words.push(name | if *flag { TRUE } else { FALSE }),
                Feature::Symbol(symbol) => {
                    let symbol = self.name(symbol);
                    self.words.extend([name | SYMBOL, symbol]);
                }
                Feature::Number(number) => {
                    self.words.push(name | NUMBER);
                    self.long(number.to_bits());
                }
                Feature::Set(_) | Feature::Embedding(_) => {
                    self.words.extend([name | SHARED, self.shared.len() as u32]);
                    self.shared.push(value.clone());
                }
            }
        }
    }

    fn attempt(&mut self, attempt: &Attempt) {
        let (head, action) = (self.words.len(), self.name(&attempt.action));
        self.words.push(action << MARK_BITS | attempt.outcome as u32);
        if !attempt.features.is_empty() {
            self.words[head] |= HAS_FEATURES;
            self.context(&attempt.features, &mut []);
        }
        for (cost, mark) in attempt.valid_costs().into_iter().zip(HAS_COSTS) {
            if let Some(cost) = cost {
                self.words[head] |= mark;
                self.long(cost.to_bits());
            }
        }
        if let Some(retry) = attempt.retry {
            self.words[head] |= HAS_RETRY;
            self.words.push(retry);
        }
    }
}

struct Reader<'a> {
    segment: &'a Segment,
    next: usize,
}

impl Reader<'_> {
    fn word(&mut self) -> u32 {
        self.next += 1;
        self.segment.words[self.next - 1]
    }

    fn long(&mut self) -> u64 {
        u64::from(self.word()) << 32 | u64::from(self.word())
    }

    fn id(&mut self) -> CaseId {
        (u128::from(self.long()) << 64 | u128::from(self.long())).into()
    }

    fn context(&mut self, context: &mut Context) {
        let Segment { names, shared, .. } = self.segment;
        context.clear();
        for _ in 0..self.word() {
            let head = self.word();
            let value = match head % (1 << KIND_BITS) {
                SYMBOL => Feature::from(&names[self.word() as usize]),
                NUMBER => Feature::Number(f64::from_bits(self.long())),
                SHARED => shared[self.word() as usize].clone(),
                flag => Feature::Flag(flag == TRUE),
            };
            context.insert(&names[(head >> KIND_BITS) as usize], value);
        }
    }

    fn attempt(&mut self, attempt: &mut Attempt) {
        let head = self.word();
        attempt.action = self.segment.names[(head >> MARK_BITS) as usize].clone();
        attempt.outcome = Outcome::ALL[(head % HAS_FEATURES) as usize];
        attempt.features.clear();
        if head & HAS_FEATURES != 0 {
            self.context(&mut attempt.features);
        }
        [attempt.cost, attempt.declared_cost] =
            HAS_COSTS.map(|mark| (head & mark != 0).then(|| f64::from_bits(self.long())));
        attempt.retry = (head & HAS_RETRY != 0).then(|| self.word());
    }
}

// Saved as tuples: binary formats cannot leave fields out, as `Case` does.
type SavedAttempt = (Name, Outcome, Context, Option<f64>, Option<f64>, Option<u32>);
type SavedCase = (CaseId, Time, Context, Vec<SavedAttempt>);

impl Serialize for Log {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.len()).map(|index| -> SavedCase {
            let ordinal = self.first + index as u64;
            let Case { at, context, attempts, .. } = self.get(ordinal);
            let save =
                |a: Attempt| (a.action, a.outcome, a.features, a.cost, a.declared_cost, a.retry);
            (self.id(ordinal), at, context, attempts.into_iter().map(save).collect())
        }))
    }
}

impl<'de> Deserialize<'de> for Log {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut log = Self::default();
        for (id, at, context, attempts) in Vec::<SavedCase>::deserialize(deserializer)? {
            let load = |(action, outcome, features, cost, declared_cost, retry)| -> Attempt {
                Attempt { action, outcome, features, cost, declared_cost, retry }
            };
            let attempts: Vec<_> = attempts.into_iter().map(load).collect();
            log.push(id, CaseRef::new(at, &context, &attempts));
        }
        Ok(log)
    }
}
