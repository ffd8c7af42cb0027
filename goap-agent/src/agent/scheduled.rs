//! What a scheduler asks of an agent.

use goap_cbr::Name;
use ordered_float::OrderedFloat;

use crate::{
    Agent,
    aim::{Pursuit, Standing},
};

/// Whether an emergency is among the aims that an agent has yet to meet, and their top priority.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Urgency {
    pub is_emergency: bool,
    pub priority: OrderedFloat<f64>,
}

impl Agent {
    pub(crate) fn urgency(&self) -> Urgency {
        let is_wanted = |pursuit: &&Pursuit| {
            pursuit.standing == Standing::Open
                && pursuit.priority > 0.0
                && !pursuit.aim.goal.is_met(self.state())
        };
        let urgency = |pursuit: &Pursuit| Urgency {
            is_emergency: pursuit.aim.spec.emergency,
            priority: pursuit.priority.into(),
        };
        self.mind.pursuits.iter().filter(is_wanted).map(urgency).max().unwrap_or_default()
    }

    /// Ages the senses as a tick would, unless they are the evidence for a report.
    #[inline]
    pub(crate) fn pass_frame(&mut self) {
        let step = || self.mind.episode.as_ref()?.under_way.as_ref();
        if self.mind.quiet_until.is_some() || step().is_none_or(|step| step.report.is_none()) {
            self.mind.belief.age();
        }
    }

    /// What its running action claims.
    pub(crate) fn held(&self) -> &[Name] {
        self.action().map_or(&[], |action| &self.playbook.0.play(action.id()).claims)
    }

    /// What its next step claims, if nothing else could be keeping that from starting.
    pub(crate) fn awaited(&self) -> &[Name] {
        let episode = self.mind.episode.as_ref().filter(|episode| episode.under_way.is_none());
        let next = episode.and_then(|episode| episode.route.next());
        let next = next.filter(|&next| !self.mind.is_unavailable(next));
        next.filter(|_| self.escalated().is_none())
            .map_or(&[], |next| &self.playbook.0.play(next).claims)
    }
}
