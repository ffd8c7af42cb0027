use std::fmt;

use super::Replay;
use crate::{ActionId, ActionRef, Domain, PlanError, State, StepCost};

/// Steps that lead from a state to a goal.
#[derive(Clone, PartialEq)]
pub struct Plan {
    domain: Domain,
    pub(crate) steps: Vec<(ActionId, StepCost)>,
}

/// One step of a [`Plan`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step<'a> {
    /// What to do.
    pub action: ActionRef<'a>,
    /// What it costs at this point of the plan.
    pub cost: StepCost,
}

impl Plan {
    /// An empty plan, in the memory of an old one if there is one.
    #[inline]
    pub(crate) fn reusing(old: Option<Self>, domain: &Domain) -> Self {
        let mut plan = old.unwrap_or_else(|| Self { domain: domain.clone(), steps: Vec::new() });
        if plan.domain != *domain {
            plan.domain = domain.clone();
        }
        plan.steps.clear();
        plan
    }

    /// The sum of its steps' total costs.
    #[inline]
    pub fn cost(&self) -> f64 {
        self.steps.iter().fold(0.0, |sum, (_, cost)| sum + cost.total)
    }

    /// The number of steps.
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Whether it has no steps, as only a checked plan can.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// The steps, in order.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = Step<'_>> + DoubleEndedIterator + Clone {
        self.steps
            .iter()
            .map(|&(action, cost)| Step { action: ActionRef::new(&self.domain, action), cost })
    }

    /// The ids of the steps' actions, in order.
    pub fn actions(&self) -> impl ExactSizeIterator<Item = ActionId> + DoubleEndedIterator + Clone {
        self.steps.iter().map(|&(action, _)| action)
    }

    /// The names of the steps' actions, in order.
    pub fn names(&self) -> Vec<&str> {
        self.steps().map(|step| step.action.name()).collect()
    }

    /// The state that the steps' effects lead to.
    ///
    /// # Errors
    /// As for [`ActionRef::apply`].
    pub fn outcome(&self, start: &State) -> Result<State, PlanError> {
        Replay::default().run(self, start).cloned()
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cost = (self.cost() * 1e4).round() / 1e4;
        write!(f, "{} (cost {cost})", self.names().join(" → "))
    }
}

impl fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.action.fmt(f)
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.steps()).finish()
    }
}
