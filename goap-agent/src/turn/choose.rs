//! Which aim to pursue.

use std::{cmp::Reverse, sync::Arc};

use goap_cbr::Name;
use goap_core::ActionId;

use super::{
    Chore, Halt, Turn,
    search::{Found, Obstacle, Origin},
};
use crate::{
    Decision, Figures, PlanMemory, Reason, Recollection,
    aim::{CompiledAim, Pursuit, Standing},
    episode::Episode,
    route::Route,
};

impl Turn<'_> {
    /// Starts an episode for the most pressing aim that has a plan worth following.
    pub(super) fn begin(&mut self) -> Result<Option<Box<Episode>>, Halt> {
        let stirred =
            |pursuit: &Pursuit| matches!(pursuit.standing, Standing::Resting { stirred: true, .. });
        loop {
            let open = self.most_pressing(|pursuit| pursuit.standing == Standing::Open);
            let Some(index) = open.or_else(|| self.most_pressing(stirred)) else { return Ok(None) };
            if let Some((route, reason)) = self.appraise(index)? {
                return Ok(Some(self.embark(index, route, reason)));
            }
        }
    }

    /// The first step toward an aim that should take over from this episode's, if there is one.
    pub(super) fn rival(
        &mut self,
        episode: &Episode,
        emergencies_only: bool,
    ) -> Result<Option<ActionId>, Halt> {
        let own = self.mind.pursuit(&episode.aim);
        let is_routine = own.is_none_or(|pursuit| !pursuit.aim.spec.emergency);
        let own = own.map_or(0.0, |pursuit| pursuit.priority);
        let margin = 1.0 + self.book.settings.switch_margin;
        let is_open = |pursuit: &Pursuit| pursuit.standing == Standing::Open;
        let is_urgent = |pursuit: &Pursuit| is_routine && pursuit.aim.spec.emergency;
        let outranks = |pursuit: &Pursuit| {
            let spec = &pursuit.aim.spec;
            is_open(pursuit)
                && pursuit.priority > own * margin
                && (spec.emergency || !emergencies_only)
                && spec.name != episode.aim
        };
        // An emergency needs no margin, if it is what an agent with nothing under way would choose.
        let first_choice = |turn: &Self| {
            let pursuits = &turn.mind.pursuits;
            let first = pursuits.iter().any(is_urgent).then(|| turn.most_pressing(is_open))?;
            first.filter(|&index| is_urgent(&pursuits[index]) && pursuits[index].priority >= own)
        };
        while let Some(index) = self.most_pressing(outranks).or_else(|| first_choice(self)) {
            if let Some((route, _)) = self.appraise(index)? {
                return Ok(route.next());
            }
        }
        Ok(None)
    }

    /// Among equals an emergency, and then the one declared first.
    fn most_pressing(&self, eligible: impl Fn(&Pursuit) -> bool) -> Option<usize> {
        let wanted = |p: &Pursuit| {
            p.priority > 0.0 && eligible(p) && !p.aim.goal.is_met(&self.mind.belief.state)
        };
        let candidates =
            self.mind.pursuits.iter().enumerate().filter(|(_, pursuit)| wanted(pursuit));
        let rank = |p: &Pursuit| Reverse((p.priority.to_bits(), p.aim.spec.emergency));
        candidates.min_by_key(|(_, pursuit)| rank(pursuit)).map(|(index, _)| index)
    }

    /// A first plan for the aim. With none worth following, the aim is set aside.
    fn appraise(&mut self, index: usize) -> Result<Option<(Route, Reason)>, Halt> {
        let aim = Arc::clone(&self.mind.pursuits[index].aim);
        let blank = Episode::default();
        self.lay_out(&blank)?;
        let (found, reason): (Found, _) = match self.plan(&blank, &aim, Origin::Now) {
            Err(Halt::OutOfTime) if !self.is_hurried() => return Err(Halt::OutOfTime),
            cut_short @ (Err(Halt::OutOfTime)
            | Ok(Err(Obstacle { reason: Reason::SearchLimit, .. }))) => {
                match self.recall(&aim, None)? {
                    Some(route) => (Ok(route), Reason::RecalledPlan),
                    None => (cut_short?, Reason::CheapestPlan),
                }
            }
            found => (found?, Reason::CheapestPlan),
        };
        let (until, reason, figures) = match found {
            Ok(route) => match self.objection(&blank, &aim, &route) {
                None => return Ok(Some((route, reason))),
                Some((objection, worth)) => {
                    let figures = Figures {
                        plan_cost: Some(route.expected()),
                        worth: Some(worth),
                        ..Figures::default()
                    };
                    (Some(self.after_cooldown()), objection, figures)
                }
            },
            Err(obstacle) => {
                (None, obstacle.reason, Figures { obstacle: obstacle.text, ..Figures::default() })
            }
        };
        self.mind.pursuits[index].standing = until
            .map_or(Standing::Blocked { reason }, |until| Standing::Deferred { reason, until });
        self.announce((&aim.spec.name, 0.0), (Decision::Concede, reason), None, figures);
        Ok(None)
    }

    /// The best remembered plan or repair that works here and now.
    pub(super) fn recall(
        &mut self,
        aim: &CompiledAim,
        failed: Option<&Name>,
    ) -> Result<Option<Route>, Halt> {
        if self.book.settings.plan_memory == PlanMemory::Off {
            return Ok(None);
        }
        self.charge(Chore::Recall);
        let resolve = |plan: &Recollection| -> Option<Vec<_>> {
            plan.steps.iter().map(|step| Some(self.book.domain.action(step).ok()?.id())).collect()
        };
        let cases = self.memory.learner().cases();
        let recalled = self.memory.lessons().recall(&aim.key, failed, &self.desk.situation, cases);
        for steps in recalled.into_iter().filter_map(resolve).take(3).collect::<Vec<_>>() {
            if let Some(route) = self.check(&aim.goal, Origin::Now, steps.into_iter())? {
                return Ok(Some(route));
            }
        }
        Ok(None)
    }

    fn embark(&mut self, index: usize, route: Route, reason: Reason) -> Box<Episode> {
        let pursuit = &mut self.mind.pursuits[index];
        pursuit.standing = Standing::Open;
        let aim = Arc::clone(&pursuit.aim);
        let mut episode = Box::new(Episode { aim: aim.spec.name.clone(), ..Episode::default() });
        let oracle = self.mind.terms.as_mut().and_then(|terms| terms.oracle.take());
        episode.meter.baseline = oracle.unwrap_or((route.legs().len(), route.declared()));
        episode.meter.attempts.reserve(route.legs().len());
        episode.first_cost = route.declared();
        let figures = Figures {
            plan_cost: Some(route.expected()),
            steps: self.names(&route),
            ..Figures::default()
        };
        self.harvest(&mut episode, &aim, None, &figures.steps);
        self.follow(&mut episode, route);
        episode.meter.restart(episode.meter.baseline.1);
        self.tell(&episode, (Decision::Plan, reason), None, figures);
        episode.vetted = true;
        episode
    }
}
