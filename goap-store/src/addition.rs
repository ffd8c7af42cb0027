//! Adds cases and records to the file, whether recorded, imported or merged.

use rusqlite::{CachedStatement, OptionalExtension, Transaction, params};
use serde::Serialize;

use crate::codec::{Packed, unseal};
use crate::collection::Record;
use crate::connection::{begin_change, number};
use crate::error::Result;
use crate::store::{CASES_IN_ORDER, Store};

/// The writer of cases that no running learner has seen.
pub(crate) const NOBODY: i64 = 0;

/// What an import or a merge did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Added {
    /// The cases that were new.
    pub cases: u64,
    /// The cases that were there already.
    pub known: u64,
    /// The records of collections that were new or newer.
    pub records: u64,
    /// The cases that exist only in the other memory's summary. Two summaries cannot be joined.
    pub left_out: u64,
}

/// One transaction that adds to the file.
pub(crate) struct Addition<'a> {
    store: &'a Store,
    insert: CachedStatement<'a>,
    change: Transaction<'a>,
    has_summary: bool,
    seq_before: i64,
    top_rank: i64,
    /// Whether the past changed, so that it must be learned again.
    rewrites: bool,
    added: Added,
}

impl<'a> Addition<'a> {
    pub(crate) fn begin(store: &'a Store) -> Result<Self> {
        let change = begin_change(&store.db)?;
        let top_rank = "SELECT coalesce(max(rank), -9223372036854775807) FROM cases";
        Ok(Self {
            store,
            insert: store.db.prepare_cached(
                "INSERT OR IGNORE INTO cases (id, at, rank, writer, body) VALUES (?, ?, ?, ?, ?)",
            )?,
            change,
            has_summary: store.has_summary()?,
            seq_before: store.last_seq()?,
            top_rank: number(&store.db, top_rank)?,
            rewrites: false,
            added: Added::default(),
        })
    }

    /// Adds a case after all others, whatever its clock said.
    pub(crate) fn append(&mut self, case: &Packed, writer: i64) -> Result<bool> {
        self.add(case, case.at.max(self.top_rank), writer)
    }

    /// Adds a case at its place in history, and says whether it was new.
    pub(crate) fn add(&mut self, case: &Packed, rank: i64, writer: i64) -> Result<bool> {
        let new = !(self.has_summary && self.is_summarised(case.id)?)
            && self.insert.execute(params![case.id, case.at, rank, writer, case.body])? == 1;
        if new {
            self.rewrites |= rank < self.top_rank;
            self.top_rank = self.top_rank.max(rank);
            self.added.cases += 1;
        } else {
            self.added.known += 1;
        }
        Ok(new)
    }

    /// Whether this addition has already given the id to a different case.
    pub(crate) fn contradicts(&self, case: &Packed) -> Result<bool> {
        let query = "SELECT 1 FROM cases WHERE id = ? AND seq > ? AND (at, body) != (?, ?)";
        let mut query = self.store.db.prepare_cached(query)?;
        Ok(self.added.cases > 0
            && query.exists(params![case.id, self.seq_before, case.at, case.body])?)
    }

    /// Keeps a record unless the file has a later one. This order is that of [`Record::beats`].
    pub(crate) fn put(&mut self, record: &Record) -> Result<()> {
        let mut upsert = self.store.db.prepare_cached(
            "INSERT OR REPLACE INTO records (collection, key, version, value)
             SELECT ?1, ?2, ?3, ?4 WHERE NOT EXISTS (
                 SELECT 1 FROM records WHERE collection = ?1 AND key = ?2
                 AND (version, coalesce(value, '')) >= (?3, coalesce(?4, '')))",
        )?;
        let Record { collection, key, version, value } = record;
        self.added.records += upsert.execute(params![collection, key, version, value])? as u64;
        Ok(())
    }

    pub(crate) fn commit(self) -> Result<Added> {
        if self.rewrites {
            self.store.start_epoch()?;
        }
        self.change.commit()?;
        Ok(self.added)
    }

    fn is_summarised(&self, id: [u8; 16]) -> Result<bool> {
        Ok(self.store.db.prepare_cached("SELECT 1 FROM summarised WHERE id = ?")?.exists([id])?)
    }

    /// Takes over another file's summary if this one has none, or else counts what is missed.
    fn merge_summary(&mut self, other: &Store) -> Result<()> {
        let summary = other.db.query_row("SELECT format, body FROM summary", [], |row| {
            <(u32, Vec<u8>)>::try_from(row)
        });
        let Some((format, body)) = summary.optional()? else { return Ok(()) };
        let (db, adopt) = (&self.store.db, !self.has_summary);
        if adopt {
            unseal(&body, 0)?;
            db.execute("INSERT INTO summary VALUES (?, ?)", params![format, body])?;
            (self.has_summary, self.rewrites) = (true, true);
        }
        other.each_row("SELECT id, at FROM summarised", [], |row| {
            let (id, at): ([u8; 16], i64) = row.try_into()?;
            let known = if adopt {
                db.prepare_cached("INSERT INTO summarised VALUES (?, ?)")?.execute((id, at))?;
                db.prepare_cached("DELETE FROM cases WHERE id = ?")?.execute([id])? == 1
            } else {
                self.is_summarised(id)?
                    || db.prepare_cached("SELECT 1 FROM cases WHERE id = ?")?.exists([id])?
            };
            match (known, adopt) {
                (true, _) => self.added.known += 1,
                (false, true) => self.added.cases += 1,
                (false, false) => self.added.left_out += 1,
            }
            Ok(())
        })
    }
}

impl Store {
    /// Adds the cases and records of another memory that this one lacks. The two histories
    /// interleave by time. Merging the same memory again changes nothing.
    ///
    /// # Errors
    /// Either file is corrupt, or this one cannot be written.
    pub fn merge(&mut self, other: &Self) -> Result<Added> {
        let mut addition = Addition::begin(self)?;
        let _view = other.db.unchecked_transaction()?;
        addition.merge_summary(other)?;
        other.each_row(CASES_IN_ORDER, [], |row| {
            addition.add(&Packed::read(row)?, row.get(3)?, NOBODY).map(drop)
        })?;
        other.each_record(0, |_, record| addition.put(&record))?;
        addition.commit()
    }
}
