//! Replays a tree against the task's domain.

use std::collections::HashSet;

use goap_agent::{Link, PartialOrder, Remember};
use goap_core::{ActionId, Domain, State, Verdict};

use super::{Course, Run};
use crate::PlanNode;

impl<M: Remember> Run<'_, M> {
    /// Checks that the tree reaches the goal however its parallel steps fall, and prices them.
    pub(super) fn replay(&self, course: &mut Course) -> Result<(), String> {
        let (Some((goal, _)), Some(state)) = (&self.task.goal, &self.state) else { return Ok(()) };
        for step in course.pending_mut() {
            let action = self.resolve(&step.node, goal.domain());
            step.action = Some(action.map_err(|why| format!("step {:?}: {why}", step.node.id))?);
        }
        self.pass_over_repeats(course, state);

        let steps: Vec<_> = course.pending().collect();
        let actions = || steps.iter().filter_map(|(_, step)| step.action);
        let plan = match goal.query(state).check(actions()).map_err(|error| error.to_string())? {
            Verdict::Valid(plan) => plan,
            Verdict::Invalid(violation) => return Err(violation.to_string()),
        };
        let order = PartialOrder::new(state, actions()).map_err(|error| error.to_string())?;
        for edge in order.graph().raw_edges() {
            let (first, second) = (steps[edge.source().index()], steps[edge.target().index()]);
            if course.are_parallel(first.0, second.0) {
                let (Link::Causal(fact) | Link::Threat(fact)) = edge.weight;
                let [first, second] =
                    [first, second].map(|(_, step)| step.node.action.as_deref().unwrap_or(""));
                let fact = goal.domain().fact_name(fact);
                return Err(format!(
                    "`{first}` and `{second}` cannot run in parallel: their order matters to `{fact}`"
                ));
            }
        }
        for (step, priced) in course.pending_mut().zip(plan.steps()) {
            step.declared = priced.cost.total;
        }
        Ok(())
    }

    fn resolve(&self, step: &PlanNode, domain: &Domain) -> Result<ActionId, String> {
        let name = step.action.as_deref().ok_or("it names no action")?;
        let action = domain.action(name).map_err(|error| error.to_string())?;
        match self.runner.workers.get(step.role()) {
            Some(worker) if worker.can_perform(action) => Ok(action.id()),
            _ => Err(format!("{:?} does not perform `{name}`", step.role())),
        }
    }

    /// Drops each step whose action has finished before, and would now change nothing.
    fn pass_over_repeats(&self, course: &mut Course, state: &State) {
        let finished = self.history.finished.iter();
        let finished: HashSet<_> = finished.map(|done| &done.step.action).collect();
        let (mut before, mut after) = (state.clone(), state.clone());
        course.pass_over(|step| {
            let action = step.action.and_then(|id| state.domain().get(id));
            if action.is_none_or(|action| action.apply(&before, &mut after).is_err()) {
                return false;
            }
            std::mem::swap(&mut before, &mut after);
            before == after && finished.contains(&step.node.action)
        });
    }
}
