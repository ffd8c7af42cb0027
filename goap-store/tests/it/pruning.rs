use goap_cbr::Attempt;
use goap_enrich::Settings;
use goap_store::{DurableMemory, Error, Store};

use crate::{cases, filled, ford, learned, open, scratch, ticks};

#[test]
fn compaction_shrinks_the_file_and_keeps_the_evidence() {
    let [(_a, a), (_b, b)] = [scratch(), scratch()];
    let (mut store, mut copy) = (filled(&a, 0..3000), Store::open(&b).unwrap());
    copy.merge(&store).unwrap();
    let (before, bytes) = (learned(&store), store.overview().unwrap().bytes);
    assert_eq!(store.compact(100, &Settings::default()).unwrap(), 2900);
    assert_eq!(store.compact(2, &Settings::default()).unwrap(), 98);
    assert_eq!(ticks(&store), [2998, 2999]);
    assert!(store.overview().unwrap().bytes < bytes / 2);
    assert_eq!(store.merge(&copy).unwrap().cases, 0);
    let after = learned(&store);
    assert_eq!(after.samples, 3000);
    assert!((after.success_rate - before.success_rate).abs() < 0.01);
}

#[test]
fn a_file_knows_the_settings_to_compact_under() {
    let (_folder, path) = scratch();
    let mut memory = DurableMemory::open(&path, Settings::textbook()).unwrap();
    for tick in 0..30 {
        memory.commit(&ford(tick)).unwrap();
    }
    let (before, mut store) = (crate::in_rain(memory.learner()), Store::open(&path).unwrap());
    assert_eq!(store.settings().unwrap(), Settings::textbook());
    store.compact(0, &store.settings().unwrap()).unwrap();
    memory.catch_up().unwrap();
    assert!(memory.learner().cases().is_empty());
    assert_eq!(crate::in_rain(memory.learner()), before);
}

#[test]
fn a_merge_takes_one_summary_and_reports_a_second() {
    let [(_a, a), (_b, b), (_c, c)] = [scratch(), scratch(), scratch()];
    let [mut one, mut two, mut pool] = [filled(&a, 0..10), filled(&b, 10..20), filled(&c, [20])];
    pool.merge(&one).unwrap();
    for store in [&mut one, &mut two] {
        store.compact(4, &Settings::default()).unwrap();
    }
    assert_eq!(pool.merge(&one).unwrap().known, 10);
    assert_eq!(learned(&pool).samples, 11);
    let added = pool.merge(&two).unwrap();
    assert_eq!((added.cases, added.left_out), (4, 6));
}

#[test]
fn forgetting_cannot_split_a_summary() {
    let (_folder, path) = scratch();
    let mut store = filled(&path, 0..10);
    store.compact(5, &Settings::default()).unwrap();
    assert!(matches!(store.forget_before(ford(3).at), Err(Error::Summarised(_))));
    assert!(matches!(store.forget_action("ford"), Err(Error::Summarised(_))));
    assert_eq!(learned(&store).samples, 10);
    assert_eq!(store.forget_before(ford(7).at).unwrap(), 7);
    assert_eq!(learned(&store).samples, 3);
}

#[test]
fn an_action_can_be_renamed_or_forgotten_alone() {
    let (_folder, path) = scratch();
    open(&path).commit(&ford(0).with(Attempt::new("wade", true))).unwrap();
    let mut store = filled(&path, 1..5);
    assert_eq!(store.forget_action("ford").unwrap(), 5);
    assert_eq!(store.rename_action("wade", "ford").unwrap(), 1);
    assert_eq!(cases(&store)[0].attempts, [Attempt::new("ford", true)]);
    assert_eq!((ticks(&store), learned(&store).samples), (vec![0], 1));
}
