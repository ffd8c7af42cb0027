//! One plan for a problem, made as an agent would make its first.

use std::time::Instant;

use goap_agent::PartialOrder;
use goap_core::{ActionRef, Planner, Query, State};
use goap_formats::Problem;

use crate::{
    error::Error,
    limits::SearchLimits,
    report::{Outcome, Report, Solved},
    watch::Watch,
};

/// Finer actions come in only when there is no plan without them.
pub fn plan<'a>(
    problem: &'a Problem,
    planner: &mut Planner,
    query: Query<'_>,
    limits: SearchLimits,
    mut watch: Option<&mut Watch>,
) -> Result<Report<'a>, Error> {
    let (started, mut exclusions) = (Instant::now(), problem.exclusions().iter());
    let mut search = |excluded: Option<&Vec<_>>| {
        let query = query.disabled(excluded.map_or(&[], Vec::as_slice));
        limits.after(started.elapsed()).search(
            planner,
            &problem.domain,
            query,
            watch.as_deref_mut(),
        )
    };
    let mut report = search(exclusions.next())?;
    while let (Outcome::NoPlan { .. }, Some(excluded)) = (&report.outcome, exclusions.next()) {
        let next = search(Some(excluded))?;
        report = Report { expanded: report.expanded + next.expanded, ..next };
    }
    Ok(report)
}

/// Adds the partial order of the plan, if there is one.
pub fn add_order(report: &mut Report<'_>, start: &State) -> Result<(), Error> {
    if let Outcome::Solved(plan) = &mut report.outcome {
        plan.order = Some(order(plan, start)?.into());
    }
    Ok(())
}

pub fn order(plan: &Solved<'_>, start: &State) -> Result<PartialOrder, Error> {
    let steps = plan.steps.iter().map(|name| start.domain().action(name).map(ActionRef::id));
    Ok(PartialOrder::new(start, steps.collect::<Result<Vec<_>, _>>()?)?)
}
