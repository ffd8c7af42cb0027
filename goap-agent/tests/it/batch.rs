//! Planning on several threads.

use goap_agent::plan_batch;
use goap_core::{Multipliers, Planner, fact};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::rig::river;

#[test]
fn any_number_of_threads_gives_the_answers_of_one_planner() {
    let domain = river(2).build().unwrap();
    let goal = domain.goal(fact("sold")).unwrap();
    let mut random = Pcg64::seed_from_u64(1);
    let job = |_| {
        let (mut state, mut costs) = (domain.initial_state(), Multipliers::new(&domain));
        for fact in domain.facts() {
            state.set(fact, random.random_bool(0.5)).unwrap();
        }
        for action in domain.actions() {
            costs.set(action.id(), random.random_range(1..3).into()).unwrap();
        }
        (state, costs)
    };
    let jobs: Vec<_> = (0..500).map(job).collect();
    let mut planner = Planner::new();
    let alone: Vec<_> = jobs
        .iter()
        .map(|job| planner.plan(goal.query(&job.0).multipliers(&job.1)).cloned())
        .collect();
    for threads in [1, 2, 7] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let batch =
            pool.install(|| plan_batch(&jobs, |job| goal.query(&job.0).multipliers(&job.1)));
        assert_eq!(batch, alone);
    }
}
