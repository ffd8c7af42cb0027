//! Times the planner side by side with a packed Dijkstra and with `dogoap`. The one argument is
//! a seed. `docs/performance.md` describes the method.

mod dijkstra;
mod dogoap_planner;
mod pass;
mod race;
mod report;

fn main() {
    let seed = goap_games::measure::seed_argument();
    report::run(&goap_games::all_games(seed), seed);
}
