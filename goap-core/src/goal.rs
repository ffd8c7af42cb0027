use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use crate::{
    Answer, Condition, Domain, FactId, ModelError, Place, PlanError, Planner, Query, State,
    Techniques,
    heuristic::Heuristic,
    model::{domain::Names, resolve::Resolver, rules::Formula},
    search::{RangeGuard, Stubborn},
    task::Task,
};

/// Stubborn sets take memory in the square of the number of operators.
const MAX_STUBBORN_OPERATORS: usize = 512;

/// A condition to reach, with the domain compiled for it. Make it once with [`Domain::goal`], and
/// plan from any state. Clones share one copy, and only they are equal.
#[derive(Clone)]
pub struct Goal(pub(crate) Arc<Compiled>);

pub(crate) struct Compiled {
    pub condition: Condition,
    pub formula: Formula,
    pub strangers: Vec<(i64, String)>,
    pub techniques: Techniques,
    pub task: Task,
    pub heuristic: Option<Heuristic>,
    /// Even a short search uses stubborn sets. Otherwise they are made when a long one asks.
    pub always_prunes: bool,
    pub stubborn: OnceLock<Stubborn>,
    pub range_guard: RangeGuard,
}

impl Compiled {
    pub fn stubborn(&self) -> &Stubborn {
        self.stubborn.get_or_init(|| Stubborn::new(&self.task))
    }
}

struct GoalResolver<'a> {
    names: &'a Names,
    strangers: Vec<(i64, String)>,
}

impl Resolver for GoalResolver<'_> {
    fn names(&self) -> &Names {
        self.names
    }

    fn symbol(&mut self, name: &str) -> i64 {
        let code = self.names.symbol_code(name);
        if code < 0 {
            self.strangers.push((code, name.into()));
        }
        code
    }
}

impl Domain {
    /// Compiles the domain for a goal.
    ///
    /// # Errors
    /// The condition names a fact that the domain lacks, or a value of the wrong kind.
    pub fn goal(&self, condition: impl Into<Condition>) -> Result<Goal, ModelError> {
        Goal::compile(self, condition.into(), Techniques::default())
    }
}

impl Goal {
    pub(crate) fn compile(
        domain: &Domain,
        condition: Condition,
        techniques: Techniques,
    ) -> Result<Self, ModelError> {
        let mut resolver = GoalResolver { names: &domain.0.names, strangers: Vec::new() };
        let formula = resolver.formula(&condition).map_err(|slip| slip.at(Place::Goal))?;
        let task = Task::compile(domain, &formula, techniques);
        // Counters multiply the orders in which steps can come; without them, a game's
        // searches are over before pruning has paid for itself.
        let prunes = techniques.stubborn_sets
            && task.has_counters()
            && task.operators.len() <= MAX_STUBBORN_OPERATORS;
        Ok(Self(Arc::new(Compiled {
            condition,
            formula,
            strangers: resolver.strangers,
            techniques,
            heuristic: techniques.heuristic.then(|| Heuristic::new(&task)),
            always_prunes: prunes,
            stubborn: if prunes { Stubborn::new(&task).into() } else { OnceLock::new() },
            range_guard: RangeGuard::new(&task),
            task,
        })))
    }

    /// The domain that it belongs to.
    pub fn domain(&self) -> &Domain {
        &self.0.task.domain
    }

    /// The condition to reach.
    pub fn condition(&self) -> &Condition {
        &self.0.condition
    }

    /// Whether the condition holds. It never does in a state of another domain.
    pub fn is_met(&self, state: &State) -> bool {
        state.domain() == self.domain() && self.0.formula.holds(state)
    }

    /// Whether the fact can have any bearing on plans for this goal.
    pub fn depends_on(&self, fact: FactId) -> bool {
        self.0.task.relevant.get(fact.index()).is_some_and(|&relevant| relevant)
    }

    /// Finds the cheapest plan from a state, under declared costs and default limits. To plan
    /// often, keep a [`Planner`].
    ///
    /// # Errors
    /// As for [`Planner::plan`].
    pub fn plan(&self, state: &State) -> Result<Answer, PlanError> {
        self.query(state).plan()
    }

    /// Starts a request for a plan from this state.
    pub fn query<'a>(&'a self, state: &'a State) -> Query<'a> {
        Query::new(self, state)
    }
}

impl Query<'_> {
    /// Finds the cheapest plan. To plan often, keep a [`Planner`].
    ///
    /// # Errors
    /// As for [`Planner::plan`].
    pub fn plan(self) -> Result<Answer, PlanError> {
        Planner::new().plan(self).cloned()
    }
}

impl PartialEq for Goal {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Goal {}

impl fmt::Debug for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Goal({})", self.0.condition)
    }
}
