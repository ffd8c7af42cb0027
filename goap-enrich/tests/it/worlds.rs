//! Closed loops, in which the learner sees only the outcomes of what it chose.

use goap_cbr::{Attempt, CaseRef, Time};
use goap_enrich::{Learner, Query};
use rand::Rng;

use crate::{outing, seeded};

const EPISODES: u64 = 1200;
const DETOUR: f64 = 1.6;

/// The cost above the optimum when a shortcut with these odds (of rain, load and the share of the
/// run elapsed) competes with a safe detour.
fn excess(ticks_apart: u64, odds: impl Fn(bool, f64, f64) -> f64) -> f64 {
    let (mut paid, mut best) = (0.0, 0.0);
    for seed in 0..4 {
        let (mut rng, mut learner) = (seeded(seed), Learner::default());
        for episode in 0..EPISODES {
            let (context, rain, load) = outing(&mut rng);
            let at = Time::from_ticks(episode * ticks_apart);
            let price = |action| learner.estimate(Query::new(action, &context, at)).multiplier;
            let shortcut = odds(rain, load, episode as f64 / EPISODES as f64);
            let short = price("shortcut") < DETOUR * price("detour");
            let (action, cost, odds) =
                if short { ("shortcut", 1.0, shortcut) } else { ("detour", DETOUR, 1.0) };
            let mut attempts = Vec::new();
            while !rng.random_bool(odds) {
                attempts.push(Attempt::new(action, false));
            }
            attempts.push(Attempt::new(action, true));
            learner.record(CaseRef::new(at, &context, &attempts));
            paid += cost / odds;
            best += DETOUR.min(1.0 / shortcut);
        }
    }
    paid / best - 1.0
}

fn unless(hazard: bool) -> f64 {
    if hazard { 0.25 } else { 0.95 }
}

#[test]
fn plans_come_close_to_the_optimum_in_every_kind_of_world() {
    let worlds = [
        ("reliable", 0.01, excess(3600, |_, _, _| 0.95)),
        ("flaky", 0.04, excess(3600, |_, _, _| 0.25)),
        ("a flag", 0.05, excess(3600, |rain, _, _| unless(rain))),
        ("a threshold", 0.06, excess(3600, |_, load, _| unless(load > 120.0))),
        ("a slope", 0.06, excess(3600, |_, load, _| 0.95 - load / 280.0)),
        ("both of two", 0.06, excess(3600, |rain, load, _| unless(rain && load > 80.0))),
        ("one of two", 0.12, excess(3600, |rain, load, _| unless(rain != (load > 80.0)))),
        ("wear", 0.05, excess(3600, |_, _, time| 0.95 - 0.7 * time)),
        ("breaks", 0.05, excess(3600, |_, _, time| unless(time > 0.5))),
        ("mended", 0.07, excess(3600, |_, _, time| unless(time < 0.3))),
        ("mended, fast clock", 0.07, excess(0, |_, _, time| unless(time < 0.3))),
        ("mended, slow clock", 0.09, excess(700_000, |_, _, time| unless(time < 0.3))),
        ("outages", 0.15, excess(3600, |_, _, time| unless((time * 4.0).fract() > 0.7))),
        ("a wet spell", 0.09, excess(3600, |rain, _, t| unless(rain && (0.3..0.6).contains(&t)))),
    ];
    assert!(worlds.iter().all(|(_, limit, excess)| excess < limit), "{worlds:.3?}");
}
