//! Behaviour of the learner.

mod adaptive;
mod enrichment;
mod saving;
mod similar;
mod worlds;

use goap_cbr::{Attempt, CaseRef, Context, Time};
use goap_enrich::{Estimate, Learner, Query, Settings};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

const NOTHING: &Context = Context::EMPTY;

fn seeded(seed: u64) -> Pcg64Mcg {
    Pcg64Mcg::seed_from_u64(seed)
}

fn learner(settings: serde_json::Value) -> Learner {
    Learner::new(serde_json::from_value::<Settings>(settings).unwrap()).unwrap()
}

/// Cases are ten minutes apart, so that none is taken for a retry.
fn now(learner: &Learner) -> Time {
    Time::from_ticks(600 * learner.cases().recorded())
}

fn record(learner: &mut Learner, action: &str, context: &Context, worked: bool) {
    learner.record(CaseRef::new(now(learner), context, &[Attempt::new(action, worked)]));
}

fn estimate(learner: &Learner, action: &str, context: &Context) -> Estimate {
    learner.estimate(Query::new(action, context, now(learner)))
}

fn rate(learner: &Learner, action: &str, context: &Context) -> f64 {
    estimate(learner, action, context).success_rate
}

/// A context with `rain`, `load` and two features that never matter.
fn outing(rng: &mut Pcg64Mcg) -> (Context, bool, f64) {
    let (rain, load) = (rng.random(), rng.random_range(0.0..200.0));
    let context = Context::new().with("rain", rain).with("load", load);
    let colour = ["red", "green", "blue"][rng.random_range(0..3)];
    (context.with("colour", colour).with("noise", rng.random::<f64>()), rain, load)
}
