//! What passes between a learner and its file: changes going out, and others' changes coming in.
//!
//! Only `disk` is ever held while the disk is used, so queueing and collecting never wait for it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use goap_cbr::Case;
use goap_enrich::{Learner, Settings};

use crate::addition::{Addition, NOBODY};
use crate::codec::{Packed, unpack};
use crate::collection::Record;
use crate::connection::number;
use crate::error::{Error, Result};
use crate::snapshot::Position;
use crate::store::Store;

/// How much may wait for the disk.
const MAX_QUEUED_BYTES: usize = 64 << 20;
/// How many cases come in at a time, so that learning them fits in a frame.
const BATCH: usize = 256;

#[derive(Debug)]
pub(crate) enum Change {
    Case { case: Packed, writer: i64 },
    Record(Record),
}

/// What has changed in the file.
#[derive(Debug, Default)]
pub(crate) struct News {
    /// A learner to start again from, with its writer's mark, as the past has changed.
    pub(crate) restart: Option<Box<(Learner, i64)>>,
    pub(crate) cases: Vec<Case>,
    pub(crate) records: Vec<Record>,
}

#[derive(Debug, Default)]
struct Outbox {
    changes: Vec<Change>,
    /// These two include the changes that are being written.
    count: usize,
    bytes: usize,
}

#[derive(Debug)]
struct Disk {
    store: Store,
    settings: Settings,
    position: Position,
    record_seq: i64,
    /// Marks the cases that the current learner recorded, so that they do not come back to it.
    writer: i64,
    /// SQLite's count of others' changes, as of the last time that all were read.
    data_version: Option<i64>,
    has_written: bool,
}

#[derive(Debug)]
pub(crate) struct Link {
    disk: Mutex<Disk>,
    outbox: Mutex<Outbox>,
    inbox: Mutex<Option<News>>,
    pub(crate) closed: AtomicBool,
    failing: AtomicBool,
}

/// No lock is held across a change that a panic could leave half made.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Link {
    /// Also gives a learner that knows the file's cases, and its writer's mark.
    pub(crate) fn new(store: Store, settings: Settings) -> Result<(Self, Learner, i64)> {
        let (learner, position, writer) = start(&store, &settings)?;
        let disk = Disk {
            store,
            settings,
            position,
            record_seq: 0,
            writer,
            data_version: None,
            has_written: false,
        };
        let link = Self {
            disk: disk.into(),
            outbox: Mutex::default(),
            inbox: Mutex::default(),
            closed: false.into(),
            failing: false.into(),
        };
        Ok((link, learner, writer))
    }

    pub(crate) fn check_room(&self) -> Result<()> {
        if lock(&self.outbox).bytes < MAX_QUEUED_BYTES { Ok(()) } else { Err(Error::QueueFull) }
    }

    pub(crate) fn queue(&self, change: Change) {
        let mut outbox = lock(&self.outbox);
        outbox.count += 1;
        outbox.bytes += change.bytes();
        outbox.changes.push(change);
    }

    pub(crate) fn queued(&self) -> usize {
        lock(&self.outbox).count
    }

    pub(crate) fn is_failing(&self) -> bool {
        self.failing.load(Ordering::Relaxed)
    }

    /// Writes and syncs the queue, then `last`. After a failure the queue is as it was.
    /// Returns whether `last` was a new case.
    pub(crate) fn write(&self, last: Option<&Change>) -> Result<bool> {
        let mut disk = lock(&self.disk);
        let mut changes = std::mem::take(&mut lock(&self.outbox).changes);
        if changes.is_empty() && last.is_none() {
            return Ok(false);
        }
        let written = disk.write(changes.iter().chain(last));
        self.failing.store(written.is_err(), Ordering::Relaxed);
        let bytes: usize = changes.iter().map(Change::bytes).sum();
        let mut outbox = lock(&self.outbox);
        if written.is_ok() {
            outbox.count -= changes.len();
            outbox.bytes -= bytes;
        } else {
            changes.append(&mut outbox.changes);
            outbox.changes = changes;
        }
        written
    }

    /// Reads the next news from the file, unless the last is still waiting to be collected.
    pub(crate) fn read(&self) -> Result<()> {
        let mut disk = lock(&self.disk);
        if lock(&self.inbox).is_none() {
            let news = disk.read()?;
            *lock(&self.inbox) = news;
        }
        Ok(())
    }

    pub(crate) fn collect(&self) -> Option<News> {
        lock(&self.inbox).take()
    }

    /// The learner must have collected all news, and have nothing queued.
    pub(crate) fn offer_snapshot(&self, learner: &Learner) {
        let disk = lock(&self.disk);
        if *learner.settings() == disk.settings {
            disk.store.offer_snapshot(learner, disk.position);
        }
    }
}

impl Change {
    fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Case { case, .. } => case.body.capacity(),
                Self::Record(record) => {
                    record.key.len() + record.value.as_ref().map_or(0, String::len)
                }
            }
    }
}

fn start(store: &Store, settings: &Settings) -> Result<(Learner, Position, i64)> {
    let (mut learner, position) = store.load(settings)?;
    let writer = number(&store.db, "SELECT random()")? | (NOBODY + 1);
    learner.set_origin(writer as u64);
    Ok((learner, position, writer))
}

impl Disk {
    fn write<'a>(&mut self, changes: impl Iterator<Item = &'a Change>) -> Result<bool> {
        let mut addition = Addition::begin(&self.store)?;
        let (mut new, mut all_own) = (false, true);
        let up_to_date = self.store.last_seq()? == self.position.seq;
        for change in changes {
            match change {
                Change::Case { case, writer } => {
                    new = addition.append(case, *writer)?;
                    all_own &= *writer == self.writer;
                }
                Change::Record(record) => addition.put(record)?,
            }
        }
        if !self.has_written {
            self.store.note_settings(&self.settings)?;
        }
        let last_seq = self.store.last_seq()?;
        addition.commit()?;
        self.has_written = true;
        if up_to_date && all_own {
            self.position.seq = last_seq;
        } else {
            self.data_version = None;
        }
        Ok(new)
    }

    fn read(&mut self) -> Result<Option<News>> {
        let data_version = Some(number(&self.store.db, "PRAGMA data_version")?);
        if data_version == self.data_version {
            return Ok(None);
        }
        let mut news = News::default();
        let view = self.store.db.unchecked_transaction()?;
        if self.store.epoch()? != self.position.epoch {
            drop(view);
            let learner;
            (learner, self.position, self.writer) = start(&self.store, &self.settings)?;
            news.restart = Some(Box::new((learner, self.writer)));
            return Ok(Some(news));
        }
        let (mut seq, mut record_seq) = (self.position.seq, self.record_seq);
        let next = "SELECT id, at, body, seq FROM cases WHERE seq > ? AND writer != ?
                    ORDER BY seq LIMIT ?";
        self.store.each_row(next, [seq, self.writer, BATCH as i64], |row| {
            news.cases.push(unpack(row)?);
            seq = row.get(3)?;
            Ok(())
        })?;
        self.store.each_record(record_seq, |seq, record| {
            news.records.push(record);
            record_seq = seq;
            Ok(())
        })?;
        if news.cases.len() < BATCH {
            (seq, self.data_version) = (self.store.last_seq()?, data_version);
        }
        (self.position.seq, self.record_seq) = (seq, record_seq);
        Ok(Some(news))
    }
}
