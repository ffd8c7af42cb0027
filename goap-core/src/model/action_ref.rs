use std::fmt;

use super::{
    ActionId, Domain, Multipliers, State, StepCost,
    price::{Learned, price},
    rules::Rule,
};
use crate::{Host, PlanError};

/// An action of a built [`Domain`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ActionRef<'a> {
    domain: &'a Domain,
    id: ActionId,
}

impl<'a> ActionRef<'a> {
    #[inline]
    pub(crate) fn new(domain: &'a Domain, id: ActionId) -> Self {
        Self { domain, id }
    }

    #[inline]
    pub(crate) fn rule(self) -> &'a Rule {
        &self.domain.0.rules[self.id.index()]
    }

    /// The domain that it belongs to.
    pub fn domain(self) -> &'a Domain {
        self.domain
    }

    /// Its id.
    #[inline]
    pub fn id(self) -> ActionId {
        self.id
    }

    /// Its full name: `goto(kitchen)`.
    #[inline]
    pub fn name(self) -> &'a str {
        &self.rule().terms.name
    }

    /// Its name without arguments: `goto`.
    pub fn schema(self) -> &'a str {
        &self.rule().terms.schema
    }

    /// Its arguments: `["kitchen"]`.
    #[inline]
    pub fn arguments(self) -> &'a [String] {
        &self.rule().terms.arguments
    }

    /// Its static cost.
    #[inline]
    pub fn cost(self) -> f64 {
        self.rule().terms.cost
    }

    /// What a failure costs beyond trying again.
    pub fn failure_cost(self) -> f64 {
        self.rule().terms.failure_cost
    }

    /// Its declared risk, from 0 to 1.
    #[inline]
    pub fn risk(self) -> f64 {
        self.rule().terms.risk
    }

    /// Whether its precondition holds. It never does in a state of another domain.
    pub fn can_run(self, state: &State) -> bool {
        state.domain() == self.domain && self.rule().precondition.holds(state)
    }

    /// Makes `after` the state that its effects give from `before`, whether or not it can run.
    ///
    /// # Errors
    /// `before` is of another domain, or a number leaves its range.
    pub fn apply(self, before: &State, after: &mut State) -> Result<(), PlanError> {
        self.domain.check_same(before.domain())?;
        after.clone_from(before);
        for change in self.rule().changes.iter().filter(|change| change.when.holds(before)) {
            let value = &mut after.values[change.fact.index()];
            *value = change.outcome(*value, before).map_err(|_| PlanError::OutOfRange {
                action: self.name().into(),
                fact: self.domain.fact_name(change.fact).into(),
            })?;
        }
        Ok(())
    }

    /// What it costs in this state; `None` if it has no finite cost there.
    ///
    /// # Errors
    /// The state or the multipliers are of another domain, or its cost function misbehaves.
    pub fn price(
        self,
        state: &State,
        multipliers: Option<&Multipliers>,
        host: Host<'_>,
    ) -> Result<Option<StepCost>, PlanError> {
        self.domain.check_same(state.domain())?;
        multipliers.map_or(Ok(()), |multipliers| self.domain.check_same(&multipliers.domain))?;
        let learned = multipliers.map_or(Learned::NOTHING, |multipliers| multipliers.of(self.id));
        price(self, state, learned, host.data)
    }
}

impl Domain {
    #[inline]
    pub(crate) fn check_same(&self, other: &Self) -> Result<(), PlanError> {
        if self == other { Ok(()) } else { Err(PlanError::OtherDomain) }
    }
}

impl From<ActionRef<'_>> for ActionId {
    fn from(action: ActionRef<'_>) -> Self {
        action.id
    }
}

impl fmt::Display for ActionRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for ActionRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
