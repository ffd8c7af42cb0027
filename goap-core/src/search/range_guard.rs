//! The search leaves some counters out and saturates others, so it cannot see them leave their
//! range. This tells, without replaying a plan, that they surely do not.

use crate::{
    FactId, State,
    model::{
        number,
        rules::{Facts, UNKNOWN},
    },
    task::Task,
};

#[derive(Debug)]
pub struct RangeGuard {
    /// The facts that such counters can get their values from.
    sources: Vec<FactId>,
    /// The most that one step sets or adds.
    stride: u64,
}

impl RangeGuard {
    pub fn new(task: &Task) -> Self {
        let rules =
            || task.operators.iter().map(|operator| &task.domain.0.rules[operator.action.index()]);
        let is_followed =
            |fact| task.layout.var_of(fact).is_some_and(|var| task.layout.variable(var).is_exact());
        let counters =
            rules().flat_map(|rule| &rule.changes).filter(|change| change.is_arithmetic());
        let mut sources: Vec<_> =
            counters.map(|change| change.fact).filter(|&fact| !is_followed(fact)).collect();
        sources.sort_unstable();
        sources.dedup();
        let strides = rules().map(|rule| {
            let changes =
                rule.changes.iter().filter(|change| sources.binary_search(&change.fact).is_ok());
            let sizes = changes
                .map(|change| change.delta().or(change.constant()).map_or(u64::MAX, magnitude));
            sizes.fold(0, u64::saturating_add)
        });
        Self { stride: strides.max().unwrap_or(0), sources }
    }

    #[inline]
    pub fn is_safe(&self, start: &State, steps: usize) -> bool {
        let room = (number::MAX as u64).checked_sub(self.stride.saturating_mul(steps as u64));
        room.is_some_and(|room| self.sources.iter().all(|&fact| magnitude(start.raw(fact)) <= room))
    }
}

#[inline]
fn magnitude(raw: i64) -> u64 {
    if raw == UNKNOWN { 0 } else { raw.unsigned_abs() }
}
