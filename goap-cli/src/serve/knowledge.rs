use std::path::{Path, PathBuf};

use goap_agent::{Lesson, Lessons, Memory, Remember};
use goap_cbr::CaseRef;
use goap_enrich::{Learner, Settings};
use goap_store::DurableMemory;

use crate::error::{Error, in_file};

/// What the server has learned, and where that is kept.
pub enum Knowledge {
    InProcess(Box<Memory>),
    InFile(Box<DurableMemory>, PathBuf),
}

impl Knowledge {
    pub fn open(path: Option<&Path>, settings: Settings) -> Result<Self, Error> {
        Ok(match path {
            Some(path) => {
                let memory = DurableMemory::open(path, settings).map_err(in_file(path))?;
                Self::InFile(memory.into(), path.into())
            }
            None => Self::InProcess(Box::new(Learner::new(settings)?.into())),
        })
    }

    /// Learns all that other processes on the file have acknowledged.
    pub fn catch_up(&mut self) -> Result<(), Error> {
        self.on_file(DurableMemory::catch_up)
    }

    /// Syncs what agents have learned.
    pub fn flush(&mut self) -> Result<(), Error> {
        self.on_file(DurableMemory::flush)
    }

    /// Learns from the case once it is safe on the disk, and not at all otherwise.
    pub fn commit(&mut self, case: CaseRef<'_>) -> Result<(), Error> {
        if let Self::InProcess(memory) = self {
            memory.record(case);
        }
        self.on_file(|memory| memory.commit(case).map(drop))
    }

    fn on_file(
        &mut self,
        work: impl FnOnce(&mut DurableMemory) -> Result<(), goap_store::Error>,
    ) -> Result<(), Error> {
        match self {
            Self::InProcess(_) => Ok(()),
            Self::InFile(memory, path) => work(memory).map_err(in_file(path)),
        }
    }

    fn memory(&self) -> &dyn Remember {
        match self {
            Self::InProcess(memory) => &**memory,
            Self::InFile(memory, _) => &**memory,
        }
    }

    fn memory_mut(&mut self) -> &mut dyn Remember {
        match self {
            Self::InProcess(memory) => &mut **memory,
            Self::InFile(memory, _) => &mut **memory,
        }
    }
}

impl Remember for Knowledge {
    fn learner(&self) -> &Learner {
        self.memory().learner()
    }

    fn record(&mut self, case: CaseRef<'_>) {
        self.memory_mut().record(case);
    }

    fn lessons(&self) -> &Lessons {
        self.memory().lessons()
    }

    fn learn(&mut self, lesson: Lesson) {
        self.memory_mut().learn(lesson);
    }
}
