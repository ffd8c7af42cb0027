//! A villager runs errands around a map. Walking is slower with a heavy load.

use rand::{
    Rng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_pcg::Pcg64;

use crate::{Family, Game, Kind};

const PLACES: [&str; 8] = ["cottage", "orchard", "pasture", "spring", "pit", "kiln", "inn", "fair"];
const DIVERSIONS: [&str; 4] = ["whistle", "sweep", "chat", "doze"];

struct Job {
    name: &'static str,
    heavy_load: &'static str,
    errands: &'static [(&'static str, &'static str)],
}

const JOBS: [Job; 5] = [
    Job {
        name: "brewer",
        heavy_load: "apples",
        errands: &[
            ("pick_apples", "at=orchard -> apples"),
            ("press_apples", "at=cottage apples -> juice !apples"),
            ("rinse_cask", "at=spring -> cask"),
            ("ferment", "at=inn juice cask -> cider !juice !cask"),
            ("serve_cider", "at=inn cider -> brewer_paid !cider"),
        ],
    },
    Job {
        name: "potter",
        heavy_load: "clay",
        errands: &[
            ("dig_clay", "at=pit -> clay"),
            ("gather_sticks", "at=orchard -> sticks"),
            ("throw_pot", "at=kiln clay -> wet_pot !clay"),
            ("fire_pot", "at=kiln wet_pot sticks -> pot !wet_pot !sticks"),
            ("sell_pot", "at=fair pot -> potter_paid penny !pot"),
        ],
    },
    Job {
        name: "cheesemaker",
        heavy_load: "milk",
        errands: &[
            ("fetch_pail", "at=cottage -> pail"),
            ("milk_goat", "at=pasture pail -> milk"),
            ("buy_milk", "at=fair penny -> milk !penny"),
            ("set_curd", "at=spring milk -> cheese !milk"),
            ("deliver_cheese", "at=inn cheese -> cheesemaker_paid !cheese"),
        ],
    },
    Job {
        name: "mason",
        heavy_load: "lime",
        errands: &[
            ("break_chalk", "at=pit -> chalk"),
            ("burn_lime", "at=kiln chalk -> lime !chalk"),
            ("buy_lime", "at=fair penny -> lime !penny"),
            ("mix_mortar", "at=spring lime -> mortar !lime"),
            ("patch_wall", "at=pasture mortar -> mason_paid !mortar"),
        ],
    },
    Job {
        name: "chandler",
        heavy_load: "comb",
        errands: &[
            ("open_hive", "at=orchard -> comb"),
            ("melt_wax", "at=kiln comb -> wax !comb"),
            ("dip_candles", "at=cottage wax -> candles !wax"),
            ("sell_candles", "at=fair candles -> chandler_paid penny !candles"),
        ],
    },
];

pub(crate) fn draw(rng: &mut Pcg64, size: usize) -> Game {
    let mut game = Game::empty(Family::Villagers, size);
    game.begin_with("at", Kind::Symbol(&PLACES), rng.random_range(0..PLACES.len() as i32));
    game.begin_with("penny", Kind::Flag, rng.random_bool(0.3));

    for job in &JOBS {
        for (name, text) in job.errands {
            game.rule(name, rng.random_range(1..=4), &format!("{} {text}", job.name));
        }
    }
    let mut jobs = JOBS.each_ref();
    jobs.shuffle(rng);
    let skills = &jobs[..=size.div_ceil(2)];
    for job in skills {
        game.begin_with(job.name, Kind::Flag, true);
    }
    for job in skills.iter().take(rng.random_range(1..=2)) {
        game.want(&format!("{}_paid", job.name));
    }
    if rng.random() {
        game.want("at=cottage");
    }

    lay_roads(&mut game, rng, skills[0].heavy_load);
    add_diversions(&mut game, rng, size);
    game
}

/// A ring through every place, and up to three short cuts.
fn lay_roads(game: &mut Game, rng: &mut Pcg64, heavy_load: &str) {
    let burden = Some(game.declare(heavy_load, Kind::Flag));
    let mut circuit = PLACES;
    circuit.shuffle(rng);
    let pairs = (0..circuit.len()).flat_map(|far| (0..far).map(move |near| (near, far)));
    let (mut roads, cuts): (Vec<_>, Vec<_>) =
        pairs.partition(|(near, far)| far - near == 1 || far - near == circuit.len() - 1);
    let count = rng.random_range(0..=3);
    roads.extend(cuts.choose_multiple(rng, count));
    for (near, far) in roads {
        let length = rng.random_range(2..=5);
        for (from, to) in [(circuit[near], circuit[far]), (circuit[far], circuit[near])] {
            let text = format!("at={from} -> at={to}");
            game.rule(&format!("{from}_to_{to}"), length, &text).burden = burden;
        }
    }
}

/// Actions that never help, some of them still to be done.
fn add_diversions(game: &mut Game, rng: &mut Pcg64, size: usize) {
    let all: Vec<_> = DIVERSIONS.iter().flat_map(|verb| PLACES.map(|at| (verb, at))).collect();
    for (rank, (verb, place)) in all.choose_multiple(rng, 4 + 5 * size).enumerate() {
        let name = format!("{verb}_at_{place}");
        let done = format!("{name}_done");
        game.begin_with(&done, Kind::Flag, rank >= 2 * (size + 1));
        game.rule(&name, rng.random_range(1..=4), &format!("at={place} !{done} -> {done}"));
    }
}
