//! The agent that plans on the true odds.

use std::{collections::BTreeMap, rc::Rc};

use goap_agent::Reason;
use goap_cbr::Context;
use goap_core::{ActionId, Answer, Multipliers, Planner, State};

use super::{
    stage::{Stage, limits},
    tally::Effort,
    world::World,
};
use crate::SimulationError;

/// The most rates that are kept, over all outlooks.
const MAX_KEPT_RATES: usize = 1 << 20;
const MAX_MULTIPLIER: f64 = 1e12;

pub struct Oracle<'a> {
    stage: &'a Stage,
    planner: Planner,
    outlooks: BTreeMap<Vec<usize>, Rc<Outlook>>,
}

/// The true odds of an episode, and the best plan under them.
pub struct Outlook {
    pub rates: Vec<f64>,
    pub best: Route,
}

#[derive(Clone, Default)]
pub struct Route {
    pub steps: Vec<ActionId>,
    pub declared_cost: f64,
    /// Why there are no steps, unless the goal holds.
    obstacle: Option<Reason>,
    expansions: u64,
}

impl<'a> Oracle<'a> {
    pub fn new(stage: &'a Stage) -> Self {
        Self { stage, planner: Planner::new(), outlooks: BTreeMap::new() }
    }

    pub fn outlook(
        &mut self,
        context: &Context,
        episode: u32,
    ) -> Result<Rc<Outlook>, SimulationError> {
        let in_force = self.stage.truth.in_force(context, episode);
        if let Some(outlook) = self.outlooks.get(&in_force) {
            return Ok(Rc::clone(outlook));
        }
        let rates = self.stage.truth.rates(&in_force);
        if self.outlooks.len() * (rates.len() + in_force.len()) > MAX_KEPT_RATES {
            self.outlooks.clear();
        }
        let best = self.plan(&self.stage.start, &rates, None)?;
        Ok(Rc::clone(self.outlooks.entry(in_force).or_insert(Rc::new(Outlook { rates, best }))))
    }

    fn plan(
        &mut self,
        state: &State,
        rates: &[f64],
        outage: Option<(ActionId, u32)>,
    ) -> Result<Route, SimulationError> {
        let Stage { playbook, goal, .. } = self.stage;
        let (mut multipliers, mut off) = (Multipliers::new(state.domain()), playbook.too_deep());
        for (action, &rate) in state.domain().actions().map(ActionId::from).zip(rates) {
            let doomed = outage.filter(|(down, _)| *down == action).map_or(0, |(_, left)| left);
            multipliers.set(action, (f64::from(doomed) + rate.recip()).min(MAX_MULTIPLIER))?;
            off.extend((rate == 0.0).then_some(action));
        }
        let query = goal.query(state).multipliers(&multipliers).disabled(&off);
        let mut route = Route::default();
        match self.planner.plan(query.limits(limits(playbook)))? {
            Answer::Solved(plan) => {
                route.steps = plan.actions().collect();
                route.declared_cost = plan.steps().map(|step| step.cost.declared()).sum();
            }
            Answer::AlreadyMet => {}
            Answer::Impossible(_) => route.obstacle = Some(Reason::NoPlan),
            Answer::Limit(_) => route.obstacle = Some(Reason::SearchLimit),
        }
        Ok(Route { expansions: self.planner.expanded(), ..route })
    }

    /// Plays an episode, and says why it gave up, if it did. It is never deceived, and once a
    /// tool has failed it knows for how long.
    pub fn play(
        &mut self,
        world: &mut World<'_>,
        outlook: &Outlook,
        effort: &mut Effort,
    ) -> Result<Option<Reason>, SimulationError> {
        let (mut route, mut done, mut knows_of_outage) = (outlook.best.clone(), 0, false);
        effort.add_search(route.expansions);
        while let Some(&action) = route.steps.get(done).filter(|_| !world.is_out_of_time()) {
            let observed =
                world.attempt(self.stage.action(action)?, route.steps.len() - done - 1)?;
            done += usize::from(observed.worked != world.dispel_illusion());
            if world.outage().is_some() && !std::mem::replace(&mut knows_of_outage, true) {
                (route, done) = (self.plan(&world.state, &outlook.rates, world.outage())?, 0);
                effort.add_search(route.expansions);
            }
        }
        Ok(route.obstacle)
    }
}
