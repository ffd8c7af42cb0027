use goap_core::{ActionRef, State};

use crate::{
    Agent, AgentError, PartialOrder, Playbook, Reason,
    aim::Standing,
    episode::{Approval, Phase},
};

/// What the agent knows and is doing.
impl Agent {
    /// Its playbook.
    pub fn playbook(&self) -> &Playbook {
        &self.playbook
    }

    /// What it takes the world to be.
    pub fn state(&self) -> &State {
        &self.mind.belief.state
    }

    /// The name of the aim that it is pursuing.
    pub fn aim(&self) -> Option<&str> {
        self.mind.episode.as_ref().map(|episode| episode.aim.as_str())
    }

    /// Why an aim is not being pursued, if it was given up, has no plan or was called off.
    pub fn obstacle(&self, aim: &str) -> Option<Reason> {
        match self.mind.pursuit(&aim.into())?.standing {
            Standing::Open => None,
            Standing::Blocked { reason }
            | Standing::Deferred { reason, .. }
            | Standing::Resting { reason, .. } => Some(reason),
            Standing::Dropped => Some(Reason::Cancelled),
        }
    }

    /// Whether every aim with a priority above 0 is met.
    pub fn is_satisfied(&self) -> bool {
        self.mind
            .pursuits
            .iter()
            .all(|pursuit| pursuit.priority <= 0.0 || pursuit.aim.goal.is_met(self.state()))
    }

    /// The action that has been started, and not yet reported on.
    pub fn action(&self) -> Option<ActionRef<'_>> {
        let step =
            self.mind.episode.as_ref()?.under_way.as_ref().filter(|step| step.report.is_none())?;
        self.playbook.domain().get(step.leg.action)
    }

    /// Whether that action has been told to stop.
    pub fn is_stopping(&self) -> bool {
        let step = self.mind.episode.as_ref().and_then(|episode| episode.under_way.as_ref());
        step.is_some_and(|step| matches!(step.phase, Phase::Stopping { .. }))
    }

    /// The step that waits for approval.
    pub fn escalated(&self) -> Option<ActionRef<'_>> {
        match self.mind.episode.as_ref()?.approval? {
            Approval::Asked(action) => self.playbook.domain().get(action),
            Approval::Given(_) => None,
        }
    }

    /// The steps that are not yet started, in order.
    pub fn plan(&self) -> impl Iterator<Item = ActionRef<'_>> {
        let actions = self.mind.episode.iter().flat_map(|episode| episode.route.actions());
        actions.filter_map(|action| self.playbook.domain().get(action))
    }

    /// The PEI that it steers by: min(1, baseline ÷ (spent + cost to go)) × the quality factor,
    /// since the plan was last reconsidered. Between episodes it is 1.
    pub fn pei(&self) -> f64 {
        self.mind.episode.as_ref().map_or(1.0, |episode| episode.pei())
    }

    /// The action under way and the rest of the plan, ordered only where they must be.
    ///
    /// # Errors
    /// A step would take a number out of its range.
    pub fn partial_order(&self) -> Result<PartialOrder, AgentError> {
        let start =
            self.mind.before.as_deref().filter(|_| self.action().is_some()).unwrap_or(self.state());
        Ok(PartialOrder::new(
            start,
            self.action().into_iter().chain(self.plan()).map(ActionRef::id),
        )?)
    }
}
