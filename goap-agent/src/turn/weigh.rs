//! Persist, refine or concede, by expected cost.
//!
//! An action that has just failed is priced at the attempts that its next success is expected to
//! take. Keeping the plan, each way round, and giving up can then be compared like for like.

use goap_core::ActionId;

use super::{Halt, Turn, search::Origin};
use crate::{
    Decision, Ending, FailureClass, Figures, Learning, Lesson, OnFailure, Reason, RetryOdds,
    Strategy,
    aim::CompiledAim,
    episode::{Approval, Episode, Trouble},
    route::{Leg, Route},
};

/// Stands for [`RetryOdds::PATIENCE`] until an action has been given up on. A short run of failures
/// is weak evidence, and what a longer one shows is kept for later episodes.
const FIRST_PATIENCE: f64 = 30.0;
/// A new plan must gain more than rounding, or ties would flip to and fro.
const GAIN: f64 = 1.0 - 1e-9;

impl Turn<'_> {
    /// Looks for a better plan, after something other than a failure.
    pub(super) fn reconsider(
        &mut self,
        episode: &mut Episode,
        aim: &CompiledAim,
        reason: Reason,
    ) -> Result<(), Halt> {
        self.lay_out(episode)?;
        let kept = self.check(&aim.goal, Origin::Now, episode.route.actions())?;
        let bar = self.revision_bar(episode);
        if let Some(kept) = kept {
            return self.improve(episode, aim, kept, reason);
        }
        let mut figures = Figures::default();
        let choice = match bar
            .map_or_else(|| self.plan(episode, aim, Origin::Now).map(Ok), |bar| Ok(Err(bar)))?
        {
            Err(bar) => Err(bar),
            Ok(Err(obstacle)) => {
                figures.obstacle = obstacle.text;
                Err(obstacle.reason)
            }
            Ok(Ok(route)) => match self.objection(episode, aim, &route) {
                None => Ok(route),
                Some((objection, worth)) => {
                    (figures.plan_cost, figures.worth) = (Some(route.expected()), Some(worth));
                    self.untried(episode, aim)?.ok_or(objection)
                }
            },
        };
        if !matches!(reason, Reason::UnexpectedAnswer | Reason::Refused) {
            episode.meter.fault(episode.route.declared());
        }
        match choice {
            Ok(route) => self.revise(episode, route, reason, None, figures),
            Err(_) if reason == Reason::Refused => self.concede(episode, reason, None, figures),
            Err(cause) => self.concede(episode, cause, None, figures),
        }
        Ok(())
    }

    /// Swaps a plan that still works for a cheaper one, if there is the time to find it.
    fn improve(
        &mut self,
        episode: &mut Episode,
        aim: &CompiledAim,
        kept: Route,
        reason: Reason,
    ) -> Result<(), Halt> {
        let found = match self
            .revision_bar(episode)
            .is_none()
            .then(|| self.search(&aim.goal, Origin::Now, false))
        {
            None => None,
            Some(Err(Halt::OutOfTime)) if self.is_hurried() => None,
            Some(found) => found?.ok(),
        };
        let why = if found.is_some() { Reason::CheapestPlan } else { Reason::PlanStillWorks };
        let figures = Figures { persist_cost: Some(kept.expected()), ..Figures::default() };
        let better = found.filter(|route| {
            route.expected() < kept.expected() * GAIN
                && !self.is_held_up(route)
                && self.objection(episode, aim, route).is_none()
        });
        episode.route = kept;
        if let Some(route) = better {
            self.revise(episode, route, reason, None, figures);
        } else if reason == Reason::LowEfficiency {
            self.tell(episode, (Decision::Persist, why), None, figures);
            episode.meter.restart(episode.to_go());
        }
        Ok(())
    }

    /// The best route through no action in trouble, if it is worth following.
    fn untried(&mut self, episode: &Episode, aim: &CompiledAim) -> Result<Option<Route>, Halt> {
        if episode.troubles.is_empty() {
            return Ok(None);
        }
        let troubled = episode.troubles.iter().map(|trouble| trouble.action);
        let found = self.without(troubled, |turn| turn.plan(episode, aim, Origin::Now))?;
        Ok(found.ok().filter(|route| self.objection(episode, aim, route).is_none()))
    }

    pub(super) fn after_failure(
        &mut self,
        episode: &mut Episode,
        aim: &CompiledAim,
        action: ActionId,
    ) -> Result<(), Halt> {
        let Some(&trouble) = episode.trouble(action) else {
            return self.reconsider(episode, aim, Reason::WorldChanged);
        };
        self.lay_out(episode)?;
        let (bar, rule) = (self.revision_bar(episode), self.book.settings.on_failure);
        let is_spent = trouble.failures > self.book.settings.max_retries;
        let kept = self.check(&aim.goal, Origin::Now, episode.route.actions())?;

        // The best plan that may still try the action: the old one, unless the world has moved on.
        let mut options: Vec<(Route, Option<Reason>)> =
            kept.into_iter().map(|route| (route, None)).collect();
        let mut obstacle = None;
        if options.is_empty() && !is_spent && bar.is_none() {
            match self.plan(episode, aim, Origin::Now)? {
                Ok(route) => options.push((route, Some(Reason::WorldChanged))),
                Err(found) => obstacle = Some(found),
            }
        }
        let persist_cost = options.first().map(|(route, _)| self.value(episode, route));
        if bar.is_none() && (rule != OnFailure::Retry || options.is_empty()) {
            let to_beat = persist_cost.unwrap_or(f64::INFINITY);
            options.extend(
                self.climb(episode, aim, action, to_beat)?.map(|(route, rung)| (route, Some(rung))),
            );
        }
        let detour = options.get(usize::from(persist_cost.is_some()));
        let mut figures = Figures {
            failures: Some(trouble.failures),
            retry_chance: Some(trouble.chance),
            persist_cost,
            plan_cost: detour.map(|(route, _)| self.value(episode, route)),
            ..Figures::default()
        };
        options.sort_by(|a, b| self.value(episode, &a.0).total_cmp(&self.value(episode, &b.0)));

        let objection = options.first().and_then(|(route, _)| self.objection(episode, aim, route));
        let mut choice =
            options.into_iter().find(|(route, _)| self.objection(episode, aim, route).is_none());
        // No way through an action in trouble is worth it, but an untried one always is.
        if choice.is_none() && bar.is_none() && episode.troubles.len() > 1 {
            choice = self.untried(episode, aim)?.map(|route| (route, Some(Reason::FullReplan)));
        }
        if choice.as_ref().is_none_or(|(route, _)| route.next() != Some(action)) {
            self.pass_up(&trouble);
        }
        match choice {
            Some((route, None)) => {
                episode.route = route;
                let reason = if rule == OnFailure::Weigh {
                    Reason::RetryIsCheapest
                } else {
                    Reason::RetryByRule
                };
                self.tell(episode, (Decision::Persist, reason), Some(action), figures);
                if episode.pei() < self.book.settings.pei_threshold {
                    episode.meter.restart(episode.to_go());
                }
            }
            Some((route, Some(reason))) => {
                if reason != Reason::WorldChanged {
                    self.harvest(episode, aim, Some(action), &self.names(&route));
                    episode.opened.extend(self.finer_actions(action));
                }
                self.revise(episode, route, reason, Some(action), figures);
            }
            None => {
                let cause = obstacle
                    .as_ref()
                    .map(|obstacle| obstacle.reason)
                    .or(is_spent.then_some(Reason::TooManyRetries));
                let reason =
                    objection.map(|(reason, _)| reason).or(cause).or(bar).unwrap_or(Reason::NoPlan);
                (figures.worth, figures.obstacle) =
                    (objection.map(|(_, worth)| worth), obstacle.and_then(|found| found.text));
                if self.deserves_patience(episode, action)
                    && aim.spec.value.is_none()
                    && reason != Reason::OverBudget
                {
                    self.amend_odds(&trouble, RetryOdds::given_up);
                }
                self.concede(episode, reason, Some(action), figures);
            }
        }
        Ok(())
    }

    /// Counts a failure that is not retried. The more there are, the more a retry would teach.
    fn pass_up(&mut self, trouble: &Trouble) {
        if trouble.failures == 1 && self.may_explore(trouble.action) {
            self.amend_odds(trouble, RetryOdds::passed_up);
        }
    }

    /// A risky action is never retried just to learn about it.
    fn may_explore(&self, action: ActionId) -> bool {
        self.book.settings.learning == Learning::Online
            && self.book.action(action).is_ok_and(|action| action.risk() == 0.0)
    }

    fn amend_odds(&mut self, trouble: &Trouble, amend: fn(RetryOdds) -> RetryOdds) {
        let (action, class) = (self.book.play(trouble.action).name.clone(), trouble.class);
        let odds = amend(self.memory.lessons().retry_odds(&action, class));
        self.memory.learn(Lesson::Retry { action, class, odds });
    }

    /// Whether neither the host nor an earlier episode has shown that its trouble can last.
    fn deserves_patience(&self, episode: &Episode, action: ActionId) -> bool {
        let class = episode.trouble(action).and_then(|trouble| trouble.class);
        self.may_explore(action)
            && matches!(class, None | Some(FailureClass::Transient))
            && !self.memory.lessons().retry_odds(&self.book.play(action).name, class).was_given_up
    }

    /// Why the plan may not change, if it may not.
    pub(super) fn revision_bar(&self, episode: &Episode) -> Option<Reason> {
        match &self.book.settings {
            settings if settings.strategy == Strategy::Decomposition => Some(Reason::PlanBroken),
            settings => (episode.meter.revisions >= settings.max_revisions)
                .then_some(Reason::TooManyRevisions),
        }
    }

    /// The route's expected cost apart from its troubles, and what getting past those adds. Once
    /// an action has worked again, its later steps cost as usual.
    pub(super) fn split_value(&self, episode: &Episode, route: &Route) -> (f64, f64) {
        let (mut usual, mut retries) = (route.expected(), 0.0);
        for trouble in &episode.troubles {
            let multiplier = self.desk.enrichment.multipliers().get(trouble.action);
            for (index, leg) in route.legs().filter(|leg| leg.action == trouble.action).enumerate()
            {
                usual -= leg.expected;
                match index {
                    0 => retries += leg.expected,
                    _ => usual += leg.expected * multiplier / leg.multiplier,
                }
            }
        }
        (usual.max(0.0), retries)
    }

    pub(super) fn value(&self, episode: &Episode, route: &Route) -> f64 {
        let (usual, retries) = self.split_value(episode, route);
        usual + retries
    }

    /// Why the route is not worth following, if it is not, and the cost at which it would be.
    pub(super) fn objection(
        &self,
        episode: &Episode,
        aim: &CompiledAim,
        route: &Route,
    ) -> Option<(Reason, f64)> {
        let (usual, retries) = self.split_value(episode, route);
        let weighs = self.book.settings.on_failure == OnFailure::Weigh;
        let retries = if weighs { retries } else { 0.0 };
        // Having tried a step dearer than the whole first plan shows that the goal is worth more.
        let troubled = route.legs().filter(|leg| episode.trouble(leg.action).is_some());
        let is_in_doubt = |leg: &Leg| self.deserves_patience(episode, leg.action);
        let patience =
            if troubled.clone().all(is_in_doubt) { FIRST_PATIENCE } else { RetryOdds::PATIENCE };
        let stake = troubled.map(|leg| leg.declared).fold(episode.first_cost, f64::max);
        let worth = aim.spec.value.unwrap_or(usual + patience * stake);
        let not_worth_it = (usual + retries > worth).then_some((Reason::NotWorthIt, worth));
        Self::overspends(episode, aim, route).or(not_worth_it)
    }

    pub(super) fn overspends(
        episode: &Episode,
        aim: &CompiledAim,
        route: &Route,
    ) -> Option<(Reason, f64)> {
        let left = aim.spec.budget? - episode.meter.spent;
        (route.declared() * GAIN > left).then_some((Reason::OverBudget, left.max(0.0)))
    }

    /// Takes up a route, with any finer actions in it.
    pub(super) fn follow(&self, episode: &mut Episode, route: Route) {
        episode.opened.extend(route.actions().filter(|&action| self.book.play(action).depth > 0));
        // An approval was given for a step of the old plan. A question stands while it is still apt.
        episode.approval.take_if(|approval| route.next().map(Approval::Asked) != Some(*approval));
        episode.route = route;
    }

    pub(super) fn revise(
        &mut self,
        episode: &mut Episode,
        route: Route,
        reason: Reason,
        action: Option<ActionId>,
        figures: Figures,
    ) {
        let plan_cost = Some(self.value(episode, &route));
        self.tell(
            episode,
            (Decision::Refine, reason),
            action,
            Figures { plan_cost, steps: self.names(&route), ..figures },
        );
        self.follow(episode, route);
        episode.meter.revisions += 1;
        episode.meter.restart(episode.to_go());
    }

    pub(super) fn concede(
        &mut self,
        episode: &mut Episode,
        reason: Reason,
        action: Option<ActionId>,
        figures: Figures,
    ) {
        episode.ending = Some((Ending::Conceded, reason));
        self.tell(episode, (Decision::Concede, reason), action, figures);
    }
}
