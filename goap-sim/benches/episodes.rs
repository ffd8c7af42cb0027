//! How a simulation's time, memory and results grow with its episodes.

use std::{error::Error, time::Instant};

use goap_enrich::Learner;
use goap_formats::Problem;
use goap_sim::{Scenario, Simulation};

const RUNS: u32 = 2;

fn main() -> Result<(), Box<dyn Error>> {
    let problem = Problem::from_toml(include_str!("../../examples/warehouse.toml"))?;
    println!(
        "{:>9}{:>12}{:>8}{:>14}{:>12}",
        "episodes", "µs each", "ratio", "heap, KiB", "JSON, KiB"
    );
    let mut first = None;
    for episodes in [1_000, 10_000, 100_000] {
        let (runs, each_run) = (Some(RUNS), Some(episodes / RUNS));
        let scenario = Scenario { runs, episodes: each_run, ..problem.sections.simulation.clone() };
        let simulation =
            Simulation::new(&problem.playbook().build()?, Learner::default(), &scenario, 1)?;

        // The heap is that of this thread, which plays one run at a time as the others do.
        let (began, mut results) = (Instant::now(), None);
        let heap = allocation_counter::measure(|| results = Some(simulation.run(|| ())));
        let micros = began.elapsed().as_secs_f64() * 1e6 / simulation.total_episodes() as f64;

        let ratio = micros / *first.get_or_insert(micros);
        let json = serde_json::to_vec(&results.transpose()?)?.len() / 1024;
        println!("{episodes:>9}{micros:>12.1}{ratio:>8.2}{:>14}{json:>12}", heap.bytes_max / 1024);
    }
    Ok(())
}
