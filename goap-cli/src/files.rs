//! The files that describe a problem.

use std::path::PathBuf;

use goap_formats::{Problem, pddl};

use crate::error::Error;

#[derive(clap::Args)]
pub struct Files {
    /// The problem, in TOML or JSON; or a PDDL domain
    pub file: PathBuf,
    /// The PDDL problem for that domain
    problem: Option<PathBuf>,
}

impl Files {
    pub fn are_pddl(&self) -> bool {
        self.problem.is_some()
    }

    /// The task, if the files are PDDL.
    pub fn pddl(&self) -> Result<Option<pddl::Task>, Error> {
        let is_pddl = self.file.extension().is_some_and(|end| end.eq_ignore_ascii_case("pddl"));
        match &self.problem {
            Some(problem) => Ok(Some(pddl::Task::load(&self.file, problem)?)),
            None if is_pddl => {
                Err(Error::Usage("PDDL takes two files: the domain, then the problem".into()))
            }
            None => Ok(None),
        }
    }

    pub fn load(&self) -> Result<Problem, Error> {
        Ok(self.pddl()?.map_or_else(|| Problem::load(&self.file), |task| task.compile())?)
    }
}
