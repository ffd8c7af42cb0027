use goap_core::{Answer, PlanError, Planner, Query};
use rayon::prelude::*;

/// Plans for each job on the threads of the present `rayon` pool. The answers come in the order of
/// the jobs, and are those that one [`Planner`] would give, whatever the number of threads.
///
/// ```
/// use goap_core::{Action, Domain, fact};
///
/// let domain = Domain::builder().fact("gold", 0).action(Action::new("work").adds("gold", 1)).build()?;
/// let goals = [domain.goal(fact("gold").at_least(2))?, domain.goal(fact("gold").at_least(5))?];
/// let start = domain.initial_state();
///
/// let answers = goap_agent::plan_batch(&goals, |goal| goal.query(&start));
/// assert_eq!(answers[1].clone()?.cost(), Some(5.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn plan_batch<'a, T: Sync>(
    jobs: &'a [T],
    query: impl Fn(&'a T) -> Query<'a> + Sync,
) -> Vec<Result<Answer, PlanError>> {
    jobs.par_iter()
        .map_init(Planner::new, |planner, job| planner.plan(query(job)).cloned())
        .collect()
}
