//! A soldier must deal with a sentry. Wounds slow every move that breaks cover.

use rand::{Rng, seq::IndexedRandom};
use rand_pcg::Pcg64;

use crate::{Family, Game, Kind};

/// Name, highest cost and rule. These are enough to reach every goal.
const BASICS: [(&str, u32, &str); 10] = [
    ("take_rifle", 4, "!rifle -> rifle !hidden"),
    ("take_clip", 3, "!clip -> clip !hidden"),
    ("load", 2, "rifle clip !loaded -> loaded !clip"),
    ("raise_ladder", 3, "!ladder !on_roof -> ladder"),
    ("climb", 2, "ladder !on_roof -> on_roof !hidden !close"),
    ("climb_down", 1, "on_roof -> !on_roof"),
    ("spot", 2, "on_roof !spotted -> spotted"),
    ("snipe", 3, "on_roof spotted loaded -> sentry_down !loaded"),
    ("hide", 2, "!hidden -> hidden !close"),
    ("recover", 8, "hidden wounded -> !wounded"),
];

const TRICKS: [(&str, u32, &str); 15] = [
    ("track", 5, "!on_roof !spotted -> spotted !hidden"),
    ("sneak_up", 5, "spotted hidden !on_roof -> close"),
    ("jump_down", 1, "on_roof spotted -> close wounded !on_roof"),
    ("rush", 3, "distracted spotted !on_roof -> close !hidden !distracted"),
    ("take_knife", 3, "!knife -> knife !hidden"),
    ("stab", 4, "close knife -> sentry_down"),
    ("brawl", 9, "close !wounded -> sentry_down wounded"),
    ("take_mine", 5, "!mine -> mine !hidden"),
    ("lay_trap", 5, "mine distracted !on_roof -> sentry_down !mine"),
    ("throw_stone", 2, "hidden !distracted -> distracted"),
    ("fire_from_hip", 6, "loaded spotted distracted -> sentry_down !loaded !distracted"),
    ("take_bandage", 3, "!bandage -> bandage !hidden"),
    ("dress_wound", 1, "bandage wounded -> !wounded !bandage"),
    ("take_radio", 3, "!radio -> radio !hidden"),
    ("ask_for_position", 1, "radio hidden -> spotted"),
];

const GOALS: [&str; 6] = [
    "sentry_down",
    "sentry_down hidden",
    "sentry_down !wounded",
    "sentry_down loaded",
    "sentry_down hidden !on_roof",
    "spotted loaded hidden !wounded",
];

pub(crate) fn draw(rng: &mut Pcg64, size: usize) -> Game {
    let mut game = Game::empty(Family::Soldiers, size);
    for flag in ["rifle", "clip", "ladder", "mine", "knife", "radio", "hidden", "wounded"] {
        game.begin_with(flag, Kind::Flag, rng.random_bool(0.5));
    }
    let wounded = game.declare("wounded", Kind::Flag);
    for &(name, most, text) in BASICS.iter().chain(TRICKS.choose_multiple(rng, 3 * size)) {
        let rule = game.rule(name, rng.random_range(most.div_ceil(2)..=most), text);
        let breaks_cover = text.split_once("->").is_some_and(|(_, then)| then.contains("!hidden"));
        rule.burden = breaks_cover.then_some(wounded);
    }
    game.want(GOALS[rng.random_range(0..GOALS.len())]);
    game
}
