use std::fs;
use std::path::Path;

use goap_enrich::Settings;
use goap_store::{DurableMemory, Error, Store};
use rusqlite::Connection;

use crate::{filled, ford, in_rain, open, scratch};

fn files_beside(path: &Path) -> usize {
    fs::read_dir(path.parent().unwrap()).unwrap().count() - 1
}

/// Opening fails, changes no byte, and leaves no other file.
fn refusal(path: &Path) -> Error {
    let before = fs::read(path).unwrap();
    let error = DurableMemory::open(path, Settings::default()).unwrap_err();
    assert!(fs::read(path).unwrap() == before, "changed after: {error}");
    assert_eq!(files_beside(path), 0);
    error
}

#[test]
fn foreign_files_are_left_untouched() {
    for text in ["x", "notes", &"[state]\n".repeat(999)] {
        let (_folder, path) = scratch();
        fs::write(&path, text).unwrap();
        assert!(matches!(refusal(&path), Error::Foreign));
    }
    for journal in ["DELETE", "WAL"] {
        let (_folder, path) = scratch();
        let theirs = format!("PRAGMA journal_mode = {journal}; CREATE TABLE cases (x)");
        Connection::open(&path).unwrap().execute_batch(&theirs).unwrap();
        assert!(matches!(refusal(&path), Error::Foreign));
    }
}

#[test]
fn a_newer_file_is_left_untouched() {
    let (_folder, path) = scratch();
    filled(&path, 0..3);
    Connection::open(&path).unwrap().pragma_update(None, "user_version", 2).unwrap();
    assert!(matches!(refusal(&path), Error::Version { found: 2, supported: Store::FORMAT }));
}

#[test]
fn a_corrupt_file_is_left_untouched() {
    let (_folder, path) = scratch();
    filled(&path, 0..500);
    let sound = fs::read(&path).unwrap();
    let (mut smeared, mut flipped) = (sound.clone(), sound.clone());
    smeared[8192..16384].fill(0xa5);
    flipped[sound.windows(4).rposition(|bytes| bytes == b"ford").unwrap()] = b'c';
    for damaged in [&sound[..sound.len() / 2], &smeared, &flipped] {
        fs::write(&path, damaged).unwrap();
        assert!(matches!(refusal(&path), Error::Corrupt(_)));
    }
}

#[test]
fn an_overview_finds_damage_that_a_snapshot_hides() {
    let (_folder, path) = scratch();
    let store = filled(&path, 0..2000);
    Connection::open(&path).unwrap().execute("UPDATE cases SET at = 7 WHERE seq = 1", []).unwrap();
    assert!(matches!(store.overview(), Err(Error::Corrupt(_))));
}

#[test]
fn a_read_only_file_is_read_and_takes_nothing() {
    let (folder, _) = scratch();
    let path = folder.path().join("100% é #1.db");
    filled(&path, 0..5);
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    let mut memory = open(&path);
    assert!(matches!(memory.record(&ford(5)), Err(Error::ReadOnly)));
    assert!(matches!(memory.commit(&ford(5)), Err(Error::ReadOnly)));
    assert_eq!(in_rain(memory.learner()).samples, 5);
    goap_agent::Remember::record(&mut memory, (&ford(5)).into());
    assert_eq!(in_rain(memory.learner()).samples, 6);
    assert!(matches!(memory.close(), Err(Error::ReadOnly)));
    assert_eq!(files_beside(&path), 0);
}

#[test]
fn a_missing_file_is_created_only_on_request() {
    let (_folder, path) = scratch();
    assert!(matches!(Store::open_existing(&path), Err(Error::Missing)));
    assert!(!path.exists());
}

#[test]
fn a_failed_first_change_leaves_no_file_unless_it_is_in_use() {
    let (folder, path) = scratch();
    assert!(Store::open_and(&path, |_| Err::<(), _>(Error::Missing)).is_err());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);

    let mut other = None;
    let failed = Store::open_and(&path, |_| {
        other = Some(Store::open(&path)?);
        Err::<(), _>(Error::Missing)
    });
    assert!(failed.is_err() && path.exists());
    drop(other);
    assert!(Store::open_and(&path, |_| Err::<(), _>(Error::Missing)).is_err() && path.exists());
}

#[test]
fn no_room_for_the_index_of_the_log_is_a_full_disk() {
    let code = rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_IOERR_SHMSIZE);
    assert!(matches!(rusqlite::Error::SqliteFailure(code, None).into(), Error::DiskFull));
}
