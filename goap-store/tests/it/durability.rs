use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use goap_enrich::{Learner, Settings};
use goap_store::{DurableMemory, Store};

use crate::{cases, filled, ford, in_rain, learned, open, scratch, ticks};

const WRITER_PATH: &str = "GOAP_STORE_WRITER_PATH";

#[test]
#[ignore = "the child process of the test below"]
fn writer() {
    let Some(path) = std::env::var_os(WRITER_PATH) else { return };
    let mut memory = open(path.as_ref());
    for tick in (0..100_000).step_by(2) {
        let queued = memory.record(&ford(tick)).unwrap().unwrap();
        memory.flush().unwrap();
        println!("\nsaved {queued}");
        println!("saved {}", memory.commit(&ford(tick + 1)).unwrap().unwrap());
    }
}

#[test]
fn writers_killed_mid_stream_lose_no_acknowledged_case() {
    let (_folder, path) = scratch();
    let mut acknowledged = BTreeSet::new();
    for wanted in [1, 7, 40] {
        let writers = [(); 3].map(|()| {
            let mut writer = Command::new(std::env::current_exe().unwrap());
            writer.args(["--ignored", "--exact", "--nocapture", "durability::writer"]);
            writer.env(WRITER_PATH, &path).stdout(Stdio::piped()).spawn().unwrap()
        });
        for mut writer in writers {
            let lines = BufReader::new(writer.stdout.take().unwrap()).lines();
            let mut ids =
                lines.filter_map(|line| Some(line.ok()?.strip_prefix("saved ")?.to_owned()));
            acknowledged.extend(ids.by_ref().take(wanted));
            writer.kill().unwrap();
            assert!(!writer.wait().unwrap().success());
            acknowledged.extend(ids);
        }
    }
    let store = Store::open(&path).unwrap();
    let found = cases(&store).iter().map(|case| case.id.unwrap().to_string()).collect();
    assert!(acknowledged.len() >= 3 * 48);
    assert!(acknowledged.is_subset(&found));
}

#[test]
fn a_snapshot_and_its_tail_give_what_learning_every_case_gives() {
    let (_folder, path) = scratch();
    filled(&path, 0..2500);
    let store = filled(&path, 2500..2600);
    let snapshot = "SELECT seq FROM snapshots";
    let seq = rusqlite::Connection::open(&path).unwrap().query_row(snapshot, [], |row| row.get(0));
    assert_eq!(seq, Ok(2500));
    for settings in [Settings::default(), Settings::textbook()] {
        let mut plain = Learner::new(settings.clone()).unwrap();
        for case in cases(&store) {
            plain.record(&case);
        }
        // The second time is from a snapshot under these settings.
        for _ in 0..2 {
            assert_eq!(in_rain(&store.learner(&settings).unwrap()), in_rain(&plain));
        }
    }
}

#[test]
fn recording_goes_on_while_the_file_is_locked() {
    let (_folder, path) = scratch();
    let mut memory = open(&path);
    let other = rusqlite::Connection::open(&path).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    for tick in 0..50 {
        memory.record(&ford(tick)).unwrap();
        memory.refresh();
    }
    assert_eq!((memory.queued(), in_rain(memory.learner()).samples), (50, 50));
    drop(other);
    memory.flush().unwrap();
    assert_eq!((memory.queued(), learned(&Store::open(&path).unwrap()).samples), (0, 50));
}

#[test]
fn a_failed_write_keeps_the_queue_and_learns_no_committed_case() {
    let (_folder, path) = scratch();
    let mut memory = open(&path);
    let other = rusqlite::Connection::open(&path).unwrap();
    other.execute_batch("ALTER TABLE cases RENAME TO away").unwrap();
    memory.record(&ford(1)).unwrap();
    assert!(memory.flush().is_err() && memory.is_failing());
    assert!(memory.commit(&ford(2)).is_err());
    assert_eq!((memory.queued(), in_rain(memory.learner()).samples), (1, 1));
    other.execute_batch("ALTER TABLE away RENAME TO cases").unwrap();
    memory.commit(&ford(3)).unwrap();
    assert_eq!(ticks(&Store::open(&path).unwrap()), [1, 3]);
}

#[test]
fn a_clock_that_jumps_back_keeps_the_order_of_recording() {
    let (_folder, path) = scratch();
    filled(&path, [50, 60, 2]);
    assert_eq!(ticks(&filled(&path, [1, 70])), [50, 60, 2, 1, 70]);
}

#[test]
fn a_small_memory_bound_loses_no_case_and_no_evidence() {
    let (_folder, path) = scratch();
    let mut memory =
        DurableMemory::open(&path, Settings { max_cases: 2, ..Settings::default() }).unwrap();
    for tick in 0..30 {
        memory.record(&ford(tick)).unwrap();
    }
    memory.flush().unwrap();
    assert_eq!((memory.learner().cases().len(), in_rain(memory.learner()).samples), (2, 30));
    assert_eq!(ticks(&Store::open(&path).unwrap()), (0..30).collect::<Vec<_>>());
}
