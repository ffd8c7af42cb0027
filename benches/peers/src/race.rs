//! Interleaves the planners' passes, and checks their answers against each other.

use goap_core::Planner;
use goap_games::{
    Family, Game,
    measure::{median, same_cost},
};

use crate::pass::{self, Pass, Regime};

const ROUNDS: u64 = 7;
/// `dogoap` tries every subset of a villager's diversions, and cannot be stopped within a plan.
/// Past this many sizes, one plan can take it a minute.
const DOGOAP_VILLAGER_SIZES: usize = 3;

/// The figures for one game. Times are in microseconds.
pub struct Row<'a> {
    pub game: &'a Game,
    pub plans: usize,
    pub setup: f64,
    pub ours: f64,
    pub peer: f64,
    /// How many times faster we are.
    pub ratio: f64,
    /// How many of the peer's plans cost more than the optimum.
    pub dearer: usize,
}

struct Lap {
    setup: f64,
    ours: f64,
    peer: f64,
}

/// Each round visits every game, so that a slow spell of the machine spoils one lap of many
/// games rather than many laps of one, and no short pass is repeated back to back.
pub fn against_baseline(games: &[Game], regime: Regime, seed: u64) -> Vec<Row<'_>> {
    let mut planner = Planner::new();
    let mut laps: Vec<Vec<Lap>> = games.iter().map(|_| Vec::new()).collect();
    for round in 0..ROUNDS {
        let seed = seed.wrapping_mul(ROUNDS).wrapping_add(round);
        for (game, laps) in games.iter().zip(&mut laps) {
            let early = (round % 2 == 0).then(|| pass::baseline(game, regime, seed));
            let (ours, setup) = pass::ours(&mut planner, game, regime, seed);
            let peer = early.unwrap_or_else(|| pass::baseline(game, regime, seed));
            let dearer = count_dearer(game, &ours, &peer);
            assert_eq!(dearer, 0, "{}: our plans cost less than the optimum", game.name());
            laps.push(Lap { setup, ours: ours.micros_per_plan, peer: peer.micros_per_plan });
        }
    }
    games
        .iter()
        .zip(laps)
        .map(|(game, laps)| Row {
            game,
            plans: game.starts.len(),
            setup: median(laps.iter().map(|lap| lap.setup)),
            ours: median(laps.iter().map(|lap| lap.ours)),
            peer: median(laps.iter().map(|lap| lap.peer)),
            ratio: median(laps.iter().map(|lap| lap.peer / lap.ours)),
            dearer: 0,
        })
        .collect()
}

/// One pass each, over the starts that `dogoap` has time for.
pub fn against_dogoap(games: &[Game]) -> Vec<Row<'_>> {
    let mut planner = Planner::new();
    games
        .iter()
        .filter(|game| game.family != Family::Villagers || game.size < DOGOAP_VILLAGER_SIZES)
        .map(|game| {
            let peer = pass::dogoap(game);
            let plans = peer.costs.len();
            let shortened = Game { starts: game.starts[..plans].to_vec(), ..game.clone() };
            let (ours, setup) = pass::ours(&mut planner, &shortened, Regime::Fixed, 0);
            let dearer = count_dearer(game, &ours, &peer);
            let (ours, peer) = (ours.micros_per_plan, peer.micros_per_plan);
            Row { game, plans, setup, ours, peer, ratio: peer / ours, dearer }
        })
        .collect()
}

/// Panics if either planner found no plan, or if the peer found a cheaper one.
fn count_dearer(game: &Game, ours: &Pass, peer: &Pass) -> usize {
    let mut dearer = 0;
    for (start, (&ours, &peer)) in ours.costs.iter().zip(&peer.costs).enumerate() {
        if !same_cost(ours, peer) {
            assert!(ours < peer, "{}, start {start}: we pay {ours}, the peer {peer}", game.name());
            dearer += 1;
        }
    }
    dearer
}
