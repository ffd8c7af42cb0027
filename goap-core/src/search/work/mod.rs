//! One query from start to answer, with its vetoes and the best plan so far.

mod attempt;
#[cfg(feature = "testing")]
mod probes;

use self::attempt::{Attempt, Outcome};
use super::{
    Query,
    astar::{Job, TICKS},
    prices::Prices,
    race::Activity,
};
use crate::{
    ActionId, ActionRef, Answer, Host, Plan, PlanError, State, answer::Replay, goal::Compiled,
};

#[derive(Clone, Debug, Default)]
pub struct Work {
    prices: Prices,
    attempt: Attempt,
    /// The last plan, whose memory the next one reuses.
    pub spare: Option<Plan>,
    pub incumbent: Option<Plan>,
    /// Actions that the veto has let pass, in order of id.
    cleared: Vec<ActionId>,
    replay: Replay,
}

impl Work {
    #[inline]
    pub fn start(&mut self, query: &Query<'_>, is_same_goal: bool) {
        let goal = &*query.goal.0;
        let is_plain = query.multipliers.is_none() && query.disabled.is_empty();
        if !(is_same_goal && is_plain && self.prices.are_declared) {
            self.prices.load(&goal.task, query.multipliers);
            for &action in query.disabled {
                self.prices.disable(&goal.task, action);
            }
            self.attempt.quick.price(Job {
                goal,
                start: query.state,
                prices: &self.prices,
                data: None,
            });
        }
        self.cleared.clear();
        self.incumbent = None;
        (self.attempt.limits, self.attempt.manner) = (query.limits, query.manner);
        self.attempt
            .begin(Job { goal, start: query.state, prices: &self.prices, data: None }, (0, 0));
    }

    pub fn expanded(&self) -> u64 {
        self.attempt.spent().1
    }

    pub fn effort(&self) -> u64 {
        self.attempt.spent().0 / TICKS
    }

    pub fn lower_bound(&self) -> f64 {
        let bound =
            self.attempt.race.as_ref().map_or(self.attempt.short.bound, |race| race.bound());
        // The search rounds its bounds to the nearest, so one can be a hair above a plan's cost.
        self.incumbent.iter().map(Plan::cost).fold(bound, f64::min)
    }

    #[inline]
    pub fn advance(
        &mut self,
        goal: &Compiled,
        start: &State,
        effort: u64,
        host: Host<'_>,
    ) -> Result<Option<Answer>, PlanError> {
        let pause_at = self.attempt.spent().0.saturating_add(effort.saturating_mul(TICKS));
        loop {
            let job = Job { goal, start, prices: &self.prices, data: host.data };
            let (lane, end) = match self.attempt.run(job, pause_at)? {
                Outcome::Found(_, 0) => return Ok(Some(Answer::AlreadyMet)),
                Outcome::Found(lane, end) => (lane, end),
                Outcome::Over(answer) => return Ok(Some(answer)),
                Outcome::Paused => return Ok(None),
            };
            let mut plan = Plan::reusing(self.spare.take(), &goal.task.domain);
            self.attempt.extract(job, lane, end, &mut plan)?;
            if let Some(forbidden) =
                host.veto.and_then(|veto| first_vetoed(&plan, veto, &mut self.cleared))
            {
                self.spare = Some(plan);
                self.prices.disable(&goal.task, forbidden);
                let job = Job { goal, start, prices: &self.prices, data: None };
                self.attempt.quick.price(job);
                self.attempt.begin(job, self.attempt.spent());
                continue;
            }
            if !goal.range_guard.is_safe(start, plan.len()) {
                self.replay.run(&plan, start)?;
            }
            let Some(race) = self.attempt.race.as_mut().filter(|_| lane == Activity::Hasty) else {
                return Ok(Some(Answer::Solved(plan)));
            };
            race.slow_down(job);
            if self.incumbent.as_ref().is_none_or(|best| plan.cost() < best.cost()) {
                self.incumbent = Some(plan);
            }
        }
    }
}

/// Asks about the plan's actions in turn, unless they have been cleared before.
fn first_vetoed(
    plan: &Plan,
    forbids: &dyn Fn(ActionRef<'_>) -> bool,
    cleared: &mut Vec<ActionId>,
) -> Option<ActionId> {
    for step in plan.steps() {
        let Err(place) = cleared.binary_search(&step.action.id()) else { continue };
        if forbids(step.action) {
            return Some(step.action.id());
        }
        cleared.insert(place, step.action.id());
    }
    None
}
