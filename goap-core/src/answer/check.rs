//! Checks given steps against a state.

use std::fmt;

use foldhash::HashMap;
use serde::Serialize;

use super::{Need, Plan, Replay, unmet::listed};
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
    /// All that is missing there.
    pub unmet: Vec<Need>,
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
        Verifier::default().run(self, steps).cloned()
    }
}

/// The memory of a check.
#[derive(Clone, Debug, Default)]
pub struct Verifier {
    replay: Replay,
    /// What the veto said, so that it is asked once about each action.
    vetoed: HashMap<ActionId, bool>,
    verdict: Option<Verdict>,
    spare: Option<Plan>,
}

impl Verifier {
    pub fn run(
        &mut self,
        query: Query<'_>,
        steps: impl IntoIterator<Item = ActionId>,
    ) -> Result<&Verdict, PlanError> {
        query.check_domain()?;
        if let Some(Verdict::Valid(plan)) = self.verdict.take() {
            self.spare = Some(plan);
        }
        let mut plan = Plan::reusing(self.spare.take(), query.goal.domain());
        let verdict = match self.follow(query, &mut steps.into_iter(), &mut plan)? {
            None => Verdict::Valid(plan),
            Some(violation) => {
                self.spare = Some(plan);
                Verdict::Invalid(violation)
            }
        };
        Ok(self.verdict.insert(verdict))
    }

    fn follow(
        &mut self,
        query: Query<'_>,
        steps: &mut dyn Iterator<Item = ActionId>,
        plan: &mut Plan,
    ) -> Result<Option<Violation>, PlanError> {
        let (goal, domain) = (&query.goal.0, query.goal.domain());
        let violation = |step, action: Option<&str>, breach, formula: &Formula, state: &State| {
            let unmet = Need::all(formula, state, &goal.strangers);
            Ok(Some(Violation { step, action: action.map(Into::into), breach, unmet }))
        };
        let invariant = &domain.0.invariant;
        if !invariant.holds(query.state) {
            return violation(0, None, Breach::Invariant, invariant, query.state);
        }
        let mut walk = self.replay.begin(query.state);
        self.vetoed.clear();
        for (index, id) in steps.enumerate() {
            let action = domain.get(id).ok_or(PlanError::OtherDomain)?;
            let (name, state) = (Some(action.name()), &*walk.state);
            if !action.can_run(state) {
                return violation(
                    index,
                    name,
                    Breach::Precondition,
                    &action.rule().precondition,
                    state,
                );
            }
            let is_off = query.disabled.contains(&id)
                || query.host.veto.is_some_and(|forbids| {
                    *self.vetoed.entry(id).or_insert_with(|| forbids(action))
                });
            let cost =
                if is_off { None } else { action.price(state, query.multipliers, query.host)? };
            let Some(cost) = cost else {
                return violation(index, name, Breach::Unavailable, &Formula::default(), state);
            };
            walk.take(action)?;
            if !invariant.holds(walk.state) {
                return violation(index, name, Breach::Invariant, invariant, walk.state);
            }
            plan.steps.push((id, cost));
        }
        if !query.goal.is_met(walk.state) {
            return violation(plan.len(), None, Breach::Goal, &goal.formula, walk.state);
        }
        Ok(None)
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
