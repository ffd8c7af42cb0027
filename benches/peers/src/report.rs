//! Runs every race, and prints the tables.

use goap_games::{Family, Game, measure::geometric_mean};

use crate::{
    pass::Regime,
    race::{self, Row},
};

/// Each regime, with how many times faster than the baseline we aim to be in every family.
const REGIMES: [(Regime, &str, f64); 3] = [
    (Regime::Fresh, "fresh multipliers", 2.0),
    (Regime::Fixed, "fixed costs", 3.0),
    (Regime::Dynamic, "cost function", 1.0),
];
const DOGOAP_TARGET: f64 = 100.0;
const SETUP_TARGET_MICROS: f64 = 2000.0;

pub fn run(games: &[Game], seed: u64) {
    let mut summary = Vec::new();
    let mut setup = 0.0;
    for (regime, title, target) in REGIMES {
        let rows = race::against_baseline(games, regime, seed);
        print_rows(title, "Dijkstra", &rows);
        let ratios = by_family(&rows);
        let met = ratios.iter().all(|&ratio| ratio >= target);
        summary.push((title, ratios, format!("{target}× in each: {}", verdict(met))));
        setup = rows.iter().map(|row| row.setup).fold(setup, f64::max);
    }

    let rows = race::against_dogoap(games);
    print_rows("fixed costs", "dogoap", &rows);
    let overall = geometric_mean(rows.iter().map(|row| row.ratio));
    let met = verdict(overall >= DOGOAP_TARGET);
    let target = format!("{DOGOAP_TARGET}× overall: {met} with {overall:.0}×");
    summary.push(("fixed costs, dogoap", by_family(&rows), target));

    let [a, b, c] = Family::ALL.map(Family::name);
    println!("{:<20} {a:>10} {b:>10} {c:>10}  target", format!("speed-up, seed {seed}"));
    for (title, [a, b, c], target) in summary {
        println!("{title:<20} {a:>9.2}× {b:>9.2}× {c:>9.2}×  {target}");
    }
    let met = verdict(setup < SETUP_TARGET_MICROS);
    println!("\nSlowest set-up: {setup:.0} µs; target under {SETUP_TARGET_MICROS} µs: {met}.");
    let dearer: usize = rows.iter().map(|row| row.dearer).sum();
    let plans: usize = rows.iter().map(|row| row.plans).sum();
    println!("Dijkstra agreed on every cost; dogoap paid more in {dearer} of {plans} plans.");
}

fn print_rows(title: &str, peer: &str, rows: &[Row<'_>]) {
    println!("{title:<18} plans  set-up µs    ours µs {peer:>8} µs   speed-up");
    for Row { game, plans, setup, ours, peer, ratio, .. } in rows {
        let name = game.name();
        println!("{name:<18} {plans:>5} {setup:>10.0} {ours:>10.2} {peer:>11.2} {ratio:>9.2}×");
    }
    println!();
}

fn by_family(rows: &[Row<'_>]) -> [f64; 3] {
    Family::ALL.map(|family| {
        geometric_mean(rows.iter().filter(|row| row.game.family == family).map(|row| row.ratio))
    })
}

fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "MISSED" }
}
