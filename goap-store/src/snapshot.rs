//! Makes a learner from the file: from a snapshot and the cases since, or else from every case.

use std::time::Duration;

use goap_enrich::{Learner, Settings};
use rusqlite::{OptionalExtension, params};

use crate::codec::{seal, unpack, unseal};
use crate::connection::{PATIENCE, begin_change, number};
use crate::error::{Error, Result};
use crate::store::Store;

/// Fewer cases than this are learned too quickly to be worth a new snapshot.
pub(crate) const LONG_TAIL: u64 = 2_000;
/// Snapshots are kept for this many different settings.
const SNAPSHOTS: i64 = 3;

/// How much of the file a learner has seen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    pub(crate) epoch: i64,
    pub(crate) seq: i64,
}

impl Store {
    /// A learner that knows every case in the file. If that took long, a snapshot is left for the
    /// next time, unless the file is read-only or busy.
    ///
    /// # Errors
    /// The file is corrupt, or a setting is out of range.
    pub fn learner(&self, settings: &Settings) -> Result<Learner> {
        self.load(settings).map(|(learner, _)| learner)
    }

    /// The settings of the last learner to record into the file, or else the defaults.
    ///
    /// # Errors
    /// The file is corrupt.
    pub fn settings(&self) -> Result<Settings> {
        let query = "SELECT coalesce(settings, '{}') FROM history";
        let json: String = self.db.query_row(query, [], |row| row.get(0))?;
        Ok(serde_json::from_str(&json)?)
    }

    pub(crate) fn note_settings(&self, settings: &Settings) -> Result<()> {
        self.db.execute("UPDATE history SET settings = ?", [serde_json::to_string(settings)?])?;
        Ok(())
    }

    pub(crate) fn load(&self, settings: &Settings) -> Result<(Learner, Position)> {
        let view = self.db.unchecked_transaction()?;
        let position = Position { epoch: self.epoch()?, seq: self.last_seq()? };
        let (mut learner, since) = match self.snapshot(settings)? {
            Some((learner, seq)) => (learner, Some(seq)),
            None => (self.summary(settings)?, None),
        };
        let mut replayed = 0;
        let mut learn = |case| {
            learner.record(&case);
            replayed += 1;
            Ok(())
        };
        match since {
            Some(seq) => {
                let tail = "SELECT id, at, body FROM cases WHERE seq > ? ORDER BY seq";
                self.each_row(tail, [seq], |row| learn(unpack(row)?))?;
            }
            None => self.each_case(learn)?,
        }
        drop(view);
        if replayed >= LONG_TAIL {
            self.offer_snapshot(&learner, position);
        }
        Ok((learner, position))
    }

    /// Saves a snapshot if that can be done at once. Nothing is lost without it.
    pub(crate) fn offer_snapshot(&self, learner: &Learner, position: Position) {
        _ = self.db.busy_timeout(Duration::ZERO);
        _ = self.save_snapshot(learner, position);
        _ = self.db.busy_timeout(PATIENCE);
    }

    fn save_snapshot(&self, learner: &Learner, position: Position) -> Result<()> {
        if self.is_read_only() {
            return Err(Error::ReadOnly);
        }
        let body = seal(learner, 0)?;
        let change = begin_change(&self.db)?;
        if self.epoch()? == position.epoch {
            let row = params![key(learner.settings())?, position.seq, body];
            change.execute("INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?)", row)?;
            change.execute(
                "DELETE FROM snapshots WHERE rowid NOT IN
                 (SELECT rowid FROM snapshots ORDER BY rowid DESC LIMIT ?)",
                [SNAPSHOTS],
            )?;
        }
        Ok(change.commit()?)
    }

    fn snapshot(&self, settings: &Settings) -> Result<Option<(Learner, i64)>> {
        let mut found = None;
        let query = "SELECT seq, body FROM snapshots WHERE settings = ?";
        self.each_row(query, [key(settings)?], |row| {
            let learner = postcard::from_bytes(unseal(row.get_ref(1)?.as_blob()?, 0)?);
            found = learner.ok().zip(Some(row.get(0)?));
            Ok(())
        })?;
        Ok(found)
    }

    pub(crate) fn has_summary(&self) -> Result<bool> {
        Ok(number(&self.db, "SELECT count(*) FROM summary")? > 0)
    }

    /// A learner that knows the compacted cases and no others.
    pub(crate) fn summary(&self, settings: &Settings) -> Result<Learner> {
        let saved = self.db.query_row("SELECT format, body FROM summary", [], |row| {
            <(u32, Vec<u8>)>::try_from(row)
        });
        match saved.optional()? {
            None => Ok(Learner::new(settings.clone())?),
            Some((Learner::FORMAT, body)) => {
                let mut learner: Learner = postcard::from_bytes(unseal(&body, 0)?)?;
                learner.set_settings(settings.clone())?;
                Ok(learner)
            }
            Some((found, _)) => Err(Error::Version { found, supported: Learner::FORMAT }),
        }
    }
}

/// What is learned depends on the settings, so a snapshot serves only those it was made under.
fn key(settings: &Settings) -> Result<String> {
    Ok(serde_json::to_string(&(Learner::FORMAT, settings))?)
}
