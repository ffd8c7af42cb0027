//! The action under way: its time limits, the world around it, and its outcome.

use goap_cbr::{Attempt, CaseRef, Outcome};
use goap_core::{ActionId, Verdict};

use super::{Halt, Signal, Turn, search::Origin};
use crate::{
    Decision, Ending, Figures, Learning, Lesson, OnFailure, Reason, Report, Strategy,
    aim::CompiledAim,
    belief::{Effects, Sensed, copy_fact, describe_arguments, judge_effects},
    episode::{Doubt, Episode, Phase, Trouble, UnderWay},
};

/// Under [`OnFailure::Replan`], a price that any other way beats.
const SHUNNED: f64 = 1e6;

impl Turn<'_> {
    /// `None` once nothing is under way.
    pub(super) fn execute(
        &mut self,
        episode: &mut Episode,
        aim: &CompiledAim,
    ) -> Result<Option<Signal>, Halt> {
        let Some(step) = &mut episode.under_way else { return Ok(None) };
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
            let settling_time = self.book.play(action).settling_time;
            match self.take_in_effects(aim, action, step.phase != Phase::Settling)? {
                Effects::AsPredicted => {}
                Effects::OtherAnswer => reason = Reason::UnexpectedAnswer,
                Effects::Missing => match settling_time {
                    Some(time) if step.phase != Phase::Settling => {
                        (step.phase, step.deadline) = (Phase::Settling, Some(self.after(time)));
                        return Ok(Some(Signal::Wait));
                    }
                    Some(_) if !overdue => return Ok(Some(Signal::Wait)),
                    _ => (outcome, reason) = (Outcome::Failure, Reason::EffectsMissing),
                },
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

    fn stop(&mut self, episode: &mut Episode, reason: Reason) -> Signal {
        let Some(step) = &mut episode.under_way else { return Signal::Wait };
        step.phase = Phase::Stopping { timed_out: reason == Reason::TimedOut };
        step.deadline = Some(self.after(self.book.settings.stop_timeout));
        let action = step.leg.action;
        self.tell(episode, (Decision::Stop, reason), Some(action), Figures::default());
        Signal::Stop(action)
    }

    /// Decides whether the running action should go on.
    fn watch(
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
        action.apply(unstarted, finished)?;
        self.lay_out_rules(episode)?;
        if matches!(self.verdict(&aim.goal, FINISHED, episode.route.actions())?, Verdict::Valid(_))
        {
            return Ok(true);
        }
        self.lay_out(episode)?;
        let Ok(onward) = self.plan(episode, aim, FINISHED)? else { return Ok(false) };
        let instead = self.plan(episode, aim, UNSTARTED)?;
        if instead.is_ok_and(|instead| {
            instead.next() != Some(id) && instead.expected() < onward.expected()
        }) {
            return Ok(false);
        }
        episode.meter.fault(episode.route.declared());
        if episode.meter.revisions < self.book.settings.max_revisions {
            self.revise(episode, onward, Reason::WorldChanged, None, Figures::default());
        }
        Ok(true)
    }

    /// Believes the effects that no sensor speaks for, and judges the result.
    fn take_in_effects(
        &mut self,
        aim: &CompiledAim,
        id: ActionId,
        just_reported: bool,
    ) -> Result<Effects, Halt> {
        let action = self.book.action(id)?;
        let Some(before) = self.mind.before.take() else { return Ok(Effects::AsPredicted) };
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
        self.surprised =
            expected.differences(&self.mind.belief.state).any(|fact| aim.goal.depends_on(fact));
        self.mind.before = Some(before);
        Ok(effects)
    }

    fn conclude(
        &mut self,
        episode: &mut Episode,
        step: &UnderWay,
        report: Report,
        reason: Reason,
    ) -> Result<(), Halt> {
        let (id, leg) = (step.leg.action, step.leg);
        let (succeeded, cost) = (report.outcome.succeeded(), report.cost.unwrap_or(leg.declared));
        self.record(episode, step, report)?;
        episode.unchecked = false;
        episode.meter.attempt(
            self.book.play(id).name.clone(),
            cost,
            succeeded == Some(true) && reason == Reason::AsReported,
        );
        match succeeded {
            Some(true) if reason == Reason::UnexpectedAnswer => {
                episode.doubt(Doubt::Changed(reason));
            }
            Some(true) if self.surprised => episode.doubt(Doubt::Changed(Reason::WorldChanged)),
            Some(true) => {}
            Some(false) => {
                episode.meter.failures += 1;
                episode.meter.fault(episode.route.declared());
                episode.route.0.push(leg);
                episode.doubt(Doubt::Failed(id));
            }
            None => {
                episode.route.0.push(leg);
                episode.doubt(Doubt::Changed(Reason::WorldChanged));
                episode.stops += 1;
            }
        }
        let figures =
            Figures { outcome: Some(report.outcome), cost: Some(cost), ..Figures::default() };
        self.tell(episode, (Decision::Observe, reason), Some(id), figures);
        Ok(())
    }

    /// Tells the memory, and keeps the episode's list of troubles.
    fn record(
        &mut self,
        episode: &mut Episode,
        step: &UnderWay,
        report: Report,
    ) -> Result<(), Halt> {
        let (id, settings) = (step.leg.action, &self.book.settings);
        let (action, name) = (self.book.action(id)?, &self.book.play(id).name);
        let earlier = episode.trouble(id).copied();
        let mut attempt = Attempt::new(name, report.outcome)
            .with_retry(earlier.map_or(0, |trouble| trouble.failures));
        describe_arguments(action, &mut attempt.features);
        attempt.cost = report.cost;
        attempt.declared_cost =
            report.cost.map(|_| step.leg.declared).filter(|&declared| declared != action.cost());
        let attempts = [attempt];
        let case = CaseRef::new(self.now, &episode.situation, &attempts);
        match settings.learning {
            Learning::Online => self.memory.record(case),
            Learning::BetweenEpisodes => episode.unrecorded.push(case.to_case()),
            Learning::Off => {}
        }
        let Some(worked) = report.outcome.succeeded() else { return Ok(()) };
        episode.troubles.retain(|trouble| trouble.action != id);
        let learned = earlier.map(|earlier| {
            let odds = earlier
                .odds
                .unwrap_or_else(|| self.memory.lessons().retry_odds(name, earlier.class));
            (earlier.class, odds.after(earlier.class, earlier.failures, earlier.usual_rate, worked))
        });
        if let Some((class, odds)) = learned.filter(|_| settings.learning == Learning::Online) {
            self.memory.learn(Lesson::Retry { action: name.clone(), class, odds });
        }
        if worked {
            return Ok(());
        }
        let failures = earlier.map_or(1, |trouble| trouble.failures.saturating_add(1));
        let usual_rate = earlier.map_or(step.success_rate, |trouble| trouble.usual_rate);
        let same_class = learned.filter(|(class, _)| *class == report.class).map(|(_, odds)| odds);
        let odds =
            same_class.unwrap_or_else(|| self.memory.lessons().retry_odds(name, report.class));
        episode.troubles.push(Trouble {
            action: id,
            failures,
            class: report.class,
            usual_rate,
            attempts: match settings.on_failure {
                OnFailure::Weigh => odds.attempts_per_success(failures, usual_rate),
                OnFailure::Retry => step.leg.multiplier,
                OnFailure::Replan => SHUNNED * f64::from(failures.min(1000)),
            },
            chance: odds.chance(failures, usual_rate),
            odds: (settings.learning != Learning::Online).then_some(odds),
        });
        Ok(())
    }
}
