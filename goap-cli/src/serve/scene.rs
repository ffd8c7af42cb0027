//! The state that a request gives, and the problem that it is a state of.

use goap_agent::Playbook;
use goap_cbr::Context;
use goap_core::{State, Value};
use goap_formats::{Facts, Problem, pddl::Compiled};

use crate::{error::Error, files::Loaded};

pub struct Scene<'a> {
    loaded: &'a Loaded,
    pub state: State,
    /// Kept, since a host that has seen a door open will say so in every request.
    recompiled: Option<Recompiled>,
}

/// A PDDL task, compiled again for readings that the first compilation could not hold.
struct Recompiled {
    readings: Vec<(String, Value<'static>)>,
    compiled: Compiled,
    playbook: Playbook,
}

impl<'a> Scene<'a> {
    pub fn new(loaded: &'a Loaded) -> Self {
        Self { loaded, state: loaded.problem().start.clone(), recompiled: None }
    }

    fn current(&self) -> Option<&Recompiled> {
        self.recompiled.as_ref().filter(|it| it.playbook.domain() == self.state.domain())
    }

    pub fn problem(&self) -> &Problem {
        self.current().map_or(self.loaded.problem(), |it| it.compiled.problem())
    }

    /// Sets the state. With one given, facts are features, as they are for an agent.
    pub fn set(
        &mut self,
        state: Option<Facts>,
        context: Option<Context>,
        playbook: &Playbook,
    ) -> Result<Context, Error> {
        self.state.clone_from(&self.loaded.problem().start);
        let context = context.unwrap_or_default();
        match (state, self.loaded.pddl()) {
            (None, _) => return Ok(context),
            (Some(facts), None) => facts.apply(&mut self.state)?,
            (Some(facts), Some(compiled)) => self.sense(compiled.clone(), &facts)?,
        }
        Ok(self.current().map_or(playbook, |it| &it.playbook).situation(&self.state, &context))
    }

    fn sense(&mut self, mut compiled: Compiled, facts: &Facts) -> Result<(), Error> {
        let readings =
            || facts.iter().map(|(name, value)| (name.into(), value)).collect::<Vec<_>>();
        if let Some(known) = self.recompiled.as_ref().filter(|it| it.readings == readings()) {
            self.state.clone_from(&known.compiled.problem().start);
        } else if compiled.sense(&mut self.state, facts.iter())? {
            let playbook = compiled.problem().playbook().build()?;
            self.recompiled = Some(Recompiled { readings: readings(), compiled, playbook });
        }
        Ok(())
    }
}
