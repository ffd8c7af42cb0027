//! What follows from an attempt that is over.

use goap_cbr::{Attempt, CaseRef};

use super::{Chore, Halt, Turn};
use crate::{
    Decision, Figures, Learning, Lesson, OnFailure, Reason, Report,
    episode::{Doubt, Episode, Trouble, UnderWay},
};

/// Under [`OnFailure::Replan`], a price that any other way beats.
const SHUNNED: f64 = 1e6;

impl Turn<'_> {
    pub(super) fn conclude(
        &mut self,
        episode: &mut Episode,
        step: &UnderWay,
        report: Report,
        reason: Reason,
    ) -> Result<(), Halt> {
        let (id, leg) = (step.leg.action, step.leg);
        let (succeeded, cost) = (report.outcome.succeeded(), report.cost.unwrap_or(leg.declared));
        self.record(episode, step, report)?;
        (episode.unchecked, episode.vetted) = (false, false);
        episode.meter.attempt(
            self.book.play(id).name.clone(),
            cost,
            succeeded == Some(true) && reason == Reason::AsReported,
        );
        match succeeded {
            Some(true) if reason == Reason::UnexpectedAnswer => {
                episode.doubt(Doubt::Changed(reason));
            }
            Some(true) => {}
            Some(false) => {
                episode.meter.failures += 1;
                episode.meter.fault(episode.route.declared());
                episode.route.put_first(leg);
                episode.doubt(Doubt::Failed(id));
            }
            None => {
                episode.route.put_first(leg);
                episode.doubt(Doubt::Changed(Reason::WorldChanged));
                episode.stops += 1;
            }
        }
        let figures =
            Figures { outcome: Some(report.outcome), cost: Some(cost), ..Figures::default() };
        self.tell(episode, (Decision::Observe, reason), Some(id), figures);
        Ok(())
    }

    pub(super) fn remember(&mut self, case: CaseRef<'_>) {
        self.charge(Chore::Record);
        self.memory.record(case);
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
        attempt.features = std::mem::take(&mut self.desk.arguments);
        self.book.recall_arguments(action, &mut attempt.features);
        attempt.cost = report.cost;
        attempt.declared_cost =
            report.cost.map(|_| step.leg.declared).filter(|&declared| declared != action.cost());
        let (attempts, mut situation) = ([attempt], std::mem::take(&mut self.desk.situation));
        let before = self.mind.before.as_deref().unwrap_or(&self.mind.belief.state);
        self.book.describe(before, episode.situation.iter(), &mut situation);
        let case = CaseRef::new(self.now, &situation, &attempts);
        match settings.learning {
            Learning::Online => self.remember(case),
            Learning::BetweenEpisodes => episode.unrecorded.push(case.to_case()),
            Learning::Off => {}
        }
        let [attempt] = attempts;
        (self.desk.situation, self.desk.arguments) = (situation, attempt.features);
        self.described = false;
        let Some(worked) = report.outcome.succeeded() else { return Ok(()) };
        episode.troubles.retain(|trouble| trouble.action != id);
        let learned = earlier.map(|earlier| {
            let odds = earlier
                .odds
                .unwrap_or_else(|| self.memory.lessons().retry_odds(name, earlier.class));
            (earlier.class, odds.after(earlier.failures, earlier.usual_rate, worked))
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
