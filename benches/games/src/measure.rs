//! What the benchmarks share in taking and summing up their figures.

use std::{env, process, time::Instant};

/// The seed on the command line, or 1. Ends the program if it is not a number.
pub fn seed_argument() -> u64 {
    // `cargo bench` passes a flag of its own.
    let Some(text) = env::args().skip(1).find(|argument| argument != "--bench") else { return 1 };
    text.parse().unwrap_or_else(|_| {
        eprintln!("the only argument is a seed, a whole number, but this is `{text}`");
        process::exit(2)
    })
}

/// Runs the work, and gives its result and the microseconds that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    let result = std::hint::black_box(work());
    (result, began.elapsed().as_secs_f64() * 1e6)
}

/// The middle value, or the upper of the middle two. There must be at least one.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The mean that suits ratios.
pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let logarithms: Vec<_> = values.into_iter().map(f64::ln).collect();
    (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp()
}

/// Whether two plans cost the same, but for rounding.
pub fn same_cost(one: f64, other: f64) -> bool {
    (one - other).abs() <= 1e-9 * one.min(other)
}
