//! The cost of a step, in its three layers.

use std::{any::Any, cell::OnceCell};

use serde::{Deserialize, Serialize};

use super::{
    ActionRef, CostContext, Flaw, number,
    rules::{Facts, Function, Rule, UNKNOWN},
};
use crate::{CostFault, PlanError};

/// Far above any real cost, and low enough that no sum or product of costs overflows.
const MAX_COST: f64 = 1e100;

pub(crate) fn check_cost(given: f64) -> Result<(), Flaw> {
    check((0.0..=MAX_COST).contains(&given), given, "from 0 to 1e100")
}

pub(crate) fn check(ok: bool, given: f64, allowed: &'static str) -> Result<(), Flaw> {
    if ok { Ok(()) } else { Err(Flaw::OutOfBounds { given, allowed }) }
}

/// What one step costs. The three layers add up to the total.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepCost {
    /// The static cost, less the benefit.
    pub fixed: f64,
    /// What the state adds: extra costs, penalties, and the cost function's difference from the
    /// static cost, which can be negative.
    pub dynamic: f64,
    /// What learning adds: the expected retries and failures, and any correction of the cost.
    pub learned: f64,
    /// The action's learned multiplier.
    pub multiplier: f64,
    /// The cost that the planner minimises.
    pub total: f64,
}

impl StepCost {
    /// The cost without what was learned.
    #[inline]
    pub fn declared(&self) -> f64 {
        self.fixed + self.dynamic
    }
}

/// What is learned about one action.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Learned {
    pub multiplier: f64,
    pub scale: f64,
    /// The caller's own figure for one attempt; negative if there is none.
    pub cost: f64,
}

impl Learned {
    pub const NOTHING: Self = Self { multiplier: 1.0, scale: 1.0, cost: -1.0 };

    #[inline]
    fn effort(self, declared: f64) -> f64 {
        if self.cost < 0.0 { declared } else { self.cost }
    }
}

/// The parts of an action's cost that no state changes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tariff {
    /// The static cost of one attempt, less the benefit.
    pub fixed: f64,
    /// The least that one attempt costs in any state.
    pub least: f64,
    pub failure_cost: f64,
}

impl Tariff {
    #[inline]
    pub fn of(rule: &Rule) -> Self {
        let least = rule.function.as_ref().map_or(rule.terms.cost, |f| f.source.lower_bound);
        let share = 1.0 - rule.terms.benefit;
        Self {
            fixed: rule.terms.cost * share,
            least: least * share,
            failure_cost: rule.terms.failure_cost,
        }
    }

    /// The expected cost of trying until success, where one attempt costs `effort`.
    #[inline]
    pub fn expected(self, effort: f64, learned: Learned) -> f64 {
        learned.effort(effort) * learned.scale * learned.multiplier
            + (learned.multiplier - 1.0) * self.failure_cost
    }

    #[inline]
    pub fn layered(self, effort: f64, penalty: f64, learned: Learned) -> StepCost {
        let (effort, expected) = (learned.effort(effort), self.expected(effort, learned));
        StepCost {
            fixed: self.fixed,
            dynamic: effort - self.fixed + penalty,
            learned: expected - effort,
            multiplier: learned.multiplier,
            total: expected + penalty,
        }
    }
}

/// The cost of the action in this state; `None` if it has no finite cost there.
#[inline]
pub(crate) fn price(
    action: ActionRef<'_>,
    facts: &impl Facts,
    learned: Learned,
    data: Option<&dyn Any>,
) -> Result<Option<StepCost>, PlanError> {
    let rule = action.rule();
    let mut cost = match &rule.function {
        Some(function) => call(function, action, facts, data)
            .map_err(|fault| PlanError::Cost { action: action.name().into(), fault })?,
        None => rule.terms.cost,
    };
    for (condition, extra) in &rule.surcharges {
        cost += if condition.holds(facts) { *extra } else { 0.0 };
    }
    for rate in &rule.rates {
        let (value, origin) = (facts.raw(rate.fact), rate.origin.value(facts));
        if value == UNKNOWN || origin == UNKNOWN {
            return Ok(None);
        }
        cost += rate.per_unit * (number::to_float(value) - number::to_float(origin)).abs();
    }
    let unmet = rule.preferences.iter().filter(|(condition, _)| !condition.holds(facts));
    let penalty = unmet.fold(0.0, |sum, (_, penalty)| sum + penalty);
    let effort = cost * (1.0 - rule.terms.benefit);
    Ok((cost <= MAX_COST).then(|| Tariff::of(rule).layered(effort, penalty, learned)))
}

#[inline]
fn call(
    function: &Function,
    action: ActionRef<'_>,
    facts: &dyn Facts,
    data: Option<&dyn Any>,
) -> Result<f64, CostFault> {
    let declared = function.reads.as_deref();
    let context = CostContext { action, facts, declared, fault: OnceCell::new() };
    let cost = (function.source.callback)(&context, data)?;
    let bound = function.source.lower_bound;
    match context.fault.into_inner() {
        Some(fault) => Err(fault),
        None if cost >= bound => Ok(cost),
        None if cost.is_nan() => Err(CostFault::NotANumber),
        None if cost < 0.0 => Err(CostFault::Negative(cost)),
        None => Err(CostFault::BelowBound { cost, bound }),
    }
}
