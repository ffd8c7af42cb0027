use goap_core::{PlanError, State};

use crate::{
    Agent, AgentError, Aim, Ending, Reason,
    aim::{Pursuit, Standing, check_priority},
    mind::{Attention, edit},
};

/// What the agent is to pursue.
impl Agent {
    /// Calls off the episode, if there is one. Its aim is left alone until
    /// [`restart`](Self::restart) or [`pursue`](Self::pursue).
    pub fn cancel(&mut self) {
        let Some(episode) = &mut self.mind.episode else { return };
        episode.ending = Some((Ending::Abandoned, Reason::Cancelled));
        let aim = episode.aim.clone();
        if let Some(pursuit) = self.mind.pursuit_mut(&aim) {
            pursuit.standing = Standing::Dropped;
        }
        self.mind.attention = Attention::Now;
    }

    /// Ends the search that the agent is [thinking](crate::Order::Thinking) about as if it had
    /// reached a limit, for a host that keeps the time. Other goals are still pursued.
    pub fn give_up_search(&mut self, why: &str) {
        self.mind.suspended.iter_mut().for_each(|search| search.give_up(why));
    }

    /// Starts afresh in this state, with every aim open. An unfinished episode is dropped, and the
    /// host stops its action, which counts against nothing.
    ///
    /// # Errors
    /// The state is of another domain.
    pub fn restart(&mut self, state: &State) -> Result<(), AgentError> {
        if state.domain() != self.playbook.domain() {
            return Err(PlanError::OtherDomain.into());
        }
        let mind = &mut self.mind;
        mind.belief.state.clone_from(state);
        mind.belief.age();
        mind.pursuits.iter_mut().for_each(|pursuit| pursuit.standing = Standing::Open);
        mind.suspended = Box::default();
        (mind.episode, mind.before, mind.attention) = (None, None, Attention::Now);
        Ok(())
    }

    /// Gives this agent an aim, in place of any with the same name.
    ///
    /// # Errors
    /// The aim does not fit the domain.
    pub fn pursue(&mut self, aim: Aim) -> Result<(), AgentError> {
        let known = self
            .playbook
            .0
            .aims
            .iter()
            .chain(self.mind.pursuits.iter().map(|pursuit| &pursuit.aim));
        let known = known.into_iter().find(|known| known.spec == aim).cloned();
        let pursuit = Pursuit::new(known.map_or_else(|| aim.compile(self.playbook.domain()), Ok)?);
        let (mind, spec) = (&mut self.mind, &pursuit.aim.spec);
        match mind.pursuits.iter_mut().find(|old| old.aim.spec.name == spec.name) {
            Some(old) => {
                let episode = mind.episode.as_mut().filter(|episode| episode.aim == spec.name);
                if let Some(episode) = episode.filter(|_| old.aim.spec.condition != spec.condition)
                {
                    episode.ending = Some((Ending::Abandoned, Reason::Cancelled));
                }
                *old = pursuit;
            }
            None => edit(&mut mind.pursuits, |all| all.push(pursuit)),
        }
        mind.attention = Attention::Now;
        Ok(())
    }

    /// Changes an aim's priority, or utility. At 0 or below it is not pursued.
    ///
    /// # Errors
    /// The agent has no such aim, or the priority is not finite.
    pub fn set_priority(&mut self, aim: &str, priority: impl Into<f64>) -> Result<(), AgentError> {
        let priority = priority.into();
        check_priority(priority)?;
        let pursuit = self.mind.pursuits.iter_mut().find(|pursuit| pursuit.aim.spec.name == aim);
        let pursuit = pursuit.ok_or_else(|| AgentError::UnknownAim(aim.into()))?;
        if std::mem::replace(&mut pursuit.priority, priority) != priority {
            self.mind.attention = Attention::Now;
        }
        Ok(())
    }
}
