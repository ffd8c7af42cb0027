//! What each operator costs in one query.

use crate::{ActionId, Multipliers, model::price::Learned, task::Task};

#[derive(Clone, Debug, Default)]
pub struct Prices {
    /// The cost, or for a dynamic one its lower bound; infinite if the operator is switched off.
    pub least: Vec<f64>,
    pub learned: Vec<Learned>,
    /// One bit for each operator that is not switched off.
    pub enabled: Vec<u64>,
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
        self.enabled.clear();
        self.enabled.resize(count.div_ceil(64), u64::MAX);
    }

    pub fn disable(&mut self, task: &Task, action: ActionId) {
        for op in task.operators_of(action) {
            self.least[op] = f64::INFINITY;
            self.enabled[op / 64] &= !(1 << (op % 64));
        }
    }

    /// Bounds that make no use of multipliers above 1.
    pub fn without_learning(&self, task: &Task) -> Vec<f64> {
        let both = self.least.iter().zip(&task.operators);
        both.map(|(&least, op)| if least.is_finite() { least.min(op.tariff.least) } else { least })
            .collect()
    }
}
