use goap_agent::{FailureClass, Lesson, Lessons, Remember};
use goap_store::{Collection, Store};

use crate::{filled, ford, in_rain, learned, open, scratch, ticks};

const ROUTES: Collection<Vec<u32>> = Collection::new("routes");

#[test]
fn memories_on_one_file_count_each_case_once() {
    let (_folder, path) = scratch();
    let mut memories = [open(&path), open(&path)];
    for round in 0..3 {
        for memory in &mut memories {
            // The same content in both: these are still different events.
            for tick in 0..300 {
                memory.record(&ford(round * 300 + tick)).unwrap();
            }
            memory.commit(&ford(0)).unwrap();
        }
    }
    for memory in &mut memories {
        memory.catch_up().unwrap();
        assert_eq!(in_rain(memory.learner()).samples, 6 * 301);
    }
}

#[test]
fn cases_cross_in_the_background() {
    let (_folder, path) = scratch();
    let [mut writer, mut reader] = [open(&path), open(&path)];
    writer.record(&ford(1)).unwrap();
    let arrived = (0..6000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        reader.refresh() && in_rain(reader.learner()).samples == 1
    });
    assert!(arrived);
}

#[test]
fn a_running_memory_follows_a_prune_and_keeps_its_own_new_cases() {
    let (_folder, path) = scratch();
    let mut store = filled(&path, 0..20);
    let mut memory = open(&path);
    store.forget_before(ford(15).at).unwrap();
    memory.record(&ford(20)).unwrap();
    memory.catch_up().unwrap();
    memory.commit(&ford(21)).unwrap();
    memory.catch_up().unwrap();
    assert_eq!(in_rain(memory.learner()).samples, 7);
}

#[test]
fn records_changed_at_once_end_the_same_everywhere() {
    let (_folder, path) = scratch();
    let [mut one, mut two] = [open(&path), open(&path)];
    one.put(&ROUTES, "home", &vec![1]).unwrap();
    two.put(&ROUTES, "home", &vec![2]).unwrap();
    two.put(&ROUTES, "gone", &vec![3]).unwrap();
    two.flush().unwrap();
    one.flush().unwrap();
    let revision = one.revision(&ROUTES);
    one.catch_up().unwrap();
    assert!(one.revision(&ROUTES) > revision);
    one.remove(&ROUTES, "gone").unwrap();
    one.flush().unwrap();
    two.catch_up().unwrap();
    for memory in [&one, &two, &open(&path)] {
        assert_eq!(memory.entries(&ROUTES).unwrap(), [("home", vec![2])]);
        assert_eq!(memory.get(&ROUTES, "gone").unwrap(), None);
    }
}

#[test]
fn what_an_agent_learns_reaches_the_others() {
    let (_folder, path) = scratch();
    let [mut one, mut two] = [open(&path), open(&path)];
    let odds = Lessons::default().retry_odds(&"ford".into(), Some(FailureClass::Infeasible));
    one.learn(Lesson::Retry { action: "ford".into(), class: None, odds });
    one.flush().unwrap();
    two.catch_up().unwrap();
    assert_ne!(two.lessons(), &Lessons::default());
    assert_eq!([one.lessons(), two.lessons()], [open(&path).lessons(); 2]);
}

#[test]
fn merging_interleaves_by_time_and_changes_nothing_the_second_time() {
    let [(_a, a), (_b, b)] = [scratch(), scratch()];
    open(&b).put(&ROUTES, "home", &vec![7]).unwrap();
    let [mut one, mut two] = [filled(&a, [1, 4, 5]), filled(&b, [2, 3, 6])];
    let added = one.merge(&two).unwrap();
    assert_eq!((added.cases, added.known, added.records), (3, 0, 1));
    let added = one.merge(&two).unwrap();
    assert_eq!((added.cases, added.known, added.records), (0, 3, 0));
    assert_eq!(two.merge(&one).unwrap().cases, 3);
    assert_eq!(one.merge(&Store::open(&a).unwrap()).unwrap().cases, 0);
    assert_eq!(ticks(&one), [1, 2, 3, 4, 5, 6]);
    assert_eq!(learned(&one), learned(&two));
    assert_eq!(open(&a).get(&ROUTES, "home").unwrap(), Some(vec![7]));
}
