//! The costs that an agent plans under, and searches that can span ticks.

use goap_core::{ActionId, Answer, Condition, Goal, Limits, Planner, State, Verdict};

use super::{Halt, Turn};
use crate::{
    Reason,
    aim::CompiledAim,
    belief::describe_arguments,
    episode::{Episode, Route},
};

/// A search that outlasted a tick's allowance. It is kept until the decision is made.
#[derive(Clone, Debug)]
pub struct Suspended {
    goal: Condition,
    off: Vec<ActionId>,
    origin: Origin,
    planner: Box<Planner>,
    pub outdated: bool,
}

/// The state that a search or a check starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Now,
    /// The first or second state of the desk.
    Desk(usize),
}

/// Why a search gave no route.
pub struct Obstacle {
    pub reason: Reason,
    /// Filled in only on request: a search for a detour often fails, and nobody reads why.
    pub text: Option<String>,
}

pub type Found = Result<Route, Obstacle>;

impl Turn<'_> {
    pub(super) fn describe(&mut self) {
        if !std::mem::replace(&mut self.described, true) {
            self.mind.belief.describe(
                &self.book.features,
                &self.mind.context,
                &mut self.desk.situation,
            );
        }
    }

    /// Lays out the costs and the actions that are ruled out, for this episode or for a new one.
    pub(super) fn lay_out(&mut self, episode: &Episode) -> Result<(), Halt> {
        self.describe();
        let desk = &mut *self.desk;
        if !std::mem::replace(&mut self.enriched, true) {
            self.memory.learner().enrich_with(
                &mut desk.enrichment,
                &desk.situation,
                self.now,
                describe_arguments,
            );
        }
        desk.multipliers.clone_from(desk.enrichment.multipliers());
        self.lay_out_rules(episode)
    }

    /// As `lay_out`, where it matters only whether steps work, not what they cost.
    pub(super) fn lay_out_rules(&mut self, episode: &Episode) -> Result<(), Halt> {
        let desk = &mut *self.desk;
        desk.off.clear();
        if let Some(terms) = &self.mind.terms {
            desk.off.extend(&terms.forbidden);
            terms
                .costs
                .iter()
                .try_for_each(|&(action, cost)| desk.multipliers.set_cost(action, cost))?;
        }
        desk.off.extend(&episode.refused);
        desk.off
            .extend(self.book.held_back.iter().filter(|action| !episode.opened.contains(action)));
        for trouble in &episode.troubles {
            desk.multipliers.set(trouble.action, trouble.attempts)?;
            desk.off.extend(
                (trouble.failures > self.book.settings.max_retries).then_some(trouble.action),
            );
        }
        Ok(())
    }

    /// Runs `think` with more actions ruled out.
    pub(super) fn without<T>(
        &mut self,
        actions: impl IntoIterator<Item = ActionId>,
        think: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let before = self.desk.off.len();
        self.desk.off.extend(actions);
        let result = think(self);
        self.desk.off.truncate(before);
        result
    }

    /// Lets in these finer actions, unless something else rules them out too.
    pub(super) fn open(&mut self, episode: &Episode, finer: impl IntoIterator<Item = ActionId>) {
        for action in finer.into_iter().filter(|action| !episode.opened.contains(action)) {
            let forbidden =
                self.mind.terms.as_ref().is_some_and(|terms| terms.forbidden.contains(&action));
            if self.book.play(action).depth <= self.book.settings.max_depth && !forbidden {
                self.desk.off.retain(|&off| off != action);
            }
        }
    }

    /// The steps with their present costs, if they reach the goal.
    pub(super) fn check(
        &mut self,
        goal: &Goal,
        origin: Origin,
        steps: impl Iterator<Item = ActionId>,
    ) -> Result<Option<Route>, Halt> {
        Ok(match self.verdict(goal, origin, steps)? {
            Verdict::Valid(plan) => Some(Route::of(plan)),
            Verdict::Invalid(_) => None,
        })
    }

    pub(super) fn verdict(
        &mut self,
        goal: &Goal,
        origin: Origin,
        steps: impl Iterator<Item = ActionId>,
    ) -> Result<&Verdict, Halt> {
        let state = origin.state(&self.mind.belief.state, &self.desk.states);
        let query = goal
            .query(state)
            .multipliers(&self.desk.multipliers)
            .disabled(&self.desk.off)
            .host(self.host);
        Ok(self.planner.check(query, steps)?)
    }

    /// The cheapest route to the aim. With none, it opens the finer actions that it may.
    pub(super) fn plan(
        &mut self,
        episode: &Episode,
        aim: &CompiledAim,
        origin: Origin,
    ) -> Result<Found, Halt> {
        let found = self.search(&aim.goal, origin, true)?;
        if found.is_ok() || self.book.held_back.is_empty() {
            return Ok(found);
        }
        let off = self.desk.off.clone();
        self.open(episode, self.book.held_back.iter().copied());
        let found = self.search(&aim.goal, origin, true);
        self.desk.off = off;
        found
    }

    pub(super) fn search(
        &mut self,
        goal: &Goal,
        origin: Origin,
        explain: bool,
    ) -> Result<Found, Halt> {
        let read = |answer: &Answer| match answer {
            Answer::Solved(plan) => Ok(Route::of(plan)),
            Answer::AlreadyMet => Ok(Route::default()),
            Answer::Impossible(why) => {
                Err(Obstacle { reason: Reason::NoPlan, text: explain.then(|| why.to_string()) })
            }
            Answer::Limit(limit) => Err(Obstacle {
                reason: Reason::SearchLimit,
                text: explain.then(|| limit.to_string()),
            }),
        };
        // Searches under way come first, or quick ones before them could use up every allowance.
        let mut spend = |planner: &mut Planner| -> Result<bool, Halt> {
            let before = planner.expanded();
            let done = planner.resume(*self.allowance, self.host)?.is_some();
            self.effort.expansions += planner.expanded() - before;
            *self.allowance -= planner.expanded() - before;
            Ok(done)
        };
        for search in &mut self.mind.suspended {
            if !spend(&mut search.planner)? {
                return Err(Halt::OutOfTime);
            }
        }
        let is_same = |s: &Suspended| {
            (s.origin, &s.off, &s.goal) == (origin, &self.desk.off, goal.condition())
        };
        let Some(index) = self.mind.suspended.iter().position(is_same) else {
            let state = origin.state(&self.mind.belief.state, &self.desk.states);
            let limits =
                Limits { expansions: self.book.settings.max_expansions, ..Limits::default() };
            self.planner.start(
                goal.query(state)
                    .multipliers(&self.desk.multipliers)
                    .disabled(&self.desk.off)
                    .limits(limits),
            )?;
            self.effort.searches += 1;
            spend(self.planner)?;
            if let Some(answer) = self.planner.resume(0, self.host)? {
                return Ok(read(answer));
            }
            let (goal, off, planner) =
                (goal.condition().clone(), self.desk.off.clone(), std::mem::take(self.planner));
            self.mind.suspended.push(Suspended {
                goal,
                off,
                origin,
                planner: Box::new(planner),
                outdated: false,
            });
            return Err(Halt::OutOfTime);
        };
        let search = &mut self.mind.suspended[index];
        let found = search.planner.resume(0, self.host)?.map(read).ok_or(Halt::OutOfTime)?;
        let outdated = search.outdated;
        match found {
            Ok(route) => {
                if let Some(route) = self.check(goal, origin, route.actions())? {
                    return Ok(Ok(route));
                }
                self.mind.suspended.remove(index);
                self.search(goal, origin, explain)
            }
            Err(obstacle) => {
                self.used_outdated |= outdated;
                Ok(Err(obstacle))
            }
        }
    }
}

impl Origin {
    fn state<'a>(self, now: &'a State, desk: &'a [State; 2]) -> &'a State {
        match self {
            Self::Now => now,
            Self::Desk(index) => &desk[index],
        }
    }
}
