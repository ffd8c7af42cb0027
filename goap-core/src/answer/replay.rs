//! Applies steps one after another, in memory that is reused.

use super::Plan;
use crate::{ActionRef, PlanError, State};

/// The state so far, and room for the next.
#[derive(Clone, Debug, Default)]
pub struct Replay(Option<[State; 2]>);

/// A replay under way.
pub struct Walk<'a> {
    pub state: &'a mut State,
    next: &'a mut State,
}

impl Replay {
    #[inline]
    pub fn begin(&mut self, start: &State) -> Walk<'_> {
        let [state, next] = self.0.get_or_insert_with(|| [start.clone(), start.clone()]);
        state.clone_from(start);
        Walk { state, next }
    }

    pub fn run(&mut self, plan: &Plan, start: &State) -> Result<&State, PlanError> {
        let mut walk = self.begin(start);
        plan.steps().try_for_each(|step| walk.take(step.action))?;
        Ok(walk.state)
    }
}

impl Walk<'_> {
    #[inline]
    pub fn take(&mut self, action: ActionRef<'_>) -> Result<(), PlanError> {
        action.apply(self.state, self.next)?;
        std::mem::swap(&mut self.state, &mut self.next);
        Ok(())
    }
}
