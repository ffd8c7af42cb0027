//! Keyed records that live beside the cases.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use crate::error::Result;
use crate::store::Store;

/// The name of a collection of records of type `T`, each under a key.
///
/// Records are saved as JSON, and are queued, shared, exported and merged like cases. When two
/// processes change one key at once, all agree on the same winner, whatever their clocks say. To
/// keep a count that several add to, put [`DurableMemory::origin`](crate::DurableMemory::origin) in the key, and
/// sum.
///
/// ```
/// const ROUTES: goap_store::Collection<Vec<String>> = goap_store::Collection::new("routes");
/// ```
#[derive(Debug)]
pub struct Collection<T> {
    pub(crate) name: &'static str,
    kind: PhantomData<fn() -> T>,
}

impl<T> Collection<T> {
    /// Names a collection.
    pub const fn new(name: &'static str) -> Self {
        Self { name, kind: PhantomData }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub(crate) collection: String,
    pub(crate) key: String,
    /// One more than that of the record that its writer replaced.
    pub(crate) version: i64,
    /// JSON, or nothing once removed.
    pub(crate) value: Option<String>,
}

impl Record {
    pub(crate) fn beats(&self, other: &Self) -> bool {
        (self.version, &self.value) > (other.version, &other.value)
    }
}

/// The records as one process knows them.
#[derive(Debug, Default)]
pub(crate) struct Records(BTreeMap<String, Shelf>);

#[derive(Debug, Default)]
struct Shelf {
    revision: u64,
    records: BTreeMap<String, Record>,
}

impl Records {
    pub(crate) fn get(&self, collection: &str, key: &str) -> Option<&Record> {
        self.0.get(collection)?.records.get(key)
    }

    pub(crate) fn of(&self, collection: &str) -> impl Iterator<Item = &Record> {
        self.0.get(collection).into_iter().flat_map(|shelf| shelf.records.values())
    }

    pub(crate) fn revision(&self, collection: &str) -> u64 {
        self.0.get(collection).map_or(0, |shelf| shelf.revision)
    }

    /// Keeps the record unless a later one is known, and says whether it did.
    pub(crate) fn offer(&mut self, record: Record) -> bool {
        let wins =
            self.get(&record.collection, &record.key).is_none_or(|known| record.beats(known));
        if wins {
            let own = self.0.entry(record.collection.clone()).or_default();
            own.revision += 1;
            own.records.insert(record.key.clone(), record);
        }
        wins
    }
}

impl Store {
    /// Visits the records that were written after number `seq`, each with its own number.
    pub(crate) fn each_record(
        &self,
        seq: i64,
        mut visit: impl FnMut(i64, Record) -> Result<()>,
    ) -> Result<()> {
        let query =
            "SELECT seq, collection, key, version, value FROM records WHERE seq > ? ORDER BY seq";
        self.each_row(query, [seq], |row| {
            let (seq, collection, key, version, value) = row.try_into()?;
            visit(seq, Record { collection, key, version, value })
        })
    }
}
