//! Between steps: is the plan still the one to follow, and may its next step start?

use goap_core::{ActionId, ActionRef};
use goap_enrich::{Estimate, Query};

use super::{Chore, Halt, Signal, Turn, search::Origin};
use crate::{
    Decision, Ending, Figures, Reason, Strategy,
    aim::CompiledAim,
    episode::{Approval, Doubt, Episode, Phase, UnderWay},
    route::Route,
};

/// A step whose multiplier has grown by this factor since it was planned is planned again.
const REPRICED: f64 = 1.25;

impl Turn<'_> {
    /// `None` if the episode is to end.
    pub(super) fn next_step(
        &mut self,
        episode: &mut Episode,
        aim: &CompiledAim,
    ) -> Result<Option<Signal>, Halt> {
        episode.ending = self.reason_to_end(episode, aim)?;
        if episode.ending.is_some() {
            return Ok(None);
        }
        let next = episode.route.next().map(|action| self.estimate(action)).transpose()?;
        if episode.unverified {
            self.lay_out_rules(episode)?;
            episode.unchecked |=
                self.priced(&aim.goal, Origin::Now, episode.route.actions())?.is_none();
            episode.unverified = false;
        }
        if episode.unchecked || !episode.vetted {
            self.raise_doubts(episode, next.as_ref());
        }
        match episode.doubt {
            Doubt::None => {}
            Doubt::Changed(reason) => self.reconsider(episode, aim, reason)?,
            Doubt::Failed(action) => self.after_failure(episode, aim, action)?,
        }
        (episode.doubt, episode.unchecked, episode.vetted) = (Doubt::None, false, true);
        if episode.ending.is_some() {
            return Ok(None);
        }
        if !self.make_available(episode, aim)? {
            return Ok(Some(Signal::Wait));
        }
        if let Some((reason, worth)) = Self::overspends(episode, aim, &episode.route) {
            self.concede(
                episode,
                reason,
                None,
                Figures { worth: Some(worth), ..Figures::default() },
            );
            return Ok(None);
        }
        episode.meter.progress(episode.route.declared());
        let Some(action) = episode.route.next() else {
            self.concede(episode, Reason::NoPlan, None, Figures::default());
            return Ok(None);
        };
        let estimate = match next.filter(|(estimated, _)| *estimated == action) {
            Some((_, estimate)) => estimate,
            None => self.estimate(action)?.1,
        };
        Ok(Some(self.start(episode, self.book.action(action)?, &estimate)))
    }

    fn reason_to_end(
        &mut self,
        episode: &Episode,
        aim: &CompiledAim,
    ) -> Result<Option<(Ending, Reason)>, Halt> {
        let is_unwanted = self.mind.pursuit(&episode.aim).is_some_and(|own| own.priority <= 0.0);
        // The step that was to make way for another aim may have finished the job.
        Ok(if episode.ending.is_some_and(|(_, reason)| reason != Reason::Preempted) {
            episode.ending
        } else if aim.goal.is_met(&self.mind.belief.state) {
            Some((Ending::Done, Reason::GoalMet))
        } else if episode.ending.is_some() {
            episode.ending
        } else if is_unwanted {
            Some((Ending::Abandoned, Reason::Cancelled))
        } else if episode.stops > self.book.settings.max_revisions {
            Some((Ending::Conceded, Reason::TooManyRevisions))
        } else {
            self.rival(episode, false)?.map(|_| (Ending::Abandoned, Reason::Preempted))
        })
    }

    fn estimate(&mut self, action: ActionId) -> Result<(ActionId, Estimate), Halt> {
        self.describe();
        self.charge(Chore::Estimate);
        let (action, desk) = (self.book.action(action)?, &mut *self.desk);
        self.book.recall_arguments(action, &mut desk.arguments);
        let query = Query::of(action, &desk.situation, self.now).with_features(&desk.arguments);
        Ok((action.id(), self.memory.learner().estimate(query)))
    }

    fn raise_doubts(&self, episode: &mut Episode, next: Option<&(ActionId, Estimate)>) {
        let settings = &self.book.settings;
        // Circumstances that arise on the way, such as a load, show only when the step is reached.
        let is_repriced =
            next.zip(episode.route.legs().next()).is_none_or(|((_, estimate), leg)| {
                estimate.multiplier > leg.multiplier * REPRICED
                    && episode.trouble(leg.action).is_none()
            });
        if episode.pei() < settings.pei_threshold {
            episode.doubt(Doubt::Changed(Reason::LowEfficiency));
        } else if episode.unchecked || is_repriced || settings.strategy == Strategy::Dispatch {
            episode.doubt(Doubt::Changed(Reason::WorldChanged));
        }
    }

    pub(super) fn is_held_up(&self, route: &Route) -> bool {
        route.next().is_some_and(|next| self.mind.is_unavailable(next) || self.is_taken(next))
    }

    /// Whether other agents have something that the action claims.
    fn is_taken(&self, action: ActionId) -> bool {
        let claims = &self.book.play(action).claims;
        self.sharing.is_some_and(|sharing| claims.iter().any(sharing.is_taken))
    }

    /// Sees to it that the next step can start now, and says whether it can.
    fn make_available(&mut self, episode: &mut Episode, aim: &CompiledAim) -> Result<bool, Halt> {
        if !self.is_held_up(&episode.route) {
            return Ok(true);
        }
        let taken = self.book.domain.actions().map(ActionRef::id).filter(|&id| self.is_taken(id));
        let withheld = self.mind.terms.iter().flat_map(|terms| &terms.unavailable).copied();
        let unavailable: Vec<_> = withheld.chain(taken).collect();
        let steps: Vec<_> = episode.route.actions().collect();
        self.lay_out(episode)?;
        for (index, &step) in steps.iter().enumerate() {
            if unavailable.contains(&step)
                || !self.book.action(step)?.can_run(&self.mind.belief.state)
            {
                continue;
            }
            let moved = std::iter::once(&step).chain(&steps[..index]).chain(&steps[index + 1..]);
            if let Some(route) = self.check(&aim.goal, Origin::Now, moved.copied())? {
                episode.route = route;
                return Ok(true);
            }
        }
        if self.revision_bar(episode).is_none()
            && let Ok(route) =
                self.without(unavailable, |turn| turn.search(&aim.goal, Origin::Now, false))?
            && self.objection(episode, aim, &route).is_none()
        {
            self.revise(
                episode,
                route,
                Reason::Unavailable,
                steps.first().copied(),
                Figures::default(),
            );
            return Ok(true);
        }
        Ok(false)
    }

    fn start(
        &mut self,
        episode: &mut Episode,
        action: ActionRef<'_>,
        estimate: &Estimate,
    ) -> Signal {
        let (id, risk, settings) = (action.id(), action.risk(), &self.book.settings);
        let danger = match risk {
            _ if self.book.play(id).needs_approval => Some(Reason::ApprovalRequired),
            _ if risk > settings.max_risk => Some(Reason::HighRisk),
            _ if risk > 0.0 && estimate.low < settings.min_confidence => {
                Some(Reason::LowConfidence)
            }
            _ => None,
        };
        let mut figures =
            Figures { success_rate: Some(estimate.success_rate), ..Figures::default() };
        match (danger, episode.approval) {
            (_, Some(Approval::Asked(asked))) if asked == id => return Signal::Wait,
            (Some(reason), approval) if approval != Some(Approval::Given(id)) => {
                episode.approval = Some(Approval::Asked(id));
                (figures.risk, figures.confidence) = (Some(risk), Some(estimate.low));
                self.tell(episode, (Decision::Escalate, reason), Some(id), figures);
                return Signal::Escalate(id);
            }
            _ => episode.approval = None,
        }
        let Some(leg) = episode.route.take_next() else { return Signal::Wait };
        let deadline = self.deadline(id, Phase::Running);
        let success_rate = estimate.success_rate;
        episode.under_way =
            Some(UnderWay { leg, phase: Phase::Running, deadline, report: None, success_rate });
        episode.situation = self.mind.features.clone();
        match &mut self.mind.before {
            Some(before) => (**before).clone_from(&self.mind.belief.state),
            None => self.mind.before = Some(Box::new(self.mind.belief.state.clone())),
        }
        figures.cost = Some(leg.declared);
        self.tell(episode, (Decision::Act, Reason::NextStep), Some(id), figures);
        Signal::Start(id)
    }
}
