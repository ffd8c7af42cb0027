//! A grounded task, kept true to what is sensed.

use std::{path::Path, sync::Arc};

use goap_agent::{Agent, AgentError, Report};
use goap_cbr::Outcome;
use goap_core::{ModelError, PlanError, State, Value};

use super::{
    Task,
    encode::Encoding,
    lifted::World,
    read::ground_key,
    replay::{Edit, edit},
    syntax::{Parsed, Span, parse},
};
use crate::{Facts, LoadError, Problem, mistake::Mistake, states::load_lines};

/// A grounded task. Grounding takes for granted what it can infer from `:init`, so give sensed
/// atoms to [`sense`](Self::sense) or [`tell`](Self::tell), which compile again when need be.
///
/// Clones are cheap. Keep one for each agent.
#[derive(Clone, Debug)]
pub struct Compiled {
    task: Task,
    parts: Arc<(Problem, Encoding)>,
    /// Where the agent's present step began, once readings have changed its belief since.
    before_step: Option<Arc<World>>,
}

/// Why sensed atoms were not taken in. The compilation and the state are then unchanged.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SenseError {
    /// The task has no such atom or fluent, or the value does not suit it.
    #[error("`{name}`: {message}")]
    Reading {
        /// As it was given.
        name: String,
        /// What is wrong with it.
        message: String,
    },
    /// The task could not be compiled from the new state.
    #[error(transparent)]
    Compile(#[from] LoadError),
    /// A number is out of range.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// The state or the agent belongs to another compilation, or the agent could not be moved.
    #[error(transparent)]
    Agent(#[from] AgentError),
}

impl Compiled {
    pub(super) fn new(task: Task, parts: (Problem, Encoding)) -> Self {
        Self { task, parts: Arc::new(parts), before_step: None }
    }

    /// The task that it was compiled from.
    pub fn task(&self) -> &Task {
        &self.task
    }

    /// The domain, the goal and the state that it was compiled from.
    pub fn problem(&self) -> &Problem {
        &self.parts.0
    }

    /// Changes a state of this problem: each atom, such as `"(at r1 hall)"`, becomes true or false,
    /// and each fluent takes its number or becomes undefined. All else stays as it was.
    ///
    /// Says whether the task had to be compiled again. The state is then of the new
    /// [`problem`](Self::problem), which still knows every action of the old one by name.
    ///
    /// # Errors
    /// See [`SenseError`].
    pub fn sense<'n, 'v>(
        &mut self,
        state: &mut State,
        readings: impl IntoIterator<Item = (&'n str, impl Into<Value<'v>>)>,
    ) -> Result<bool, SenseError> {
        let (edits, world) = (self.read(readings)?, self.world(state)?);
        let new = self.settle(world, edits)?;
        let is_new = new.domain() != state.domain();
        *state = new;
        Ok(is_new)
    }

    /// As [`sense`](Self::sense), for an agent's belief. Give the [`report`](Agent::report) of a
    /// step here too, with whatever was sensed after that step.
    ///
    /// If the task is compiled again, the agent adopts a [rebuilt](goap_agent::Playbook::rebuild)
    /// playbook. Aims for the task's goal carry over; one that names a compiled fact may not.
    ///
    /// # Errors
    /// See [`SenseError`].
    pub fn tell<'n, 'v>(
        &mut self,
        agent: &mut Agent,
        report: Option<Report>,
        readings: impl IntoIterator<Item = (&'n str, impl Into<Value<'v>>)>,
    ) -> Result<bool, SenseError> {
        let readings = self.read(readings)?;
        let before = self.before_step.clone().filter(|_| agent.action().is_some());
        if readings.is_empty() && before.is_none() {
            report.map_or(Ok(()), |report| agent.report(report))?;
            self.before_step = None;
            return Ok(false);
        }
        let world = self.world(agent.state())?;
        let before = agent.action().map(|_| before.unwrap_or_else(|| Arc::new(world.clone())));
        let reported = report.as_ref().map(Report::outcome);
        let mut edits = Vec::new();
        // The readings tell of the world after the step, so its effects come first.
        if let (Some(action), Some(before), Some(Outcome::Success)) =
            (agent.action(), &before, reported)
        {
            let step = |nodes: Vec<_>| self.task.replay(World::clone(before)).step(&nodes[0]);
            edits = named(action.name(), parse(action.name(), 0).and_then(step))?.edits;
        }
        edits.extend(readings);

        let mut next = self.clone();
        let state = next.settle(world, edits)?;
        let is_new = state.domain() != agent.state().domain();
        let [old, new] = [self.problem(), next.problem()].map(|it| it.goal.condition());
        let mut moved = is_new.then(|| agent.recompiled(state.domain(), old, new)).transpose()?;
        report.map_or(Ok(()), |report| moved.as_mut().unwrap_or(agent).report(report))?;
        if let Some(moved) = moved {
            *agent = moved;
        }
        agent.sense_all(&state)?;
        *self = Self { before_step: before.filter(|_| reported.is_none()), ..next };
        Ok(is_new)
    }

    /// Reads one object of atoms and fluents from each line of a JSON Lines file, as changes to
    /// the start. Each state comes with the compilation that it belongs to.
    ///
    /// # Errors
    /// The file cannot be read or is empty, or [`sense`](Self::sense) refuses a line.
    pub fn load_states(&self, path: impl AsRef<Path>) -> Result<Vec<(Self, State)>, LoadError> {
        let mut latest = self.clone();
        load_lines(path.as_ref(), |facts| {
            self.changed_start(&facts, &mut latest).map_err(|error| match &error {
                SenseError::Reading { name, .. } => {
                    Mistake { path: vec![name.as_str().into()], ..Mistake::new(&error).in_key() }
                }
                _ => Mistake::new(&error),
            })
        })
    }

    /// Tries the latest other compilation before making one, so that like states share it.
    fn changed_start(&self, facts: &Facts, latest: &mut Self) -> Result<(Self, State), SenseError> {
        let (problem, encoding) = &*self.parts;
        let mut world = self.world(&problem.start)?;
        self.read(facts.iter())?.into_iter().for_each(|change| edit(&mut world, change));
        Ok(match encoding.state(&world, &problem.domain)? {
            Some(state) => (self.clone(), state),
            None => latest.settle(world, Vec::new()).map(|state| (latest.clone(), state))?,
        })
    }

    fn world(&self, state: &State) -> Result<World, SenseError> {
        if *state.domain() != self.problem().domain {
            return Err(AgentError::from(PlanError::OtherDomain).into());
        }
        Ok(self.parts.1.world(state)?)
    }

    /// The edited world as a state, of a new compilation if this one cannot hold it.
    fn settle(&mut self, mut world: World, edits: Vec<Edit>) -> Result<State, SenseError> {
        for change in edits {
            edit(&mut world, change);
        }
        let (problem, encoding) = &*self.parts;
        if let Some(state) = encoding.state(&world, &problem.domain)? {
            return Ok(state);
        }
        self.parts = Arc::new(self.task.compile_from(world, Some(&problem.domain))?);
        Ok(self.problem().start.clone())
    }

    fn read<'n, 'v>(
        &self,
        readings: impl IntoIterator<Item = (&'n str, impl Into<Value<'v>>)>,
    ) -> Result<Vec<Edit>, SenseError> {
        let names = &self.task.0.lifted.names;
        let read = |name, value| {
            let fault = |message| Err(Span::default().fault(message));
            let key = match parse(name, 0)?.as_slice() {
                [node] => ground_key(names, node, None)?,
                _ => return fault("expected one atom or fluent, such as `(at robot hall)`"),
            };
            match (names.symbol(key[0]).is_function, value) {
                (false, Value::Flag(flag)) => Ok((key, flag.then_some(0.0))),
                (true, Value::Number(number)) if number.is_finite() => Ok((key, Some(number))),
                (true, Value::Unknown) => Ok((key, None)),
                (false, _) => fault("an atom is true or false"),
                (true, _) => fault("a fluent is a number, or null for no value"),
            }
        };
        readings.into_iter().map(|(name, value)| named(name, read(name, value.into()))).collect()
    }
}

fn named<T>(name: &str, result: Parsed<T>) -> Result<T, SenseError> {
    result.map_err(|fault| SenseError::Reading { name: name.into(), message: fault.message })
}
