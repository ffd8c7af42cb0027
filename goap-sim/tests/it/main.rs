//! Simulations of problem files, through the public API.

mod faults;
mod mistakes;
mod odds;
mod scenarios;

use goap_enrich::Learner;
use goap_formats::Problem;
use goap_sim::{AgentResult, Contender, Results, Simulation, SimulationError};

/// Four steps in a line, then a bridge or a dearer ferry, and one more step.
const RIVER: &str = "
    state = { walked = 0, across = false, home = false }
    goal = { home = true }
    actions = [
        { name = 'walk', pre = { walked = { '<' = 4 } }, effects = { walked.add = 1 } },
        { name = 'bridge', cost = 2, failure_cost = 1, pre = { walked = 4 }, effects = { across = true } },
        { name = 'ferry', cost = 5, pre = { walked = 4 }, effects = { across = true } },
        { name = 'knock', pre = { across = true }, effects = { home = true } },
    ]
";

fn prepare(text: &str, seed: u64) -> Result<Simulation, SimulationError> {
    let problem = Problem::from_toml(text).unwrap();
    Simulation::new(
        &problem.playbook().build()?,
        Learner::default(),
        &problem.sections.simulation,
        seed,
    )
}

fn simulate(text: &str, seed: u64) -> Results {
    prepare(text, seed).unwrap().run(|| ()).unwrap()
}

/// The river, with these keys in its `[simulation]`.
fn river(episodes: u32, keys: &str) -> Results {
    simulate(&format!("{RIVER}[simulation]\nruns = 10\nepisodes = {episodes}\n{keys}"), 1)
}

fn agent(results: &Results, name: Contender) -> &AgentResult {
    results.agent(name).unwrap()
}
