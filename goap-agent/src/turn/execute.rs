//! The action under way: its time limits, and how it ended.

use goap_cbr::{Outcome, Time};
use goap_core::ActionId;

use super::{Halt, Signal, Turn};
use crate::{
    Decision, Ending, Figures, Reason, Report,
    aim::CompiledAim,
    belief::{Effects, Sensed, copy_fact, judge_effects},
    episode::{Doubt, Episode, Phase},
};

impl Turn<'_> {
    /// `None` once nothing is under way.
    pub(super) fn execute(
        &mut self,
        episode: &mut Episode,
        aim: &CompiledAim,
    ) -> Result<Option<Signal>, Halt> {
        let Some(step) = &mut episode.under_way else { return Ok(None) };
        // The clock may have been set back since.
        step.deadline = step.deadline.map(|due| {
            self.deadline(step.leg.action, step.phase).map_or(due, |latest| due.min(latest))
        });
        let (action, overdue) =
            (step.leg.action, step.deadline.is_some_and(|deadline| self.now >= deadline));
        let report = match (step.report, step.phase) {
            (Some(report), _) => report,
            (None, Phase::Running) if overdue => {
                return Ok(Some(self.stop(episode, Reason::TimedOut)));
            }
            (None, Phase::Running) => return self.watch(episode, aim, action).map(Some),
            (None, _) if overdue => Report::new(Outcome::Cancelled),
            (None, _) => return Ok(Some(Signal::Wait)),
        };
        let (mut outcome, mut reason) = (report.outcome, Reason::AsReported);
        if outcome == Outcome::Success {
            let was_settling = step.phase == Phase::Settling;
            let (effects, is_surprise) = self.take_in_effects(aim, action, !was_settling)?;
            match (effects, self.book.play(action).settling_time) {
                (Effects::AsPredicted, _) => {}
                (Effects::OtherAnswer, _) => reason = Reason::UnexpectedAnswer,
                (Effects::Missing, Some(_)) if !(was_settling && overdue) => {
                    if !was_settling {
                        step.phase = Phase::Settling;
                        step.deadline = self.deadline(action, step.phase);
                    }
                    if episode.ending.is_none() && self.rival(episode, true)?.is_some() {
                        episode.ending = Some((Ending::Abandoned, Reason::Preempted));
                    }
                    let Some((_, why)) = episode.ending else { return Ok(Some(Signal::Wait)) };
                    (outcome, reason) = (Outcome::Cancelled, why);
                }
                (Effects::Missing, _) => {
                    (outcome, reason) = (Outcome::Failure, Reason::EffectsMissing);
                }
            }
            if is_surprise {
                episode.doubt(Doubt::Changed(Reason::WorldChanged));
            }
        } else if let Phase::Stopping { timed_out } = step.phase {
            // An action that was told to stop is not to blame for not finishing.
            (outcome, reason) = if timed_out {
                (Outcome::Timeout, Reason::TimedOut)
            } else {
                (Outcome::Cancelled, reason)
            };
        }
        if let Some(step) = episode.under_way.take() {
            self.conclude(episode, &step, Report { outcome, ..report }, reason)?;
        }
        Ok(None)
    }

    /// When a phase of an action that began now would have to be over.
    pub(super) fn deadline(&self, action: ActionId, phase: Phase) -> Option<Time> {
        let allowed = match phase {
            Phase::Running => self.book.play(action).timeout,
            Phase::Stopping { .. } => Some(self.book.settings.stop_timeout),
            Phase::Settling => self.book.play(action).settling_time,
        };
        allowed.map(|span| self.after(span))
    }

    pub(super) fn stop(&mut self, episode: &mut Episode, reason: Reason) -> Signal {
        let Some(step) = &mut episode.under_way else { return Signal::Wait };
        step.phase = Phase::Stopping { timed_out: reason == Reason::TimedOut };
        let action = step.leg.action;
        step.deadline = self.deadline(action, step.phase);
        self.tell(episode, (Decision::Stop, reason), Some(action), Figures::default());
        Signal::Stop(action)
    }

    /// Believes the effects that no sensor speaks for, and judges the result. Also says whether
    /// anything that bears on the goal is other than predicted.
    fn take_in_effects(
        &mut self,
        aim: &CompiledAim,
        id: ActionId,
        just_reported: bool,
    ) -> Result<(Effects, bool), Halt> {
        let action = self.book.action(id)?;
        let Some(before) = self.mind.before.take() else { return Ok((Effects::AsPredicted, true)) };
        let [_, expected] = &mut self.desk.states;
        let applied = action.apply(&before, expected);
        // With a settling time, a sensor that is merely late must not be taken for a missing one.
        let trusted = if self.book.play(id).settling_time.is_some() {
            Sensed::Earlier
        } else {
            Sensed::SinceLastTick
        };
        for fact in action.writes().filter(|_| just_reported && applied.is_ok()) {
            let is_news = before.get(fact)? != expected.get(fact)?;
            // An answer that was sensed along the way stands, whatever the plan hoped for.
            let is_answered = action.senses().any(|sensed| sensed == fact)
                && before.get(fact)? != self.mind.belief.state.get(fact)?;
            if self.mind.belief.sensed(fact) < trusted
                && is_news
                && !is_answered
                && copy_fact(fact, expected, &mut self.mind.belief.state)?
            {
                self.mind.notice(fact);
            }
        }
        let effects =
            judge_effects(action, &aim.goal, [&before, expected, &self.mind.belief.state]);
        let is_surprise =
            expected.differences(&self.mind.belief.state).any(|fact| aim.goal.depends_on(fact));
        self.mind.before = Some(before);
        Ok((effects, is_surprise))
    }
}
