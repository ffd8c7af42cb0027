//! The HNSW graph against an exact scan, on embeddings that cluster by topic.
//!
//! Building the graph takes minutes.

use goap_cbr::{Attempt, Case, Context, Feature, Time};
use goap_enrich::{Learner, Query};
use goap_games::measure::{median, timed};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

const LENGTH: usize = 256;
const CASES: u64 = 100_000;
const TOPICS: usize = 2500;
const QUERIES: usize = 200;

fn main() {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    let topics: Vec<[f32; LENGTH]> =
        (0..TOPICS).map(|_| [(); LENGTH].map(|()| rng.random_range(-1.0..1.0))).collect();
    let mut task = || {
        let topic = rng.random_range(0..TOPICS);
        let vector = topics[topic].map(|x| x + rng.random_range(-0.3..0.3));
        let worked = rng.random_bool(if topic % 3 == 0 { 0.3 } else { 0.9 });
        (Context::new().with("task", Feature::embedding(vector)), worked)
    };
    let mut graph = Learner::default();
    let ((), building) = timed(|| {
        for tick in 0..CASES {
            let (context, worked) = task();
            graph.record(
                &Case::new(Time::from_ticks(tick), context).with(Attempt::new("code", worked)),
            );
        }
    });
    // A copy has no graph until it records more cases.
    let exact = graph.clone();
    let (mut speedups, mut found, mut wanted, mut error) = (Vec::new(), 0, 0, 0.0);
    for _ in 0..QUERIES {
        let context = task().0;
        let query = Query::new("code", &context, Time::from_ticks(CASES));
        let [(near, quick), (truth, slow)] =
            [&graph, &exact].map(|learner| timed(|| learner.estimate(query).multiplier));
        speedups.push(slow / quick);
        error += (near / truth - 1.0).abs() / QUERIES as f64;
        found += graph.cases().nearest(&context, None, usize::MAX).len();
        wanted += exact.cases().nearest(&context, None, usize::MAX).len();
    }
    println!(
        "{CASES} vectors of {LENGTH} numbers, {:.0} µs a case to record",
        building / CASES as f64
    );
    println!("the graph is {:.1}× as fast as a scan", median(speedups));
    println!(
        "recall {:.3}; multipliers differ by {:.2}%",
        found as f64 / wanted as f64,
        100.0 * error
    );
}
