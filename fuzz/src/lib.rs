//! What the fuzz targets share.

use goap_core::{Answer, Limits, Planner, Verdict};
use goap_formats::{LoadError, Problem};

/// Renders the error, or else plans briefly and checks the plan. Gives the names of its steps.
pub fn exercise(loaded: Result<&Problem, &LoadError>) -> Option<Vec<String>> {
    let problem = loaded.map_err(|error| error.annotated(false)).ok()?;
    problem.playbook().build().expect("loading has checked the playbook");
    let limits = Limits { effort: 300, memory: 16 << 20 };
    let query = problem.goal.query(&problem.start).limits(limits);
    let mut planner = Planner::new();
    let Answer::Solved(plan) = planner.plan(query).ok()? else { return None };
    assert!(matches!(query.check(plan.actions()), Ok(Verdict::Valid(_))), "{plan}");
    plan.actions().map(|id| Some(problem.domain.get(id)?.name().into())).collect()
}
