//! The lessons of agents, for tools that read a file as a whole.

use goap_agent::{Lesson, Lessons};

use crate::error::Result;
use crate::memory::LESSONS;
use crate::store::Store;

impl Store {
    /// The odds of retries, and the remembered plans.
    ///
    /// # Errors
    /// The file is corrupt, or a lesson was saved in another form.
    pub fn lessons(&self) -> Result<Lessons> {
        let mut lessons = Lessons::default();
        self.each_record(0, |_, record| {
            if let Some(json) = record.value.filter(|_| record.collection == LESSONS.name) {
                lessons.insert(serde_json::from_str::<Lesson>(&json)?);
            }
            Ok(())
        })?;
        Ok(lessons)
    }
}
