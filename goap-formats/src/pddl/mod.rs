//! Reads PDDL: a domain and a problem, compiled into the planner's facts and actions.

mod compiled;
mod encode;
mod ground;
mod lifted;
mod read;
mod replay;
mod syntax;
mod validate;

use std::{path::Path, sync::Arc};

use goap_core::Domain;

pub use self::{
    compiled::{Compiled, SenseError},
    validate::Validation,
};
use self::{
    encode::{Encoding, encode},
    ground::ground,
    lifted::{Lifted, World},
    read::{Reading, read},
    replay::Replay,
    syntax::{Fault, parse},
};
use crate::{LoadError, Problem, source::Source};

/// A domain and a problem, read and checked but not yet grounded. Clones share one copy.
#[derive(Clone, Debug)]
pub struct Task(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    files: [Source; 2],
    lifted: Lifted,
    init: World,
    notes: Vec<String>,
}

impl Task {
    /// Reads a domain file and a problem file.
    ///
    /// # Errors
    /// A file cannot be read, holds a mistake, or uses a part of PDDL that is not supported.
    pub fn load(domain: impl AsRef<Path>, problem: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::read([Source::read(domain.as_ref())?, Source::read(problem.as_ref())?])
    }

    /// Reads the texts of a domain and a problem.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn parse(domain: &str, problem: &str) -> Result<Self, LoadError> {
        let source = |name: &str, text: &str| Source::decode(name.into(), text.as_bytes());
        Self::read([source("<domain>", domain)?, source("<problem>", problem)?])
    }

    fn read(files: [Source; 2]) -> Result<Self, LoadError> {
        let locate = |fault: Fault| fault.locate(files.each_ref());
        let nodes = |file: u8| {
            let source = &files[usize::from(file)];
            match parse(&source.text, file).map_err(locate)? {
                nodes if nodes.is_empty() => Err(source.error("the file holds no PDDL", None)),
                nodes => Ok(nodes),
            }
        };
        let Reading { lifted, init, notes } = read(&nodes(0)?, &nodes(1)?).map_err(locate)?;
        Ok(Self(Arc::new(Contents { files, lifted, init, notes })))
    }

    /// What a user should know about how the files were read, a sentence each.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// The names of the domain's actions, without arguments.
    pub fn action_names(&self) -> impl Iterator<Item = &str> {
        self.0.lifted.schemas.keys().map(String::as_str)
    }

    /// Grounds the task from its `:init`.
    ///
    /// # Errors
    /// The task is too large to ground, or does arithmetic that is not supported.
    pub fn compile(&self) -> Result<Compiled, LoadError> {
        Ok(Compiled::new(self.clone(), self.compile_from(self.0.init.clone(), None)?))
    }

    fn replay(&self, world: World) -> Replay<'_> {
        Replay::new(&self.0.lifted, &self.0.files, world)
    }

    fn compile_from(
        &self,
        world: World,
        previous: Option<&Domain>,
    ) -> Result<(Problem, Encoding), LoadError> {
        let Contents { files, lifted, .. } = &*self.0;
        let ground = ground(lifted, world).map_err(|fault| fault.locate(files.each_ref()))?;
        let (encoding, domain, goal) = encode(lifted, ground, previous);
        let explain = |error| files[1].error(error, None);
        let domain = domain.build().map_err(explain)?;
        let goal = domain.goal(goal).map_err(explain)?;
        Ok((Problem::plain(goal), encoding))
    }
}

impl Problem {
    /// Reads a PDDL domain and problem. To plan from sensed states, use a [`Task`].
    ///
    /// # Errors
    /// As for [`Task::load`] and [`Task::compile`].
    pub fn load_pddl(
        domain: impl AsRef<Path>,
        problem: impl AsRef<Path>,
    ) -> Result<Self, LoadError> {
        Ok(Task::load(domain, problem)?.compile()?.problem().clone())
    }
}
