//! The end of an episode: its account, and what is learned from it.

use goap_cbr::Name;
use goap_core::ActionId;

use super::Turn;
use crate::{
    Decision, Ending, Figures, Learning, Lesson, PlanMemory, Reason, Recollection, Summary,
    aim::{CompiledAim, Standing},
    episode::Episode,
};

impl Turn<'_> {
    /// Sets a plan or a repair aside, until the episode's scores are known.
    pub(super) fn harvest(
        &self,
        episode: &mut Episode,
        aim: &CompiledAim,
        failed: Option<ActionId>,
        steps: &[Name],
    ) {
        let settings = &self.book.settings;
        if settings.plan_memory != PlanMemory::Off && settings.learning != Learning::Off {
            episode.harvest.push(Recollection {
                goal: aim.key.clone(),
                failed: failed.map(|action| self.book.play(action).name.clone()),
                situation: self.desk.situation.clone(),
                steps: steps.to_vec(),
                pei: 0.0,
            });
        }
    }

    pub(super) fn finish(&mut self, episode: Episode, ending: Ending, reason: Reason) -> Summary {
        let is_told = self
            .events
            .last()
            .is_some_and(|event| event.decision == Decision::Concede && event.goal == episode.aim);
        let decision = match ending {
            Ending::Done => Decision::Done,
            Ending::Conceded => Decision::Concede,
            Ending::Abandoned => Decision::Abandon,
        };
        if !is_told {
            self.tell(&episode, (decision, reason), None, Figures::default());
        }
        if ending == Ending::Conceded {
            let is_hopeless = reason == Reason::NoPlan
                && episode.troubles.is_empty()
                && episode.refused.is_empty();
            let standing = if is_hopeless {
                Standing::Blocked { reason }
            } else {
                Standing::Resting { reason, until: self.after_cooldown(), stirred: false }
            };
            if let Some(pursuit) = self.mind.pursuit_mut(&episode.aim) {
                pursuit.standing = standing;
            }
        }
        self.mind.before = None;

        let mut summary = episode.meter.summary(episode.aim, ending, reason);
        if let Some(ti) =
            self.book.judge.as_ref().map(|judge| judge.0(&summary)).filter(|ti| !ti.is_nan())
        {
            summary.ti = ti.clamp(1.0, 5.0);
        }
        episode.unrecorded.iter().for_each(|case| self.remember(case.into()));
        if self.book.settings.plan_memory == PlanMemory::Unfiltered
            || Recollection::is_worth_keeping(summary.pei, summary.ti)
        {
            for plan in episode.harvest {
                self.memory.learn(Lesson::Plan(Recollection { pei: summary.pei, ..plan }));
            }
        }
        summary
    }
}
