//! A castaway works up from reeds to a raft. Every lump of clay carried slows gathering.

use rand::Rng;
use rand_pcg::Pcg64;

use crate::{Family, Game, Kind};

pub(crate) fn draw(rng: &mut Pcg64, size: usize) -> Game {
    let mut game = Game::empty(Family::Crafting, size);
    game.begin_with("reed", Kind::Counter, rng.random_range(0..=2));
    let burden = Some(game.declare("clay", Kind::Counter));
    let mut some = |least: u32, most: u32| rng.random_range(least..=most);

    // In two of the sizes digging is thirsty work, which puts an upper bound on a counter.
    let digging = if size % 3 == 1 {
        game.rule("drink", 2, "thirst>=1 -> thirst=0");
        format!("spade thirst<={} -> thirst+1", some(1, 2))
    } else {
        "spade ->".into()
    };
    game.rule("pull_reed", some(2, 3), "-> reed+1").burden = burden;
    game.rule("mow_reeds", 3, &format!("sickle -> reed+{}", some(2, 3))).burden = burden;
    game.rule("dig_clay", some(2, 3), &format!("{digging} clay+1"));
    game.rule("dig_sand", some(3, 4), &format!("{digging} sand+1")).burden = burden;
    game.rule("twist_cord", some(1, 2), "-> reed-1 cord+2");
    game.rule("melt_glass", 2, "oven -> sand-1 reed-1 glass+1");

    for (tool, cost, needs, parts) in [
        ("frame", 2, "", format!("cord-{}", some(2, 4))),
        ("spade", 2, "frame", format!("cord-{}", some(2, 3))),
        ("sickle", 2, "frame", format!("cord-1 clay-{}", some(1, 2))),
        ("oven", 3, "frame", format!("clay-{}", some(2, 4))),
        ("lantern", 3, "frame", format!("cord-1 glass-{}", some(1, 2))),
        ("raft", 4, "", format!("cord-{} clay-{}", some(4, 8), some(2, 4))),
    ] {
        game.rule(&format!("make_{tool}"), cost, &format!("{needs} !{tool} -> {tool} {parts}"));
    }

    game.want(&match size {
        0 => format!("sickle reed>={}", some(2, 6)),
        1 => format!("clay>={}", some(4, 7)),
        2 => "raft".into(),
        3 => format!("glass>={}", some(1, 3)),
        4 => "lantern".into(),
        _ => "lantern raft".into(),
    });
    game
}
