//! The village without a screen: it must tell the story that it promises.

use ratatui::{Terminal, backend::TestBackend};

use crate::{
    model::{Chapter, Tally, Village},
    view::View,
};

/// Plays a chapter to its end, and gives its tally after each tick.
fn play(village: &mut Village, chapter: Chapter) -> Vec<Tally> {
    assert_eq!(village.chapter, chapter);
    let mut tallies = Vec::new();
    while village.chapter == chapter {
        assert!(tallies.len() < 2000, "{chapter:?} does not end: {:?}", village.tally);
        tallies.push(village.tally);
        village.tick().unwrap();
    }
    tallies
}

/// The tries at the bridge and at the ford, in the last 150 ticks of a chapter.
fn lately(tallies: &[Tally]) -> [u32; 2] {
    let [then, now] = [150, 1].map(|ago| tallies[tallies.len() - ago]);
    [now.bridge + now.slips - then.bridge - then.slips, now.ford - then.ford]
}

#[test]
fn villagers_go_round_a_failing_bridge_and_come_back_when_it_is_mended() {
    let chapters = [Chapter::Fair, Chapter::Rain, Chapter::Storm, Chapter::Mended];
    let mut tries = [[0; 2]; 4];
    for seed in 0..20 {
        let mut village = Village::new(seed).unwrap();
        for _year in 0..3 {
            for (chapter, [all_bridge, all_ford]) in chapters.into_iter().zip(&mut tries) {
                let [bridge, ford] = lately(&play(&mut village, chapter));
                let is_right = if chapter == Chapter::Storm { ford > 0 } else { bridge > ford };
                assert!(is_right, "seed {seed}, {chapter:?}: bridge {bridge}, ford {ford}");
                (*all_bridge, *all_ford) = (*all_bridge + bridge, *all_ford + ford);
            }
        }
        assert!(village.loads > 50, "seed {seed}: {} loads", village.loads);
    }
    let shares = tries.map(|[bridge, ford]| f64::from(bridge) / f64::from(bridge + ford));
    let [fair, rain, storm, mended] = shares;
    assert!(fair.min(rain).min(mended) > 0.95 && storm < 0.25, "the bridge's share: {shares:?}");
}

#[test]
fn it_draws_on_a_screen_of_any_size() {
    let (mut village, mut view) = (Village::new(0).unwrap(), View::default());
    play(&mut village, Chapter::Fair);
    view.follow(&village);
    for (width, height, fits) in [(1, 1, false), (60, 12, false), (80, 24, true), (200, 60, true)] {
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        terminal.draw(|frame| view.draw(frame, &village)).unwrap();
        assert_eq!(terminal.backend().to_string().contains("Finn"), fits);
    }
}
