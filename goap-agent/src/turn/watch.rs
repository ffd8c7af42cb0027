//! Whether the running action should go on.

use goap_core::ActionId;

use super::{Halt, Signal, Turn, search::Origin};
use crate::{
    Ending, Figures, Reason, Strategy,
    aim::CompiledAim,
    belief::copy_fact,
    episode::{Doubt, Episode},
};

impl Turn<'_> {
    pub(super) fn watch(
        &mut self,
        episode: &mut Episode,
        aim: &CompiledAim,
        action: ActionId,
    ) -> Result<Signal, Halt> {
        if self.book.play(action).uninterruptible {
            return Ok(Signal::Wait);
        }
        if let Some((_, reason)) = episode.ending {
            return Ok(self.stop(episode, reason));
        }
        if self.rival(episode, true)?.is_some_and(|first_step| first_step != action) {
            episode.ending = Some((Ending::Abandoned, Reason::Preempted));
            return Ok(self.stop(episode, Reason::Preempted));
        }
        if episode.unchecked && self.book.settings.strategy != Strategy::Decomposition {
            let is_useful = self.is_still_useful(episode, aim, action)?;
            episode.unchecked = false;
            if !is_useful {
                return Ok(self.stop(episode, Reason::NoLongerUseful));
            }
        }
        Ok(Signal::Wait)
    }

    /// Checks the rest of the plan, and mends it from where the running action will leave off.
    fn is_still_useful(
        &mut self,
        episode: &mut Episode,
        aim: &CompiledAim,
        id: ActionId,
    ) -> Result<bool, Halt> {
        const UNSTARTED: Origin = Origin::Desk(0);
        const FINISHED: Origin = Origin::Desk(1);
        let (action, Some(before)) = (self.book.action(id)?, &self.mind.before) else {
            return Ok(true);
        };
        // What the action itself is changing may be anywhere on its way.
        let [unstarted, finished] = &mut self.desk.states;
        unstarted.clone_from(&self.mind.belief.state);
        action.writes().try_for_each(|fact| copy_fact(fact, before, unstarted).map(drop))?;
        if before.differences(unstarted).any(|fact| aim.goal.depends_on(fact)) {
            episode.doubt(Doubt::Changed(Reason::WorldChanged));
        } else if episode.doubt == Doubt::None {
            return Ok(true);
        }
        let is_forbidden =
            self.mind.terms.as_ref().is_some_and(|terms| terms.forbidden.contains(&id));
        if is_forbidden || !action.can_run(unstarted) || aim.goal.is_met(unstarted) {
            return Ok(false);
        }
        if action.apply(unstarted, finished).is_err() {
            return Ok(false);
        }
        self.lay_out_rules(episode)?;
        if self.priced(&aim.goal, FINISHED, episode.route.actions())?.is_some() {
            return Ok(true);
        }
        self.lay_out(episode)?;
        let onward = match self.plan(episode, aim, FINISHED)? {
            Ok(onward) => onward,
            // Only a proof stops it: the next plan might well start it again.
            Err(obstacle) => return Ok(obstacle.reason != Reason::NoPlan),
        };
        let instead = self.plan(episode, aim, UNSTARTED)?;
        if instead.is_ok_and(|instead| {
            instead.next() != Some(id) && instead.expected() < onward.expected()
        }) {
            return Ok(false);
        }
        episode.meter.fault(episode.route.declared());
        if self.revision_bar(episode).is_none() && self.objection(episode, aim, &onward).is_none() {
            self.revise(episode, onward, Reason::WorldChanged, None, Figures::default());
        }
        Ok(true)
    }
}
