use std::borrow::Borrow;

use goap_cbr::{Context, Feature, Name};
use goap_core::ActionId;

use crate::{Agent, AgentError, error::ensure_cost, mind::Terms};

/// The circumstances, and what the host lays down.
impl Agent {
    /// Sets a feature of the circumstances, such as the weather, that outcomes may depend on.
    pub fn set_feature(&mut self, name: impl Into<Name>, value: impl Into<Feature>) {
        if self.mind.features.set(name.into(), value.into()) {
            self.mind.notice_features();
        }
    }

    /// Replaces all such features.
    pub fn set_context(&mut self, context: impl Borrow<Context>) {
        if self.mind.features.replace(context.borrow()) {
            self.mind.notice_features();
        }
    }

    /// Has the next tick check the plan, and try again each aim that had none. Call it when the
    /// data or the veto lent to [`tick_with`](Self::tick_with) has changed.
    pub fn rethink(&mut self) {
        self.mind.rethink();
    }

    /// Rules these actions out, in place of those ruled out before.
    ///
    /// # Errors
    /// An id is past the domain's last action.
    pub fn set_forbidden(&mut self, actions: &[ActionId]) -> Result<(), AgentError> {
        self.set_terms(actions.iter().copied(), actions, |terms| &mut terms.forbidden)
    }

    /// Says which actions cannot start just now, as when another agent holds what they need. The
    /// agent takes another step of its plan first, or plans without them, or else waits.
    ///
    /// # Errors
    /// An id is past the domain's last action.
    pub fn set_unavailable(&mut self, actions: &[ActionId]) -> Result<(), AgentError> {
        self.set_terms(actions.iter().copied(), actions, |terms| &mut terms.unavailable)
    }

    /// Says what one attempt at each of these actions costs, in place of what is declared.
    ///
    /// # Errors
    /// An id is past the domain's last action, or a cost is negative or not finite.
    pub fn set_costs(&mut self, costs: &[(ActionId, f64)]) -> Result<(), AgentError> {
        costs.iter().try_for_each(|&(_, cost)| ensure_cost("a cost", cost))?;
        self.set_terms(costs.iter().map(|&(action, _)| action), costs, |terms| &mut terms.costs)
    }

    fn set_terms<T: Clone + PartialEq>(
        &mut self,
        mut actions: impl Iterator<Item = ActionId>,
        list: &[T],
        part: fn(&mut Terms) -> &mut Vec<T>,
    ) -> Result<(), AgentError> {
        actions.try_for_each(|action| self.playbook.0.action(action).map(drop))?;
        if self.mind.terms.is_none() && list.is_empty() {
            return Ok(());
        }
        let old = part(self.mind.terms.get_or_insert_default());
        if old != list {
            list.clone_into(old);
            self.mind.rethink();
        }
        Ok(())
    }

    /// For experiments only: the steps and the cost of the truly best plan, as the baseline of PEI
    /// in the next episode. Otherwise the baseline is the agent's own first plan.
    pub fn set_oracle_baseline(&mut self, steps: usize, cost: f64) {
        self.mind.terms.get_or_insert_default().oracle = Some((steps, cost.max(0.0)));
    }

    /// Counts a breach of the host's own rules against this episode's quality factor.
    pub fn note_violation(&mut self) {
        self.mind.episode.iter_mut().for_each(|episode| episode.meter.violation());
    }
}
