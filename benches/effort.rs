//! Search effort: what learned costs do to a search, and what the heuristic gains by seeing them.
//! The one argument is a seed.

use goap_core::{
    Planner,
    testing::{Techniques, goal_with},
};
use goap_games::{
    Family, Game, Pricing, all_games,
    measure::{geometric_mean, median, same_cost, seed_argument, timed},
    multipliers,
};

const ROUNDS: usize = 5;
const VARIANTS: [Variant; 3] = [Variant::Static, Variant::StaticHeuristic, Variant::Learned];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Variant {
    /// Declared costs.
    Static,
    /// Enriched costs, estimated as if they were the declared ones.
    StaticHeuristic,
    /// Enriched costs, in the heuristic too.
    Learned,
}

/// Means over a game's starts.
#[derive(Clone, Copy)]
struct Effort {
    expansions: f64,
    micros: f64,
}

fn main() {
    let seed = seed_argument();
    let games = all_games(seed);
    let mut planner = Planner::new();
    let rounds: Vec<Vec<_>> = (0..ROUNDS)
        .map(|_| games.iter().map(|game| compare(&mut planner, game, seed)).collect())
        .collect();
    let typical = |game: usize| {
        [0, 1, 2].map(|variant| Effort {
            micros: median(rounds.iter().map(|round| round[game][variant].micros)),
            ..rounds[0][game][variant]
        })
    };
    let rows: Vec<_> =
        games.iter().enumerate().map(|(index, game)| (game, typical(index))).collect();

    println!("{:<12}{:>20}{:>20}{:>20}", "costs", "static", "enriched", "enriched");
    println!("{:<12}{:>20}{:>20}{:>20}", "heuristic", "static", "static", "learned");
    println!("{:<12}{}    learned gains", "", "  expanded        µs".repeat(3));
    for (game, efforts) in &rows {
        print_row(&game.name(), *efforts);
    }
    println!("\ngeometric means, seed {seed}");
    for family in Family::ALL {
        let members = || rows.iter().filter(|(game, _)| game.family == family);
        let means = [0, 1, 2].map(|variant| Effort {
            expansions: geometric_mean(members().map(|(_, row)| row[variant].expansions)),
            micros: geometric_mean(members().map(|(_, row)| row[variant].micros)),
        });
        print_row(family.name(), means);
    }
}

fn compare(planner: &mut Planner, game: &Game, seed: u64) -> [Effort; 3] {
    let passes = VARIANTS.map(|variant| pass(planner, game, variant, seed));
    let [_, (_, blind), (_, informed)] = &passes;
    let agree = blind.iter().zip(informed).all(|(&one, &other)| same_cost(one, other));
    assert!(agree, "{}: the heuristic changed the cost of a plan", game.name());
    passes.map(|(effort, _)| effort)
}

/// Plans once from each start, and also gives the plans' costs.
fn pass(planner: &mut Planner, game: &Game, variant: Variant, seed: u64) -> (Effort, Vec<f64>) {
    let domain = game.domain(Pricing::Fixed);
    let learned_heuristic = variant != Variant::StaticHeuristic;
    let techniques = Techniques { learned_heuristic, ..Techniques::default() };
    let goal = goal_with(&domain, game.goal_condition(), techniques).expect("the goal is valid");
    let states = game.states(&domain);
    let learned: Vec<_> =
        game.fresh_multipliers(seed).iter().map(|row| multipliers(&domain, row)).collect();

    let (mut expansions, mut costs) = (0, Vec::with_capacity(states.len()));
    let ((), micros) = timed(|| {
        for (state, learned) in states.iter().zip(&learned) {
            let query = goal.query(state);
            let query = if variant == Variant::Static { query } else { query.multipliers(learned) };
            let answer = planner.plan(query).expect("the query is valid");
            costs.push(answer.cost().expect("every start has a plan"));
            expansions += planner.expanded();
        }
    });
    let plans = states.len() as f64;
    (Effort { expansions: expansions as f64 / plans, micros: micros / plans }, costs)
}

fn print_row(name: &str, efforts: [Effort; 3]) {
    print!("{name:<12}");
    for Effort { expansions, micros } in efforts {
        print!("{expansions:>10.1}{micros:>10.2}");
    }
    let [_, blind, informed] = efforts;
    let (fewer, faster) = (blind.expansions / informed.expansions, blind.micros / informed.micros);
    println!("{fewer:>9.2}×{faster:>6.2}×");
}
