//! Long searches: the memory of a state, what learned costs in the heuristic save, and what each
//! technique earns. The one argument is a seed.

mod tasks;

use goap_core::{
    Limits, Multipliers, Planner,
    testing::{Lanes, Techniques, footprint, goal_with},
};
use goap_games::measure::{geometric_mean, same_cost, seed_argument, timed};
use tasks::Task;

/// A search that is cut off here is marked with `>`.
const MAX_EFFORT: u64 = 8_000_000;

struct Run {
    cost: Option<f64>,
    expansions: f64,
    micros: f64,
}

fn main() {
    let seed = seed_argument();
    // First, while the process has freed nothing that the search could reuse.
    memory();
    let tasks = tasks::all(seed);
    learning(&tasks, seed);
    techniques(&tasks);
}

fn memory() {
    let task = tasks::porter(15);
    let goal = task.domain.goal(task.goal).expect("the goal is valid");
    let (mut planner, start, before) = (Planner::new(), task.domain.initial_state(), peak_bytes());
    let limits = Limits { effort: u64::MAX, ..Limits::default() };
    planner.plan(goal.query(&start).limits(limits)).expect("the query is valid");
    let (states, bytes) = footprint(&mut planner, &goal);
    println!("{states} states of 8 bytes; beyond those, at most 32 bytes each is the target");
    println!("counted by the planner: {:.1}", bytes as f64 / states as f64);
    if let Some((peak, before)) = peak_bytes().zip(before) {
        println!("by the process's peak:  {:.1}", (peak - before) / states as f64 - 8.0);
    }
}

/// The most memory that the process has held. Only Linux tells.
fn peak_bytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(1024.0 * kibibytes)
}

fn learning(tasks: &[Task], seed: u64) {
    println!("\nmultipliers from 1 to 10: expansions and ms");
    println!("{:<10}{:>21}{:>21}{:>18}", "heuristic", "static", "learned", "gain");
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut gains = Vec::new();
    for task in tasks {
        let mut learned = Multipliers::new(&task.domain);
        for action in task.domain.actions() {
            learned.set(action.id(), 1.0 + 9.0 * rng.f64()).expect("the multiplier is valid");
        }
        let runs = [false, true].map(|learned_heuristic| {
            run(task, Techniques { learned_heuristic, ..Techniques::default() }, &learned)
        });
        print!("{:<10}", task.name);
        for run in &runs {
            print!("{:>12}{:>9.1}", run.marked(format!("{}", run.expansions)), run.micros / 1e3);
        }
        let [before, after] = &runs;
        before.agrees_with(after);
        let gain = [before.expansions / after.expansions, before.micros / after.micros];
        println!("{:>8.1}×{:>8.1}×", gain[0], gain[1]);
        gains.push(gain);
    }
    let [fewer, faster] = [0, 1].map(|kind| geometric_mean(gains.iter().map(|gain| gain[kind])));
    println!("{:<52}{fewer:>8.1}×{faster:>8.1}×", "geometric mean; the target is 5× in expansions");
}

fn techniques(tasks: &[Task]) {
    let on = Techniques::default();
    let variants = [
        ("either", Techniques { lanes: Lanes::None, ..on }),
        ("LM-cut", Techniques { lanes: Lanes::Tables, ..on }),
        ("table lane", Techniques { lanes: Lanes::Cuts, ..on }),
        ("pruning", Techniques { stubborn_sets: false, ..on }),
    ];
    print!("\ndeclared costs: ms, and times as long without\n{:>20}", "ms");
    for (name, _) in variants {
        print!("{name:>12}");
    }
    for task in tasks {
        let declared = Multipliers::new(&task.domain);
        let all = run(task, on, &declared);
        print!("\n{:<10}{:>10}", task.name, all.marked(format!("{:.1}", all.micros / 1e3)));
        for (_, techniques) in variants {
            let without = run(task, techniques, &declared);
            all.agrees_with(&without);
            print!("{:>12}", without.marked(format!("{:.1}×", without.micros / all.micros)));
        }
    }
    println!();
}

fn run(task: &Task, techniques: Techniques, multipliers: &Multipliers) -> Run {
    let goal = goal_with(&task.domain, task.goal.clone(), techniques).expect("the goal is valid");
    let (mut planner, start) = (Planner::new(), task.domain.initial_state());
    // An expansion of a short search counts as one unit of effort, but here takes about ten.
    let effort = if techniques.lanes == Lanes::None { MAX_EFFORT / 10 } else { MAX_EFFORT };
    let limits = Limits { effort, ..Limits::default() };
    let query = goal.query(&start).multipliers(multipliers).limits(limits);
    let (cost, micros) = timed(|| planner.plan(query).expect("the query is valid").cost());
    Run { cost, expansions: planner.expanded() as f64, micros }
}

impl Run {
    fn marked(&self, figure: String) -> String {
        if self.cost.is_some() { figure } else { format!(">{figure}") }
    }

    fn agrees_with(&self, other: &Self) {
        if let Some((one, other)) = self.cost.zip(other.cost) {
            assert!(same_cost(one, other), "optimal searches found costs of {one} and {other}");
        }
    }
}
