//! A look inside the planner, for tests and benchmarks.

use super::Techniques;
use crate::{Condition, Domain, Goal, ModelError, PlanError, Planner, Query, State};

/// As [`Domain::goal`], with some optimisations switched off.
///
/// # Errors
/// As for `Domain::goal`.
pub fn goal_with(
    domain: &Domain,
    condition: Condition,
    techniques: Techniques,
) -> Result<Goal, ModelError> {
    Goal::compile(domain, condition, techniques)
}

/// The heuristic's estimate, within a search for this query, for each of the states, which must
/// be reachable from the query's own. An infinite estimate claims that no plan exists.
///
/// # Errors
/// The query or the states mix domains.
pub fn estimates(query: Query<'_>, states: &[State]) -> Result<Vec<f64>, PlanError> {
    let mut planner = Planner::new();
    planner.start(query)?;
    states.iter().try_for_each(|state| query.goal.domain().check_same(state.domain()))?;
    Ok(planner.inside().estimates(&query, states))
}

/// How many states the planner's last search for this goal stored, and the bytes that they take
/// beyond their packed values.
pub fn footprint(planner: &mut Planner, goal: &Goal) -> (usize, usize) {
    planner.inside().footprint(goal.0.task.layout.words)
}
