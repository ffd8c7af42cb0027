//! Seeded tasks of the kinds that planning competitions pose, with plans of twenty steps or more.

use fastrand::Rng;
use goap_core::{Action, Condition, Domain, DomainBuilder, fact};

pub struct Task {
    pub name: &'static str,
    pub domain: Domain,
    pub goal: Condition,
}

/// One task of each kind.
pub fn all(seed: u64) -> Vec<Task> {
    let rng = &mut Rng::with_seed(seed);
    vec![blocks(rng, 10), freight(rng, 9), lift(rng, 10), survey(rng, 4), tour(rng, 7), porter(12)]
}

fn task(name: &'static str, domain: DomainBuilder, goal: Vec<Condition>) -> Task {
    Task { name, domain: domain.build().expect("the domain is valid"), goal: Condition::all(goal) }
}

fn names(prefix: &str, count: usize) -> Vec<String> {
    (0..count).map(|index| format!("{prefix}{index}")).collect()
}

fn pick<'a>(rng: &mut Rng, from: &'a [String]) -> &'a String {
    &from[rng.usize(..from.len())]
}

/// An action that takes a fact from one value to another.
fn shift(verb: &str, what: &str, from: &str, to: &str) -> Action {
    Action::new(verb).arguments([what, from, to]).requires(fact(what).is(from)).sets(what, to)
}

/// Moves between every two of the places.
fn moves(what: &str, places: &[String]) -> Vec<Action> {
    let pairs = places.iter().flat_map(|from| places.iter().map(move |to| (from, to)));
    pairs.filter(|(from, to)| from != to).map(|(from, to)| shift("move", what, from, to)).collect()
}

/// Loading and unloading at one place.
fn handling(cargo: &str, vehicle: &str, place: &str) -> [Action; 2] {
    [shift("load", cargo, place, vehicle), shift("unload", cargo, vehicle, place)]
        .map(|action| action.requires(fact(vehicle).is(place)))
}

/// One hand rebuilds a tower in another order.
fn blocks(rng: &mut Rng, count: usize) -> Task {
    let mut blocks = names("block", count);
    let clear = |block: &str| format!("{block}_is_clear");
    let mut domain = Domain::builder().fact("busy", false);
    for (height, block) in blocks.iter().enumerate() {
        let below = height.checked_sub(1).map_or("table", |below| &blocks[below]);
        domain = domain.fact(block, below).fact(clear(block), height + 1 == count);
        for base in blocks.iter().map(String::as_str).chain(["table"]).filter(|base| base != block)
        {
            let take = shift("take", block, base, "hand");
            let mut take = take.requires(fact(clear(block)).and(!fact("busy"))).sets("busy", true);
            let mut put = shift("put", block, "hand", base).sets("busy", false);
            if base != "table" {
                take = take.sets(clear(base), true);
                put = put.requires(fact(clear(base))).sets(clear(base), false);
            }
            domain = domain.actions([take.sets(clear(block), false), put.sets(clear(block), true)]);
        }
    }
    rng.shuffle(&mut blocks);
    task("blocks", domain, blocks.windows(2).map(|pair| fact(&pair[1]).is(&pair[0])).collect())
}

/// A truck in each of three towns, and a plane between them.
fn freight(rng: &mut Rng, parcels: usize) -> Task {
    let (places, parcels) = (names("place", 6), names("parcel", parcels));
    let mut routes: Vec<_> =
        names("truck", 3).into_iter().zip(places.chunks(2).map(<[_]>::to_vec)).collect();
    routes.push(("plane".into(), places.iter().step_by(2).cloned().collect()));
    let mut domain = Domain::builder();
    for parcel in &parcels {
        domain = domain.fact(parcel, pick(rng, &places));
    }
    for (vehicle, stops) in &routes {
        domain = domain.fact(vehicle, pick(rng, stops)).actions(moves(vehicle, stops));
        for stop in stops {
            domain = domain.actions(parcels.iter().flat_map(|it| handling(it, vehicle, stop)));
        }
    }
    task("freight", domain, parcels.iter().map(|it| fact(it).is(pick(rng, &places))).collect())
}

/// A lift with room for all takes each rider to another floor.
fn lift(rng: &mut Rng, riders: usize) -> Task {
    let mut floors = names("floor", 2 * riders);
    let mut domain = Domain::builder().fact("lift", &floors[0]).actions(moves("lift", &floors));
    let mut goal = Vec::new();
    for rider in names("rider", riders) {
        rng.shuffle(&mut floors);
        let ([board, _], [_, leave]) =
            (handling(&rider, "lift", &floors[0]), handling(&rider, "lift", &floors[1]));
        domain = domain.fact(&rider, &floors[0]).actions([board, leave]);
        goal.push(fact(&rider).is(&floors[1]));
    }
    task("lift", domain, goal)
}

/// Probes that have nothing to do with each other each turn to a beacon, and then to their stars.
fn survey(rng: &mut Rng, probes: usize) -> Task {
    let stars = names("star", 7);
    let (mut domain, mut goal) = (Domain::builder(), Vec::new());
    for probe in names("probe", probes) {
        let (tuned, facing) = (format!("{probe}_is_tuned"), |star| fact(&probe).is(star));
        let tune = Action::new("tune").arguments([&probe]).requires(facing(pick(rng, &stars)));
        domain = domain.fact(&probe, &stars[0]).fact(&tuned, false).action(tune.sets(&tuned, true));
        domain = domain.actions(moves(&probe, &stars));
        for star in stars.iter().filter(|_| rng.bool()) {
            let seen = format!("{probe}_saw_{star}");
            let look = Action::new("look").arguments([&probe, star]).sets(&seen, true);
            domain =
                domain.fact(&seen, false).action(look.requires(facing(star).and(fact(&tuned))));
            goal.push(fact(seen).into());
        }
    }
    task("survey", domain, goal)
}

/// A guard visits a third of the cells of a grid.
fn tour(rng: &mut Rng, side: usize) -> Task {
    let cells = names("cell", side * side);
    let mut domain = Domain::builder().fact("guard", &cells[0]);
    for (to, cell) in cells.iter().enumerate() {
        let gap =
            |from: usize| (from / side).abs_diff(to / side) + (from % side).abs_diff(to % side);
        let steps = (0..cells.len()).filter(|&from| gap(from) == 1);
        let steps = steps.map(|from| shift("move", "guard", &cells[from], cell).sets(cell, true));
        domain = domain.fact(cell, false).actions(steps);
    }
    task(
        "tour",
        domain,
        cells.iter().filter(|_| rng.u8(..3) == 0).map(|it| fact(it).into()).collect(),
    )
}

/// A porter with two hands carries crates to the next room. No heuristic here sees how often.
pub fn porter(crates: usize) -> Task {
    let (rooms, crates) = (names("room", 2), names("crate", crates));
    let mut domain = Domain::builder().fact("porter", &rooms[0]).actions(moves("porter", &rooms));
    domain = crates.iter().fold(domain, |domain, it| domain.fact(it, &rooms[0]));
    for hand in ["left", "right"] {
        domain = domain.fact(hand, false);
        for (it, room) in crates.iter().flat_map(|it| rooms.iter().map(move |room| (it, room))) {
            let take = shift("take", it, room, hand).requires(!fact(hand)).sets(hand, true);
            let put = shift("put", it, hand, room).sets(hand, false);
            domain = domain.actions([take, put].map(|act| act.requires(fact("porter").is(room))));
        }
    }
    task("porter", domain, crates.iter().map(|it| fact(it).is(&rooms[1])).collect())
}
