//! Where things are. Distances are in pixels, and a villager walks one a tick.

pub type Point = (f64, f64);

pub const PLACES: [(&str, Point); 8] = [
    ("barn", (11.0, 13.0)),
    ("west bank", (33.0, 8.0)),
    ("east bank", (47.0, 8.0)),
    ("west ford", (30.0, 25.0)),
    ("east ford", (44.0, 25.0)),
    ("lane", (57.0, 13.0)),
    ("field", (69.0, 7.0)),
    ("wood", (69.0, 21.0)),
];

pub const BRIDGE: [&str; 2] = ["west bank", "east bank"];
pub const FORD: [&str; 2] = ["west ford", "east ford"];
pub const ROADS: [[&str; 2]; 8] = [
    ["barn", "west bank"],
    ["barn", "west ford"],
    ["west bank", "west ford"],
    ["east bank", "east ford"],
    ["east bank", "lane"],
    ["east ford", "lane"],
    ["lane", "field"],
    ["lane", "wood"],
];

pub fn locate(place: &str) -> Point {
    PLACES.iter().find(|(name, _)| *name == place).expect("every place is on the map").1
}

pub fn length(way: [&str; 2]) -> f64 {
    let [from, to] = way.map(locate);
    (to.0 - from.0).hypot(to.1 - from.1).round()
}

/// The point that lies this share of the way along.
pub fn along(way: [&str; 2], share: f64) -> Point {
    let [from, to] = way.map(locate);
    (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
}
