//! Ways round a failed action, from the least upheaval to the most.
//!
//! The climb stops at a rung that costs about what the plan did before the failure, since no way
//! round can do much better. Otherwise the cheapest wins, and the lower rung among equals.

use goap_core::{ActionId, Condition, Goal, State, Value, fact};

use super::{Chore, Halt, Turn, search::Origin};
use crate::{Reason, aim::CompiledAim, belief::copy_fact, episode::Episode, route::Route};

const GOOD_ENOUGH: f64 = 1.02;
/// Compiling a sub-goal cannot be paused, and with more actions would hold up a shared frame.
const MAX_ACTIONS_IN_A_FRAME: usize = 512;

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
        let before_failure = episode.route.legs().map(|leg| match episode.trouble(leg.action) {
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
            Err(Halt::OutOfTime) if best.is_some() && self.is_hurried() => Ok(best),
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
        // The effects to reach move with the world, so a slow search for them might never be used.
        let is_outpaced = self.mind.suspended.iter().any(|search| search.outdated);
        let is_too_large = self.sharing.is_some() && self.book.plays.len() > MAX_ACTIONS_IN_A_FRAME;
        if !is_outpaced
            && !is_too_large
            && let Some(effects) = self.needed_effects(episode, aim, failed)?
        {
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
                    .filter(|action| finer.binary_search(action).is_err());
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
        let (action, now) = (self.book.action(failed)?, &self.mind.belief.state);
        let ([after, lacking], spare) = (&mut self.desk.states, &mut self.desk.spare);
        let mut rest_works =
            |state: &mut State| leads_to(&aim.goal, state, spare, episode.route.actions().skip(1));
        let is_ruled_out =
            episode.route.actions().skip(1).any(|step| self.desk.off.contains(&step));
        if is_ruled_out || action.apply(now, after).is_err() {
            return Ok(None);
        }
        lacking.clone_from(after);
        if !rest_works(lacking) {
            return Ok(None);
        }
        let mut needed = Condition::default();
        for id in action.writes() {
            lacking.clone_from(after);
            if !copy_fact(id, now, lacking)? || rest_works(lacking) {
                continue;
            }
            let wanted = fact(self.book.domain.fact_name(id));
            needed = needed.and(match (now.get(id)?, after.get(id)?) {
                (_, Value::Unknown) => return Ok(None),
                (Value::Number(now), Value::Number(then)) if action.adds_to(id) && then > now => {
                    wanted.at_least(then)
                }
                (_, Value::Number(then)) if action.adds_to(id) => wanted.at_most(then),
                (_, then) => wanted.is(then),
            });
        }
        self.charge(Chore::Subgoal);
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

/// Whether the steps can run from the state, which they use up, and reach the goal.
fn leads_to(
    goal: &Goal,
    state: &mut State,
    spare: &mut State,
    mut steps: impl Iterator<Item = ActionId>,
) -> bool {
    steps.all(|step| {
        let runs = goal
            .domain()
            .get(step)
            .is_some_and(|step| step.can_run(state) && step.apply(state, spare).is_ok());
        std::mem::swap(state, spare);
        runs
    }) && goal.is_met(state)
}
