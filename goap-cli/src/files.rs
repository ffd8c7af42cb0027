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

    pub fn load(&self) -> Result<Loaded, Error> {
        Ok(match self.pddl()? {
            Some(task) => Loaded::Pddl(task.compile()?),
            None => Loaded::Native(Problem::load(&self.file)?.into()),
        })
    }
}

pub enum Loaded {
    Native(Box<Problem>),
    Pddl(pddl::Compiled),
}

impl Loaded {
    pub fn problem(&self) -> &Problem {
        match self {
            Self::Native(problem) => problem,
            Self::Pddl(compiled) => compiled.problem(),
        }
    }

    pub fn pddl(&self) -> Option<&pddl::Compiled> {
        match self {
            Self::Native(_) => None,
            Self::Pddl(compiled) => Some(compiled),
        }
    }

    /// How the files were read, where that could surprise.
    pub fn notes(&self) -> &[String] {
        self.pddl().map_or(&[], |compiled| compiled.task().notes())
    }
}
