//! Ways round a failed action, from the least upheaval to the most.
//!
//! The climb stops at a rung that costs about what the plan did before the failure, since no way
//! round can do much better. Otherwise the cheapest wins, and the lower rung among equals.

use goap_core::{ActionId, Condition, Goal, Value, Verdict, fact};

use super::{Halt, Turn, search::Origin};
use crate::{
    Reason,
    aim::CompiledAim,
    belief::copy_fact,
    episode::{Episode, Route},
};

const GOOD_ENOUGH: f64 = 1.02;

type Repair = Option<(Route, Reason)>;

impl Turn<'_> {
    /// The best way found that does without `failed`. Keeping the plan costs `to_beat`.
    pub(super) fn climb(
        &mut self,
        episode: &Episode,
        aim: &CompiledAim,
        failed: ActionId,
        to_beat: f64,
    ) -> Result<Repair, Halt> {
        let before_failure = episode.route.0.iter().map(|leg| match episode.trouble(leg.action) {
            Some(_) => leg.expected / leg.multiplier,
            None => leg.expected,
        });
        let good_enough = before_failure.sum::<f64>() * GOOD_ENOUGH;
        if to_beat <= good_enough {
            return Ok(None);
        }
        let (off, mut best) = (self.desk.off.clone(), None);
        self.desk.off.push(failed);
        let climbed = self.try_rungs(episode, aim, failed, good_enough, &mut best);
        self.desk.off = off;
        match climbed {
            // With no time to search, a repair in hand serves.
            Err(Halt::OutOfTime) if best.is_some() => Ok(best),
            climbed => climbed.map(|()| best),
        }
    }

    fn try_rungs(
        &mut self,
        episode: &Episode,
        aim: &CompiledAim,
        failed: ActionId,
        good_enough: f64,
        best: &mut Repair,
    ) -> Result<(), Halt> {
        let mut suffices = |turn: &Self, route: Option<Route>, rung| {
            let value = |route: &Route| turn.value(episode, route);
            if let Some(route) = route.filter(|new| {
                best.as_ref().is_none_or(|(old, _)| value(new) < value(old) * (1.0 - 1e-9))
            }) {
                *best = Some((route, rung));
            }
            best.as_ref().is_some_and(|(route, _)| value(route) <= good_enough)
        };
        let finer: Vec<_> = self.finer_actions(failed).collect();
        let closed: Vec<_> =
            finer.iter().copied().filter(|action| !episode.opened.contains(action)).collect();
        self.open(episode, closed.iter().copied());

        let remembered = self.recall(aim, Some(&self.book.play(failed).name))?;
        if suffices(self, remembered, Reason::RememberedRepair) {
            return Ok(());
        }
        if let Some(effects) = self.needed_effects(episode, aim, failed)? {
            let local = self.without(closed, |turn| turn.splice(episode, aim, &effects))?;
            if suffices(self, local, Reason::LocalRepair) {
                return Ok(());
            }
            if !finer.is_empty() {
                let others = self
                    .book
                    .domain
                    .actions()
                    .map(ActionId::from)
                    .filter(|action| !finer.contains(action));
                let split = self.without(others, |turn| turn.splice(episode, aim, &effects))?;
                if suffices(self, split, Reason::FinerActions) {
                    return Ok(());
                }
            }
        }
        let replanned = self.search(&aim.goal, Origin::Now, false)?.ok();
        if !suffices(self, replanned, Reason::FullReplan)
            && best.is_none()
            && !self.book.held_back.is_empty()
        {
            self.open(
                episode,
                self.book.held_back.iter().copied().filter(|&action| action != failed),
            );
            *best = self
                .search(&aim.goal, Origin::Now, false)?
                .ok()
                .map(|route| (route, Reason::FullReplan));
        }
        Ok(())
    }

    pub(super) fn finer_actions(&self, action: ActionId) -> impl Iterator<Item = ActionId> {
        let finer = self.book.play(action).finer.iter().copied();
        finer.filter(|&finer| self.book.play(finer).depth <= self.book.settings.max_depth)
    }

    /// A goal of those effects of the failed step that the rest of the plan cannot do without.
    /// `None` if the rest would not work even with them.
    fn needed_effects(
        &mut self,
        episode: &Episode,
        aim: &CompiledAim,
        failed: ActionId,
    ) -> Result<Option<Goal>, Halt> {
        let (action, [after, _]) = (self.book.action(failed)?, &mut self.desk.states);
        action.apply(&self.mind.belief.state, after)?;
        let rest_works = |turn: &mut Self, origin| {
            turn.verdict(&aim.goal, origin, episode.route.actions().skip(1))
                .map(|verdict| matches!(verdict, Verdict::Valid(_)))
        };
        if !rest_works(self, Origin::Desk(0))? {
            return Ok(None);
        }
        let mut needed = Condition::default();
        for id in action.writes() {
            let [after, lacking] = &mut self.desk.states;
            lacking.clone_from(after);
            if !copy_fact(id, &self.mind.belief.state, lacking)?
                || rest_works(self, Origin::Desk(1))?
            {
                continue;
            }
            let wanted = fact(self.book.domain.fact_name(id));
            needed =
                needed.and(match (self.mind.belief.state.get(id)?, self.desk.states[0].get(id)?) {
                    (_, Value::Unknown) => return Ok(None),
                    (Value::Number(now), Value::Number(then))
                        if action.adds_to(id) && then > now =>
                    {
                        wanted.at_least(then)
                    }
                    (_, Value::Number(then)) if action.adds_to(id) => wanted.at_most(then),
                    (_, then) => wanted.is(then),
                });
        }
        Ok(Some(self.desk.subgoal(needed)?))
    }

    /// Steps to the effects, and then the rest of the plan.
    fn splice(
        &mut self,
        episode: &Episode,
        aim: &CompiledAim,
        effects: &Goal,
    ) -> Result<Option<Route>, Halt> {
        let Ok(patch) = self.search(effects, Origin::Now, false)? else { return Ok(None) };
        // The rest may use what is ruled out only for the patch.
        let off = std::mem::take(&mut self.desk.off);
        let spliced = self.check(
            &aim.goal,
            Origin::Now,
            patch.actions().chain(episode.route.actions().skip(1)),
        );
        self.desk.off = off;
        spliced
    }
}
