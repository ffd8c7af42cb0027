//! What tests and benchmarks may see of a search.

use super::Work;
use crate::{
    Query, State,
    heuristic::{Allowance, Builder, Cuts, Lookup},
    search::{
        astar::{AStar, Job},
        guides::Quick,
        race::Race,
    },
    techniques::Lanes,
};

impl Work {
    /// The best of the heuristics' estimates for each state. With both lanes and no patience,
    /// those of a long search are among them, after a few generations of tables.
    pub fn estimates(&mut self, query: &Query<'_>, states: &[State]) -> Vec<f64> {
        let allowance = Allowance { bytes: 1 << 20, smooth: true };
        let job = Job { goal: &query.goal.0, start: query.state, prices: &self.prices, data: None };
        let (task, costs) = (&job.goal.task, job.least_costs());
        let pack = |state| {
            let mut packed = Vec::new();
            task.layout.pack(state, &mut packed);
            packed
        };
        let (start, states): (_, Vec<_>) = (pack(query.state), states.iter().map(pack).collect());
        let mut long = (Race::is_possible(job, query.manner)
            && !job.goal.techniques.patience
            && job.goal.techniques.lanes == Lanes::Both)
            .then(|| {
                (Builder::new(task, &start, &costs, allowance), Cuts::new(task, &costs, allowance))
            });
        if let Some((builder, _)) = &mut long {
            while !builder.is_done() && builder.generation() < 3 {
                builder.step(
                    &|pick| states.get(pick as usize % states.len().max(1)).unwrap_or(&start),
                    0,
                );
            }
        }
        let estimate = |(id, state): (u32, &Vec<u64>)| {
            let quick = Quick { job, memory: &mut self.attempt.quick }.judge(state);
            let Some((builder, cuts)) = &mut long else { return quick };
            // Some states are reached only by irrelevant actions, so no search meets them.
            let partitions = Some(builder.partitions()).filter(|all| all.factors.cover(state));
            let tables = partitions
                .map_or(0.0, |all| Lookup::default().review(all, state, f64::INFINITY, &mut 0));
            let cuts = cuts
                .as_mut()
                .map_or(0.0, |cuts| cuts.review(id, None, state, f64::INFINITY, &mut 0));
            quick.max(tables).max(cuts)
        };
        (0..).zip(&states).map(estimate).collect()
    }

    /// The states stored, and the bytes that they take beyond their packed values.
    pub fn footprint(&self, words: usize) -> (usize, usize) {
        let lanes = self.attempt.race.iter().flat_map(|race| race.searches());
        let searches: Vec<_> =
            lanes.chain(self.attempt.race.is_none().then_some(&self.attempt.short)).collect();
        let states = searches.iter().map(|search| search.registry.nodes.len()).sum();
        (states, searches.into_iter().map(AStar::bytes).sum::<usize>() - 8 * words * states)
    }
}
