use goap_cbr::Context;
use goap_core::{ActionId, Condition, Domain, Goal, ModelError, Multipliers, Planner, State};
use goap_enrich::Enrichment;

use crate::Event;

const MAX_DESKS: usize = 8;
const MAX_SUBGOALS: usize = 256;
/// A compiled goal can be as large as its domain, so large domains keep fewer.
const MAX_SUBGOAL_ACTIONS: usize = 100_000;

/// Scratch memory for thinking. Any number of agents can take turns with one; what it was used
/// for before never changes a decision.
#[derive(Debug)]
pub struct Workspace {
    pub(crate) planner: Planner,
    pub(crate) allowance: u64,
    pub(crate) effort: Effort,
    pub(crate) events: Vec<Event>,
    /// One for each of the last few domains, the latest first.
    pub(crate) desks: Vec<Desk>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    pub searches: u64,
    pub expansions: u64,
    pub total: u64,
}

/// The scratch that belongs to one domain.
#[derive(Debug)]
pub(crate) struct Desk {
    pub enrichment: Enrichment,
    /// The learned costs, with those of this episode and the host's on top.
    pub multipliers: Multipliers,
    pub situation: Context,
    pub arguments: Context,
    pub off: Vec<ActionId>,
    pub states: [State; 2],
    pub spare: State,
    subgoals: Vec<Goal>,
}

impl Workspace {
    /// A workspace with no limit on how much one tick may search.
    pub fn new() -> Self {
        let (planner, effort, events, desks) = Default::default();
        Self { planner, allowance: u64::MAX, effort, events, desks }
    }

    /// What the agent of the last tick saw and decided in it. Each is also traced, at debug level.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Lets ticks from now on spend this much [effort](Planner::effort) on searches in all. A tick that runs out answers
    /// [`Order::Thinking`](crate::Order::Thinking), or acts on a plan that needs no search.
    pub fn allow(&mut self, effort: u64) {
        self.allowance = effort;
    }

    /// What is left of the allowance.
    pub fn allowance(&self) -> u64 {
        self.allowance
    }

    /// How many searches have been started here.
    pub fn searches(&self) -> u64 {
        self.effort.searches
    }

    /// How many states they have expanded.
    pub fn expansions(&self) -> u64 {
        self.effort.expansions
    }

    /// All the work done here: the [effort](Planner::effort) of searches, and a fixed charge for
    /// each enrichment, record, check and sub-goal. It is the same on every machine.
    pub fn effort(&self) -> u64 {
        self.effort.total
    }

    pub(crate) fn open_desk(&mut self, domain: &Domain) {
        let found = self.desks.iter().position(|desk| desk.multipliers.domain() == domain);
        let index = found.unwrap_or_else(|| {
            self.desks.truncate(MAX_DESKS - 1);
            self.desks.push(Desk::new(domain));
            self.desks.len() - 1
        });
        self.desks[..=index].rotate_right(1);
    }
}

impl Default for Workspace {
    fn default() -> Self {
        Self::new()
    }
}

impl Desk {
    fn new(domain: &Domain) -> Self {
        Self {
            enrichment: Enrichment::new(domain),
            multipliers: Multipliers::new(domain),
            situation: Context::new(),
            arguments: Context::new(),
            off: Vec::new(),
            states: [domain.initial_state(), domain.initial_state()],
            spare: domain.initial_state(),
            subgoals: Vec::new(),
        }
    }

    /// The same failures come back, so their goals are compiled once.
    pub fn subgoal(&mut self, condition: Condition) -> Result<Goal, ModelError> {
        if let Some(goal) = self.subgoals.iter().find(|goal| *goal.condition() == condition) {
            return Ok(goal.clone());
        }
        let actions = self.multipliers.domain().actions().len().max(1);
        if self.subgoals.len() >= (MAX_SUBGOAL_ACTIONS / actions).clamp(1, MAX_SUBGOALS) {
            self.subgoals.remove(0);
        }
        let goal = self.multipliers.domain().goal(condition)?;
        self.subgoals.push(goal.clone());
        Ok(goal)
    }
}
