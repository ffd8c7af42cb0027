//! Checks of plans, and searches that can span ticks.

use goap_core::{
    ActionId, Answer, Condition, CostFault, Goal, Limits, Plan, PlanError, Planner, State, Verdict,
};

use super::{Chore, Halt, Turn};
use crate::{Reason, aim::CompiledAim, episode::Episode, mind::edit, route::Route};

/// A search of a decision that spans ticks. It is kept until the decision is made, so that each
/// tick gets further than the last.
#[derive(Clone, Debug)]
pub struct Suspended {
    goal: Condition,
    off: Vec<ActionId>,
    origin: Origin,
    progress: Progress,
    /// It stands in for one whose answer was outdated.
    is_repeat: bool,
    pub outdated: bool,
}

impl Suspended {
    /// The costs have changed. It starts again only once, or costs that never rest would starve it.
    pub fn reprice(&mut self) {
        self.outdated = true;
        if !self.is_repeat {
            self.progress = Progress::Void;
        }
    }

    /// Ends it as a limit would, unless it has its answer.
    pub fn give_up(&mut self, why: &str) {
        if !matches!(self.progress, Progress::Done(_)) {
            let obstacle = Obstacle { reason: Reason::SearchLimit, text: Some(why.into()) };
            (self.progress, self.outdated) = (Progress::Done(Err(obstacle)), false);
        }
    }
}

#[derive(Clone, Debug)]
enum Progress {
    Running(Box<Planner>),
    Done(Found),
    /// It is to start again.
    Void,
}

/// The state that a search or a check starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Now,
    /// The first or second state of the desk.
    Desk(usize),
}

/// Why a search gave no route.
#[derive(Clone, Debug)]
pub struct Obstacle {
    pub reason: Reason,
    /// Filled in only on request: a search for a detour often fails, and nobody reads why.
    pub text: Option<String>,
}

pub type Found = Result<Route, Obstacle>;

impl Turn<'_> {
    /// The steps with their present costs, if they reach the goal.
    pub(super) fn check(
        &mut self,
        goal: &Goal,
        origin: Origin,
        steps: impl Iterator<Item = ActionId>,
    ) -> Result<Option<Route>, Halt> {
        Ok(self.priced(goal, origin, steps)?.map(Route::of))
    }

    /// As `check`, without a copy.
    pub(super) fn priced(
        &mut self,
        goal: &Goal,
        origin: Origin,
        steps: impl Iterator<Item = ActionId>,
    ) -> Result<Option<&Plan>, Halt> {
        self.charge(Chore::Check);
        let state = origin.state(&self.mind.belief.state, &self.desk.states);
        let query = goal.query(state).multipliers(&self.desk.multipliers).disabled(&self.desk.off);
        match self.planner.check(query.host(self.host), steps) {
            Ok(Verdict::Valid(plan)) => Ok(Some(plan)),
            Ok(Verdict::Invalid(_)) | Err(PlanError::OutOfRange { .. }) => Ok(None),
            Err(error) => Err(error.into()),
        }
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
        let is_same = |s: &Suspended| {
            (s.origin, &s.off, &s.goal) == (origin, &self.desk.off, goal.condition())
        };
        let Some(index) = self.mind.suspended.iter().position(is_same) else {
            return self.search_afresh(goal, origin, explain, false);
        };
        let search = &mut self.mind.suspended[index];
        if let Progress::Running(planner) = &mut search.progress {
            // Its memory is warm, and the workspace's went with it.
            std::mem::swap(&mut **planner, self.planner);
            let found = self.advance(explain);
            let Suspended { progress, outdated, .. } = &mut self.mind.suspended[index];
            match (found, &mut *progress) {
                (Ok(Some(found)), _) => *progress = Progress::Done(found),
                (Ok(None), Progress::Running(planner)) => {
                    std::mem::swap(&mut **planner, self.planner);
                }
                (Ok(None), _) => {}
                (Err(PlanError::Cost { fault: CostFault::Unsteady, .. }), _) if *outdated => {
                    *progress = Progress::Void;
                }
                (Err(error), _) => return Err(error.into()),
            }
        }
        let search = &self.mind.suspended[index];
        match &search.progress {
            Progress::Running(_) => return Err(Halt::OutOfTime),
            Progress::Done(Ok(route)) => {
                let is_outdated = search.outdated;
                if let Some(route) = self.check(goal, origin, route.clone().actions())? {
                    self.used_outdated |= is_outdated;
                    return Ok(Ok(route));
                }
            }
            // In a world that never rests, the second word has to do for now.
            Progress::Done(Err(obstacle)) if !search.outdated || search.is_repeat => {
                self.used_outdated |= search.outdated;
                return Ok(Err(obstacle.clone()));
            }
            Progress::Done(Err(_)) | Progress::Void => {}
        }
        edit(&mut self.mind.suspended, |all| drop(all.remove(index)));
        self.search_afresh(goal, origin, explain, true)
    }

    fn search_afresh(
        &mut self,
        goal: &Goal,
        origin: Origin,
        explain: bool,
        is_repeat: bool,
    ) -> Result<Found, Halt> {
        if !self.may_search {
            return Err(Halt::OutOfTime);
        }
        let state = origin.state(&self.mind.belief.state, &self.desk.states);
        let memory = (self.book.settings.max_memory as usize).saturating_mul(1 << 20);
        let limits = Limits { effort: self.book.settings.max_effort, memory };
        let query = goal.query(state).multipliers(&self.desk.multipliers).disabled(&self.desk.off);
        let query = if self.sharing.is_some() { query.smooth() } else { query };
        self.planner.start(query.limits(limits))?;
        self.charge(Chore::StartSearch);
        self.effort.searches += 1;
        let found = self.advance(explain)?;
        if found.is_none() || is_repeat || !self.mind.suspended.is_empty() {
            let running = || Progress::Running(Box::new(std::mem::take(self.planner)));
            let progress = found.clone().map_or_else(running, Progress::Done);
            let (goal, off) = (goal.condition().clone(), self.desk.off.clone());
            let search = Suspended { goal, off, origin, progress, is_repeat, outdated: false };
            edit(&mut self.mind.suspended, |all| all.push(search));
        }
        found.ok_or(Halt::OutOfTime)
    }

    /// Spends what is left of the allowance on the planner's search.
    fn advance(&mut self, explain: bool) -> Result<Option<Found>, PlanError> {
        let before = (self.planner.expanded(), self.planner.effort());
        let obstacle = |reason, why: &dyn ToString| Obstacle {
            reason,
            text: explain.then(|| why.to_string()),
        };
        let found = self.planner.resume(*self.allowance, self.host)?.map(|answer| match answer {
            Answer::Solved(plan) => Ok(Route::of(plan)),
            Answer::AlreadyMet => Ok(Route::default()),
            Answer::Impossible(why) => Err(obstacle(Reason::NoPlan, why)),
            Answer::Limit(limit) => Err(obstacle(Reason::SearchLimit, limit)),
        });
        self.effort.expansions += self.planner.expanded() - before.0;
        let spent = self.planner.effort() - before.1;
        self.effort.total += spent;
        *self.allowance = self.allowance.saturating_sub(spent);
        Ok(found)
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
