//! Replays given steps against a state.

use std::fmt;

use foldhash::HashMap;
use serde::Serialize;

use super::{Plan, Unmet, unmet::listed};
use crate::{ActionId, PlanError, Query, State, model::rules::Formula};

/// What [`Query::check`] finds.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// The steps reach the goal, at these costs.
    Valid(Plan),
    /// They do not.
    Invalid(Violation),
}

/// The first thing that goes wrong in a list of steps.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Violation {
    /// How many steps were sound before it.
    pub step: usize,
    /// The name of the action at fault, if one is.
    pub action: Option<String>,
    /// What kind of thing goes wrong.
    pub breach: Breach,
    /// The comparisons that fail there.
    pub unmet: Vec<Unmet>,
}

/// A kind of [`Violation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Breach {
    /// The action's precondition does not hold.
    Precondition,
    /// The action is switched off, is vetoed or has no finite cost.
    Unavailable,
    /// An invariant fails after the action or, with no action, at the start.
    Invariant,
    /// The goal does not hold at the end.
    Goal,
}

impl Query<'_> {
    /// Checks whether these steps lead from the query's state to its goal, and prices them.
    ///
    /// # Errors
    /// As for [`Planner::plan`](crate::Planner::plan).
    pub fn check(self, steps: impl IntoIterator<Item = ActionId>) -> Result<Verdict, PlanError> {
        self.check_domain()?;
        let (goal, domain) = (&self.goal.0, self.goal.domain());
        let invalid = |step, action: Option<&str>, breach, formula: &Formula, state: &State| {
            let unmet = Unmet::all(formula, state, &goal.strangers);
            Ok(Verdict::Invalid(Violation { step, action: action.map(Into::into), breach, unmet }))
        };
        let invariant = &domain.0.invariant;
        if !invariant.holds(self.state) {
            return invalid(0, None, Breach::Invariant, invariant, self.state);
        }
        let mut off: HashMap<_, _> = self.disabled.iter().map(|&id| (id, true)).collect();
        let mut plan = Plan::reusing(None, domain);
        let (mut state, mut next) = (self.state.clone(), self.state.clone());
        for (index, id) in steps.into_iter().enumerate() {
            let action = domain.get(id).ok_or(PlanError::OtherDomain)?;
            let name = Some(action.name());
            if !action.can_run(&state) {
                return invalid(
                    index,
                    name,
                    Breach::Precondition,
                    &action.rule().precondition,
                    &state,
                );
            }
            let is_off = *off
                .entry(id)
                .or_insert_with(|| self.host.veto.is_some_and(|forbids| forbids(action)));
            let cost =
                if is_off { None } else { action.price(&state, self.multipliers, self.host)? };
            let Some(cost) = cost else {
                return invalid(index, name, Breach::Unavailable, &Formula::default(), &state);
            };
            action.apply(&state, &mut next)?;
            std::mem::swap(&mut state, &mut next);
            if !invariant.holds(&state) {
                return invalid(index, name, Breach::Invariant, invariant, &state);
            }
            plan.steps.push((id, cost));
        }
        if !self.goal.is_met(&state) {
            return invalid(plan.len(), None, Breach::Goal, &goal.formula, &state);
        }
        Ok(Verdict::Valid(plan))
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.action {
            Some(action) => write!(f, "step {}, `{action}`, ", self.step + 1)?,
            None if self.breach == Breach::Goal => f.write_str("after the last step, ")?,
            None => f.write_str("the start state ")?,
        }
        let unmet = listed(&self.unmet);
        match self.breach {
            Breach::Precondition => write!(f, "needs {unmet}"),
            Breach::Unavailable => f.write_str("is not available"),
            Breach::Invariant => write!(f, "breaks an invariant: {unmet}"),
            Breach::Goal => write!(f, "the goal still needs {unmet}"),
        }
    }
}
