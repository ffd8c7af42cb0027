use std::collections::BTreeMap;
use std::path::Path;

use goap_cbr::{Case, Time};
use rusqlite::{Connection, MAIN_DB, Row};
use serde::Serialize;

use crate::codec::{Packed, unpack};
use crate::connection::{self, number};
use crate::error::Result;

pub(crate) const CASES_IN_ORDER: &str = "SELECT id, at, body, rank FROM cases ORDER BY rank, seq";

/// A memory file, for work on it as a whole. Each change is all or nothing, and is on the disk
/// when it returns. Other processes may use the file meanwhile.
#[derive(Debug)]
pub struct Store {
    pub(crate) db: Connection,
}

/// What a memory file holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Overview {
    /// The cases that are kept whole.
    pub cases: u64,
    /// The cases that were compacted, and live on in a summary.
    pub summarised: u64,
    /// The time of the earliest whole case.
    pub earliest: Option<Time>,
    /// The time of the latest whole case.
    pub latest: Option<Time>,
    /// The number of records in each collection.
    pub collections: BTreeMap<String, u64>,
    /// The size of the file.
    pub bytes: u64,
}

impl Store {
    /// The version of the file format.
    pub const FORMAT: u32 = connection::FORMAT;

    /// Opens a memory file, and creates it if there is none.
    ///
    /// # Errors
    /// The file is foreign, corrupt or from another version, and is left untouched.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        connection::open(path.as_ref(), true).map(|db| Self { db })
    }

    /// Opens a memory file that must exist.
    ///
    /// # Errors
    /// As [`open`](Self::open), or there is no such file.
    pub fn open_existing(path: impl AsRef<Path>) -> Result<Self> {
        connection::open(path.as_ref(), false).map(|db| Self { db })
    }

    /// Opens a memory file as [`open`](Self::open) does, and makes a first change. If that fails
    /// and the file is new, it is removed again, unless another process has come to use it.
    ///
    /// # Errors
    /// As `open`, or `change` fails.
    #[doc(hidden)]
    pub fn open_and<T>(
        path: impl AsRef<Path>,
        change: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Self, T)> {
        let path = path.as_ref();
        let is_new = path.symlink_metadata().is_err();
        let mut store = Self::open(path).inspect_err(|error| {
            let is_empty = || path.metadata().is_ok_and(|file| file.len() == 0);
            if is_new && matches!(error, crate::Error::DiskFull) && is_empty() {
                _ = std::fs::remove_file(path);
            }
        })?;
        match change(&mut store) {
            Ok(done) => Ok((store, done)),
            Err(error) => {
                if is_new {
                    _ = connection::remove_if_unused(store.db, path);
                }
                Err(error)
            }
        }
    }

    /// Whether the file can only be read.
    pub fn is_read_only(&self) -> bool {
        self.db.is_readonly(MAIN_DB).unwrap_or(true)
    }

    /// Counts what the file holds, and checks all of it.
    ///
    /// # Errors
    /// The file is corrupt.
    pub fn overview(&self) -> Result<Overview> {
        let _view = self.db.unchecked_transaction()?;
        self.check()?;
        let (cases, earliest, latest): (i64, Option<i64>, Option<i64>) =
            self.db.query_row("SELECT count(*), min(at), max(at) FROM cases", [], |row| {
                row.try_into()
            })?;
        let mut collections = BTreeMap::new();
        self.each_row("SELECT collection, count(value) FROM records GROUP BY 1", [], |row| {
            collections.insert(row.get(0)?, row.get::<_, i64>(1)? as u64);
            Ok(())
        })?;
        let size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
        Ok(Overview {
            cases: cases as u64,
            summarised: self.summarised()?,
            earliest: earliest.map(Time::from_micros),
            latest: latest.map(Time::from_micros),
            collections,
            bytes: number(&self.db, size)? as u64,
        })
    }

    /// Visits the whole cases, in the order in which they are learned.
    ///
    /// # Errors
    /// The file is corrupt, or `visit` fails.
    pub fn each_case(&self, mut visit: impl FnMut(Case) -> Result<()>) -> Result<()> {
        self.each_row(CASES_IN_ORDER, [], |row| visit(unpack(row)?))
    }

    pub(crate) fn each_row(
        &self,
        query: &str,
        parameters: impl rusqlite::Params,
        mut visit: impl FnMut(&Row<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut query = self.db.prepare_cached(query)?;
        let mut rows = query.query(parameters)?;
        while let Some(row) = rows.next()? {
            visit(row)?;
        }
        Ok(())
    }

    /// Checks every page, and every case's checksum.
    pub(crate) fn check(&self) -> Result<()> {
        connection::check(&self.db)?;
        self.each_row("SELECT id, at, body FROM cases", [], |row| Packed::read(row).map(drop))
    }

    pub(crate) fn summarised(&self) -> Result<u64> {
        Ok(number(&self.db, "SELECT count(*) FROM summarised")? as u64)
    }

    pub(crate) fn epoch(&self) -> Result<i64> {
        number(&self.db, "SELECT epoch FROM history")
    }

    pub(crate) fn last_seq(&self) -> Result<i64> {
        number(&self.db, "SELECT coalesce(max(seq), 0) FROM cases")
    }

    /// Tells every process that what it has learned from this file no longer holds.
    pub(crate) fn start_epoch(&self) -> Result<()> {
        Ok(self.db.execute_batch("UPDATE history SET epoch = epoch + 1; DELETE FROM snapshots")?)
    }
}
