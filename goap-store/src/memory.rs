use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use goap_agent::{Lesson, Lessons, Remember};
use goap_cbr::{CaseId, CaseRef};
use goap_enrich::{Learner, Settings};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::codec::Packed;
use crate::collection::{Collection, Record, Records};
use crate::error::{Error, Result};
use crate::link::{Change, Link};
use crate::snapshot::LONG_TAIL;
use crate::store::Store;

/// How often the background thread writes the queue and looks for others' changes.
const INTERVAL: Duration = Duration::from_millis(100);

pub(crate) const LESSONS: Collection<Lesson> = Collection::new("lessons");

/// A [`Learner`] that is kept in a file, and shares its cases with other processes on that file.
/// Agents can use it as their memory, and then keep their [`Lessons`] there too.
///
/// | | Never waits for the disk | Waits for it |
/// |---|---|---|
/// | Save | [`record`](Self::record), [`put`](Self::put) | [`commit`](Self::commit), [`flush`](Self::flush) |
/// | Hear from others | [`refresh`](Self::refresh) | [`catch_up`](Self::catch_up) |
///
/// A background thread writes what is queued ten times a second. Dropping a memory flushes it;
/// [`close`](Self::close) also says whether that worked.
#[derive(Debug)]
pub struct DurableMemory {
    learner: Learner,
    records: Records,
    lessons: Lessons,
    link: Arc<Link>,
    worker: Option<JoinHandle<()>>,
    read_only: bool,
    writer: i64,
    origin: u64,
    committed: u64,
    /// The number of cases that the learner had when it was loaded.
    loaded: u64,
    /// Why something that an agent learned could not be queued, until a flush reports it.
    refusal: Option<Error>,
    /// Whether the learner knows a case that the file never will.
    diverged: bool,
}

impl DurableMemory {
    /// Opens a memory file, or creates it, and learns from its cases.
    ///
    /// # Errors
    /// As [`Store::open`] and [`Store::learner`].
    pub fn open(path: impl AsRef<Path>, settings: Settings) -> Result<Self> {
        settings.check()?;
        let store = Store::open(path)?;
        let read_only = store.is_read_only();
        let (link, learner, writer) = Link::new(store, settings)?;
        let mut memory = Self {
            loaded: learner.cases().recorded(),
            learner,
            records: Records::default(),
            lessons: Lessons::default(),
            refusal: None,
            diverged: false,
            link: link.into(),
            worker: None,
            read_only,
            writer,
            origin: writer as u64,
            committed: 0,
        };
        memory.catch_up()?;
        let link = Arc::clone(&memory.link);
        memory.worker =
            Some(thread::Builder::new().name("goap-store".into()).spawn(move || {
                while !link.closed.load(Ordering::Acquire) {
                    // What fails is tried again, and a flush or a catch-up reports it.
                    _ = link.write(None);
                    _ = link.read();
                    thread::park_timeout(INTERVAL);
                }
            })?);
        Ok(memory)
    }

    /// The learner, for estimates and multipliers.
    pub fn learner(&self) -> &Learner {
        &self.learner
    }

