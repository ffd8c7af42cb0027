//! What a scheduler asks of an agent.

use std::hint::black_box;

use goap_cbr::Name;

use crate::{
    Agent,
    aim::{Pursuit, Standing},
    mind::{Attention, Mind},
};

/// That of the most pressing aim that an agent has yet to meet: the bits of its priority, which
/// order as a positive number does, and in place of the sign whether it is an emergency.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Urgency(pub u64);

impl Urgency {
    fn of(pursuit: &Pursuit) -> Self {
        Self(u64::from(pursuit.aim.spec.emergency) << 63 | pursuit.priority.to_bits())
    }

    pub fn is_emergency(self) -> bool {
        self.0 >> 63 == 1
    }
}

impl Agent {
    pub(crate) fn urgency(&self) -> Urgency {
        let is_wanted = |pursuit: &&Pursuit| {
            pursuit.standing == Standing::Open
                && pursuit.priority > 0.0
                && !pursuit.aim.goal.is_met(self.state())
        };
        self.mind.pursuits.iter().filter(is_wanted).map(Urgency::of).max().unwrap_or_default()
    }

    /// Ages the senses as a tick would, unless they are the evidence for a report.
    #[inline]
    pub(crate) fn pass_frame(&mut self) {
        let step = || self.mind.episode.as_ref()?.under_way.as_ref();
        // Both tests spare a look at the episode, which is seldom in the cache.
        let is_quiet = matches!(self.mind.attention, Attention::Later { .. });
        if self.mind.belief.may_be_fresh()
            && (is_quiet || step().is_none_or(|step| step.report.is_none()))
        {
            self.mind.belief.age();
        }
    }

    /// In a crowd, an agent has left the cache by its next turn. Asking for all its parts at once
    /// lets the waits for memory overlap.
    pub(crate) fn warm_up(&self) {
        let Mind { belief, features, pursuits, episode, before, .. } = &self.mind;
        black_box((
            pursuits.first().map(|pursuit| pursuit.priority),
            features.iter().next().map(|(name, _)| name.fingerprint()),
            episode.as_ref().map(|episode| {
                (
                    episode.route.declared(),
                    (episode.aim.fingerprint(), episode.troubles.len(), episode.refused.len()),
                    (episode.harvest.len(), episode.doubt, episode.ending, episode.first_cost),
                    episode.under_way.as_ref().map(|step| step.success_rate),
                )
            }),
            before.as_deref().map(|before| *before == belief.state),
        ));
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
