//! What all runs share.

use goap_agent::Playbook;
use goap_core::{ActionId, ActionRef, Answer, Goal, Limits, Multipliers, Plan, Planner, State};
use goap_enrich::Learner;

use super::{
    dice::{Dice, Purpose},
    truth::Truth,
};
use crate::{Scenario, SimulationError};

/// With no stated size, a simulation is cut down to about this much effort for each agent.
const EFFORT: u64 = 2_000_000;

pub struct Stage {
    pub playbook: Playbook,
    pub aim: String,
    pub goal: Goal,
    pub start: State,
    pub empty_learner: Learner,
    pub truth: Truth,
    /// The best plan on declared costs.
    pub declared_plan: Vec<ActionId>,
    pub two_attempts: Multipliers,
    pub runs: u32,
    pub episodes: u32,
    pub seed: u64,
}

impl Stage {
    pub fn new(
        playbook: Playbook,
        empty_learner: Learner,
        scenario: &Scenario,
        seed: u64,
    ) -> Result<Self, SimulationError> {
        let domain = playbook.domain();
        scenario.check(domain)?;
        let start = domain.initial_state();
        let main =
            playbook.goals().min_by_key(|(name, goal)| (*name != "goal", goal.is_met(&start)));
        let (aim, goal) = main.ok_or(SimulationError::NoAim)?;
        let (aim, goal) = (aim.to_owned(), goal.clone());

        let (mut planner, query) = (Planner::new(), goal.query(&start).limits(limits(&playbook)));
        let mut answer = planner.plan(query.disabled(playbook.held_back()))?.clone();
        if matches!(answer, Answer::Impossible(_)) {
            answer = planner.plan(query.disabled(&playbook.too_deep()))?.clone();
        }
        let plan: Vec<ActionRef<'_>> = match &answer {
            Answer::Impossible(why) => return Err(SimulationError::NoPlan(why.to_string())),
            Answer::Limit(limit) => return Err(SimulationError::Limit(limit.to_string())),
            _ => answer.plan().into_iter().flat_map(Plan::steps).map(|step| step.action).collect(),
        };
        // About one step in ten fails, and each failure means a search and a look at every action.
        let failures = plan.len() as u64 / 10;
        let each_plan = planner.effort().max(domain.actions().len() as u64).max(1);
        let affordable = EFFORT / each_plan.saturating_mul(failures.max(1));
        let runs = scenario.runs.unwrap_or((affordable / 20).clamp(2, 10) as u32);
        let episodes =
            scenario.episodes.unwrap_or((affordable / u64::from(runs)).clamp(4, 200) as u32);

        let mut two_attempts = Multipliers::new(domain);
        domain.actions().try_for_each(|action| two_attempts.set(action.id(), 2.0))?;
        let declared_plan = plan.iter().map(|action| action.id()).collect();
        let truth = Truth::new(scenario, domain, plan, episodes, Dice::new(seed));
        Ok(Self {
            playbook,
            aim,
            goal,
            start,
            empty_learner,
            truth,
            declared_plan,
            two_attempts,
            runs,
            episodes,
            seed,
        })
    }

    pub fn dice(&self, purpose: Purpose, run: u32) -> Dice {
        Dice::new(self.seed).to(purpose).with(run.into())
    }

    pub fn action(&self, id: ActionId) -> Result<ActionRef<'_>, SimulationError> {
        Ok(self.playbook.domain().get(id).ok_or(goap_core::PlanError::OtherDomain)?)
    }
}

pub fn limits(playbook: &Playbook) -> Limits {
    Limits { effort: playbook.settings().max_effort, ..Limits::default() }
}