    /// Learns from a case and queues it. Returns its id, or `None` if that was already known.
    ///
    /// # Errors
    /// The file is read-only, or 64 MiB are already queued. Nothing is learned.
    pub fn record<'a>(&mut self, case: impl Into<CaseRef<'a>>) -> Result<Option<CaseId>> {
        self.check_room()?;
        let case = case.into();
        let Some(id) = self.learner.record(case) else { return Ok(None) };
        self.link.queue(self.change(id, case)?);
        Ok(Some(id))
    }

    /// Syncs the queue and this case to the disk, and only then learns from it. Returns its id,
    /// or `None` if that was already known.
    ///
    /// # Errors
    /// The file cannot be written. The case is neither kept nor learned, so it can be sent again.
    pub fn commit<'a>(&mut self, case: impl Into<CaseRef<'a>>) -> Result<Option<CaseId>> {
        let mut case = case.into();
        // Consecutive numbers in the middle of an id let the learner remember them as one range.
        let fresh = u128::from(self.origin) << 64 | u128::from(self.committed.rotate_left(32));
        let id = *case.id.get_or_insert(fresh.into());
        self.committed += 1;
        let new = self.link.write(Some(&self.change(id, case)?))?;
        Ok(if new { self.learner.record(case) } else { None })
    }

    /// Waits until all that is queued is synced, so that it survives a kill or a power cut.
    ///
    /// # Errors
    /// The file cannot be written. Everything stays queued, and is tried again. Or, since the last
    /// flush, an agent learned something that [`record`](Self::record) would have refused.
    pub fn flush(&mut self) -> Result<()> {
        self.link.write(None)?;
        self.refusal.take().map_or(Ok(()), Err)
    }

    /// The number of cases and records that are not yet on the disk.
    pub fn queued(&self) -> usize {
        self.link.queued()
    }

    /// Whether the last write failed. [`flush`](Self::flush) gives the reason.
    pub fn is_failing(&self) -> bool {
        self.refusal.is_some() || self.link.is_failing()
    }

    /// Learns what the background thread has read of other processes' changes, at most 256 cases
    /// a call, and says whether there was any news. Call it once a frame.
    pub fn refresh(&mut self) -> bool {
        let any = self.learn_news();
        if any && let Some(worker) = &self.worker {
            worker.thread().unpark();
        }
        any
    }

    /// Learns all that other processes have flushed so far.
    ///
    /// # Errors
    /// The file cannot be read.
    pub fn catch_up(&mut self) -> Result<()> {
        loop {
            self.link.read()?;
            if !self.learn_news() {
                return Ok(());
            }
        }
    }

    /// Flushes and closes the file.
    ///
    /// # Errors
    /// As [`flush`](Self::flush). To try again instead of losing the queue, flush first.
    pub fn close(mut self) -> Result<()> {
        self.finish()
    }

    /// A random number that tells this open memory from every other.
    pub fn origin(&self) -> u64 {
        self.origin
    }

    /// Queues a record, in place of any under that key.
    ///
    /// # Errors
    /// As [`record`](Self::record), or the value has no JSON form.
    pub fn put<T: Serialize>(&mut self, to: &Collection<T>, key: &str, value: &T) -> Result<()> {
        self.set(to.name, key, Some(serde_json::to_string(value)?))
    }

    /// Queues the removal of a record.
    ///
    /// # Errors
    /// As [`record`](Self::record).
    pub fn remove<T>(&mut self, from: &Collection<T>, key: &str) -> Result<()> {
        self.set(from.name, key, None)
    }

    /// The record under a key.
    ///
    /// # Errors
    /// It was saved as another type.
    pub fn get<T: DeserializeOwned>(&self, from: &Collection<T>, key: &str) -> Result<Option<T>> {
        let value = self.records.get(from.name, key).and_then(|record| record.value.as_deref());
        Ok(value.map(serde_json::from_str).transpose()?)
    }

    /// The records of a collection, in order of key.
    ///
    /// # Errors
    /// One was saved as another type.
    pub fn entries<T: DeserializeOwned>(&self, of: &Collection<T>) -> Result<Vec<(&str, T)>> {
        let records = self.records.of(of.name);
        let present = records.filter_map(|record| Some((&*record.key, record.value.as_ref()?)));
        present.map(|(key, value)| Ok((key, serde_json::from_str(value)?))).collect()
    }

    /// A number that rises whenever a collection changes, here or in another process.
    pub fn revision<T>(&self, of: &Collection<T>) -> u64 {
        self.records.revision(of.name)
    }

    fn set(&mut self, collection: &str, key: &str, value: Option<String>) -> Result<()> {
        self.check_room()?;
        let known = self.records.get(collection, key);
        if known.and_then(|record| record.value.as_ref()) != value.as_ref() {
            let version = known.map_or(1, |record| record.version.saturating_add(1));
            let record = Record { collection: collection.into(), key: key.into(), version, value };
            self.records.offer(record.clone());
            self.link.queue(Change::Record(record));
        }
        Ok(())
    }

    fn check_room(&self) -> Result<()> {
        if self.read_only { Err(Error::ReadOnly) } else { self.link.check_room() }
    }

    fn change(&self, id: CaseId, case: CaseRef<'_>) -> Result<Change> {
        Ok(Change::Case { case: Packed::new(id, case)?, writer: self.writer })
    }

    fn learn_news(&mut self) -> bool {
        let Some(news) = self.link.collect() else { return false };
        if let Some(restart) = news.restart {
            // Cases still queued bear the old mark, so they come back as news once written.
            (self.learner, self.writer) = *restart;
            self.loaded = self.learner.cases().recorded();
        }
        for case in &news.cases {
            self.learner.record(case);
        }
        for record in news.records {
            let is_lesson = record.collection == LESSONS.name;
            // A lesson of a kind that this version does not know stays in the file, unused.
            let json = record.value.as_deref().filter(|_| is_lesson);
            let lesson = json.and_then(|json| serde_json::from_str(json).ok());
            if self.records.offer(record)
                && let Some(lesson) = lesson
            {
                self.lessons.insert(lesson);
            }
        }
        true
    }

    fn finish(&mut self) -> Result<()> {
        let Some(worker) = self.worker.take() else { return Ok(()) };
        self.link.closed.store(true, Ordering::Release);
        worker.thread().unpark();
        _ = worker.join();
        self.flush()?;
        let tail = self.learner.cases().recorded().saturating_sub(self.loaded);
        if tail >= LONG_TAIL && !self.diverged && self.catch_up().is_ok() {
            self.link.offer_snapshot(&self.learner);
        }
        Ok(())
    }
}

/// What cannot be queued is still learned in this process, and the next flush says so.
impl Remember for DurableMemory {
    fn learner(&self) -> &Learner {
        &self.learner
    }

    fn record(&mut self, case: CaseRef<'_>) {
        if let Err(refusal) = Self::record(self, case) {
            self.learner.record(case);
            (self.refusal, self.diverged) = (Some(refusal), true);
        }
    }

    fn lessons(&self) -> &Lessons {
        &self.lessons
    }

    fn learn(&mut self, lesson: Lesson) {
        if let Err(refusal) = self.put(&LESSONS, &lesson.key(), &lesson) {
            self.refusal = Some(refusal);
        }
        self.lessons.insert(lesson);
    }
}

impl Drop for DurableMemory {
    fn drop(&mut self) {
        _ = self.finish();
    }
}
