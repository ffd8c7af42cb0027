//! What each operator costs in one query.

use std::borrow::Cow;

use super::astar::Job;
use crate::{
    ActionId, ActionRef, Multipliers, PlanError, StepCost,
    model::price::Learned,
    model::price::price,
    task::Task,
    task::{OpId, Operator, View},
};

#[derive(Clone, Debug, Default)]
pub struct Prices {
    /// The cost, or for a dynamic one its lower bound; infinite if the operator is switched off.
    pub least: Vec<f64>,
    pub learned: Vec<Learned>,
    /// One bit for each operator that is not switched off.
    pub enabled: Vec<u64>,
    /// Nothing is learned, and nothing is switched off.
    pub are_declared: bool,
}

impl Prices {
    #[inline]
    pub fn load(&mut self, task: &Task, multipliers: Option<&Multipliers>) {
        let count = task.operators.len();
        self.least.resize(count, 0.0);
        self.learned.resize(count, Learned::NOTHING);
        let rows = self.least.iter_mut().zip(&mut self.learned).zip(&task.operators);
        for ((least, learned), operator) in rows {
            *learned =
                multipliers.map_or(Learned::NOTHING, |multipliers| multipliers.of(operator.action));
            *least = operator.tariff.expected(operator.tariff.least, *learned);
        }
        self.are_declared = multipliers.is_none();
        self.enabled.clear();
        self.enabled.resize(count.div_ceil(64), u64::MAX);
    }

    pub fn disable(&mut self, task: &Task, action: ActionId) {
        self.are_declared = false;
        for op in task.operators_of(action) {
            self.least[op] = f64::INFINITY;
            self.enabled[op / 64] &= !(1 << (op % 64));
        }
    }
}

impl Job<'_> {
    /// The cost of the operator in this state, if it has one.
    #[inline(always)]
    pub fn step(self, op: OpId, view: &View<'_>) -> Result<Option<StepCost>, PlanError> {
        let task = &self.goal.task;
        let (operator, learned) = (task.operator(op), self.prices.learned[op as usize]);
        if operator.has_dynamic_cost {
            return price(ActionRef::new(&task.domain, operator.action), view, learned, self.data);
        }
        Ok(Some(operator.tariff.layered(operator.tariff.fixed, 0.0, learned)))
    }

    /// The lower bounds that heuristics work with.
    #[inline]
    pub fn least_costs(&self) -> Cow<'_, [f64]> {
        let (least, operators) = (&self.prices.least, &self.goal.task.operators);
        if self.goal.techniques.learned_heuristic {
            return least.into();
        }
        let unlearned = |(&least, op): (&f64, &Operator)| {
            if least.is_finite() { least.min(op.tariff.least) } else { least }
        };
        least.iter().zip(operators).map(unlearned).collect()
    }
}
