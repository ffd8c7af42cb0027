//! Changes to the past: compacting, forgetting and renaming.

use goap_cbr::{Case, Time};
use goap_enrich::{Learner, Settings};
use rusqlite::params;

use crate::codec::{Packed, seal, unpack};
use crate::connection::begin_change;
use crate::error::{Error, Result};
use crate::store::Store;

/// How many cases are edited at a time, which bounds the memory that takes.
const BATCH: i64 = 4096;

impl Store {
    /// Keeps the newest `keep` cases whole, and folds the others into a summary under `settings`.
    /// Their evidence still counts, but they can no longer be exported. Returns their number.
    ///
    /// Give the settings that the file is used with, such as [`settings`](Self::settings).
    ///
    /// # Errors
    /// The file is corrupt or cannot be written, or a setting is out of range.
    pub fn compact(&mut self, keep: u64, settings: &Settings) -> Result<u64> {
        self.rewrite(|store| {
            let old = "FROM cases ORDER BY rank, seq
                       LIMIT max(0, (SELECT count(*) FROM cases) - ?)";
            let (db, keep) = (&store.db, [i64::try_from(keep).unwrap_or(i64::MAX)]);
            let mut learner = store.summary(settings)?;
            store.each_row(&format!("SELECT id, at, body {old}"), keep, |row| {
                learner.record(&unpack(row)?);
                Ok(())
            })?;
            let summary = params![Learner::FORMAT, seal(&learner.summarised(0), 0)?];
            db.execute("DELETE FROM summary", [])?;
            db.execute("INSERT INTO summary VALUES (?, ?)", summary)?;
            // No case goes unless what stands for it can be read back.
            store.summary(settings)?;
            db.execute(&format!("INSERT INTO summarised SELECT id, at {old}"), keep)?;
            Ok(db.execute(&format!("DELETE FROM cases WHERE seq IN (SELECT seq {old})"), keep)?)
        })
    }

    /// Forgets the cases from before a time, evidence and all, and returns their number.
    ///
    /// # Errors
    /// The time falls among compacted cases, or the file is corrupt or cannot be written.
    pub fn forget_before(&mut self, time: Time) -> Result<u64> {
        self.rewrite(|store| {
            let (db, before) = (&store.db, [time.micros()]);
            let summarised = db.execute("DELETE FROM summarised WHERE at < ?", before)?;
            if summarised > 0 {
                if store.summarised()? > 0 {
                    return Err(Error::Summarised(format!("the time around {time}")));
                }
                db.execute("DELETE FROM summary", [])?;
            }
            Ok(summarised + db.execute("DELETE FROM cases WHERE at < ?", before)?)
        })
    }

    /// Forgets every attempt at an action, and returns the number of cases that had one.
    ///
    /// # Errors
    /// Some of them were compacted, or the file is corrupt or cannot be written.
    pub fn forget_action(&mut self, action: &str) -> Result<u64> {
        self.edit(action, |case| case.attempts.retain(|attempt| attempt.action != action))
    }

    /// Moves an action's record to a new name, and returns the number of cases that changed.
    ///
    /// # Errors
    /// As [`forget_action`](Self::forget_action).
    pub fn rename_action(&mut self, old: &str, new: &str) -> Result<u64> {
        self.edit(old, |case| {
            for attempt in case.attempts.iter_mut().filter(|attempt| attempt.action == old) {
                attempt.action = new.into();
            }
        })
    }

    /// Edits each case that has an attempt at the action, and drops those left empty.
    fn edit(&mut self, action: &str, edit: impl Fn(&mut Case)) -> Result<u64> {
        self.rewrite(|store| {
            if store.summary(&store.settings()?)?.actions().any(|name| *name == action) {
                return Err(Error::Summarised(format!("the record of `{action}`")));
            }
            let (mut edited, mut seq, last) = (0, 0, store.last_seq()?);
            while seq < last {
                let mut batch = Vec::new();
                let next = "SELECT id, at, body, seq FROM cases WHERE seq > ? ORDER BY seq LIMIT ?";
                store.each_row(next, [seq, BATCH], |row| {
                    let case = unpack(row)?;
                    seq = row.get(3)?;
                    if case.attempts.iter().any(|attempt| attempt.action == action) {
                        batch.push((seq, case));
                    }
                    Ok(())
                })?;
                edited += batch.len();
                for (seq, mut case) in batch {
                    edit(&mut case);
                    store.replace(seq, &case)?;
                }
            }
            Ok(edited)
        })
    }

    fn replace(&self, seq: i64, case: &Case) -> Result<usize> {
        Ok(match case.id.filter(|_| !case.attempts.is_empty()) {
            Some(id) => self
                .db
                .prepare_cached("UPDATE cases SET body = ? WHERE seq = ?")?
                .execute((Packed::new(id, case.into())?.body, seq))?,
            None => self.db.prepare_cached("DELETE FROM cases WHERE seq = ?")?.execute([seq])?,
        })
    }

    /// Makes a change, unless it touches no case, and gives the freed space back to the disk.
    fn rewrite(&mut self, change: impl FnOnce(&Self) -> Result<usize>) -> Result<u64> {
        self.check()?;
        let transaction = begin_change(&self.db)?;
        let touched = change(self)?;
        if touched > 0 {
            self.start_epoch()?;
            transaction.commit()?;
            // Without room for this, the change still stands, and new cases reuse the space.
            _ = self.db.execute_batch("VACUUM");
        }
        Ok(touched as u64)
    }
}
