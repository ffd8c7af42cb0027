use std::{error::Error, future::ready};

use goap_agent::PartialOrder;
use goap_core::{ActionRef, Answer, Limits, Multipliers};

use super::{NoTree, Prospect, Request, TreePlanner};
use crate::PlanNode;

/// Finds the plan with the least expected cost, gives each action to its most reliable worker,
/// and runs at once the steps that do not depend on each other.
///
/// It searches on the thread that polls the run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Goap {
    /// Where a search gives up.
    pub limits: Limits,
}

impl TreePlanner for Goap {
    fn plan(&self, request: &Request<'_>) -> impl Future<Output = Result<PlanNode, NoTree>> + Send {
        ready(self.decompose(request).map_err(|error| NoTree::Unable(error.to_string())))
    }
}

impl Goap {
    fn decompose(&self, request: &Request<'_>) -> Result<PlanNode, Box<dyn Error>> {
        let (goal, state) = request.goal.ok_or("GOAP needs a task with a goal")?;
        let domain = goal.domain();
        let mut best: Vec<Option<&Prospect<'_>>> = vec![None; domain.actions().len()];
        let mut multipliers = Multipliers::new(domain);
        for prospect in request.prospects {
            if let Some(action) = prospect.action
                && best[action.index()].is_none_or(|best| prospect.multiplier < best.multiplier)
            {
                best[action.index()] = Some(prospect);
                multipliers.set(action, prospect.multiplier)?;
            }
        }
        let unstaffed: Vec<_> =
            domain.actions().map(ActionRef::id).filter(|id| best[id.index()].is_none()).collect();
        let query = goal.query(state).multipliers(&multipliers).disabled(&unstaffed);
        let actions: Vec<_> = match query.limits(self.limits).plan()? {
            Answer::Solved(plan) => plan.actions().collect(),
            Answer::AlreadyMet => Vec::new(),
            Answer::Impossible(why) => return Err(why.to_string().into()),
            Answer::Limit(why) => return Err(why.to_string().into()),
        };

        let prefix = request.history.revisions;
        let step = |&index: &usize| {
            let (action, prospect) = (domain.get(actions[index])?, best[actions[index].index()]?);
            let id = format!("{prefix}.{}", index + 1);
            Some(PlanNode::step(id, prospect.role, action.name()).with_action(action.name()))
        };
        let waves = PartialOrder::new(state, actions.iter().copied())?.waves();
        let stages = waves.iter().filter_map(|wave| match wave.as_slice() {
            [only] => step(only),
            _ => Some(PlanNode::parallel(
                format!("{prefix}.wave{}", wave.first()? + 1),
                wave.iter().filter_map(step),
            )),
        });
        let mut tree = PlanNode::sequence(prefix.to_string(), stages);
        if request.constraints.max_depth < 3 {
            tree.children = tree.steps().cloned().collect();
        }
        Ok(PlanNode { description: request.task.into(), ..tree })
    }
}
