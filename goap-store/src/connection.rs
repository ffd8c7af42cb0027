//! Opens the SQLite file, and changes nothing in one that is not a sound memory.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, MAIN_DB, OpenFlags, Transaction, TransactionBehavior};

use crate::error::{Error, Result};

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"GOAP");
pub(crate) const FORMAT: u32 = 1;
/// How long a writer waits for another to finish.
pub(crate) const PATIENCE: Duration = Duration::from_mins(1);
/// A file up to this size is checked in full when it is opened; a larger one, as it is read.
const CHECKED_PAGES: i64 = 4096;

pub(crate) fn open(path: &Path, create: bool) -> Result<Connection> {
    // SQLite gives relative names such as `:memory:` and `file:x` a meaning of their own.
    let path = std::path::absolute(path)?;
    let (path, protected) = match path.metadata() {
        // SQLite takes a file of one byte for an empty one.
        Ok(file) if !file.is_file() || file.len() == 1 => return Err(Error::Foreign),
        Ok(file) if path.is_symlink() => (path.canonicalize()?, file.permissions().readonly()),
        Ok(file) => (path, file.permissions().readonly()),
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => return Err(error.into()),
        Err(_) if create => (path, false),
        Err(_) => return Err(Error::Missing),
    };
    if !protected {
        match open_writable(&path, create, "NORMAL") {
            Err(Error::ReadOnly) => {}
            // Sharing needs room for a side file. Alone, the memory can still be read and rescued.
            Err(Error::DiskFull) if !create => return open_writable(&path, create, "EXCLUSIVE"),
            opened => return opened,
        }
    }
    open_read_only(&path)
}

fn open_writable(path: &Path, create: bool, locking: &str) -> Result<Connection> {
    let mut flags = OpenFlags::default();
    flags.set(OpenFlags::SQLITE_OPEN_CREATE, create);
    let db = Connection::open_with_flags(path, flags)?;
    if db.is_readonly(MAIN_DB)? {
        return Err(Error::ReadOnly);
    }
    db.busy_timeout(PATIENCE)?;
    db.pragma_update(None, "locking_mode", locking)?;
    // Closing would otherwise fold a leftover log into a file that is then refused.
    db.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, log_of(path).exists())?;
    db.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA cache_size = -32768;
         PRAGMA journal_size_limit = 16777216",
    )?;
    if pragma(&db, "page_count")? == 0 {
        initialise(&db)?;
    }
    recognise(&db)?;
    use_log(&db)?;
    db.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    Ok(db)
}

fn open_read_only(path: &Path) -> Result<Connection> {
    let mut uri = String::from("file:");
    for byte in path.as_os_str().as_encoded_bytes() {
        _ = write!(uri, "%{byte:02x}");
    }
    // With no writer about, this spares the side files that a reader could not make or remove.
    if !log_of(path).exists() {
        uri.push_str("?immutable=1");
    }
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let db = Connection::open_with_flags(uri, flags)?;
    db.busy_timeout(PATIENCE)?;
    recognise(&db)?;
    Ok(db)
}

fn log_of(path: &Path) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push("-wal");
    name.into()
}

fn initialise(db: &Connection) -> Result<()> {
    let change = begin_change(db)?;
    // Another process may have been quicker.
    if pragma(db, "schema_version")? == 0 {
        db.pragma_update(None, "application_id", APPLICATION_ID)?;
        db.pragma_update(None, "user_version", FORMAT)?;
        db.execute_batch(include_str!("schema.sql"))?;
    }
    Ok(change.commit()?)
}

fn recognise(db: &Connection) -> Result<()> {
    if pragma(db, "application_id")? != i64::from(APPLICATION_ID) {
        return Err(Error::Foreign);
    }
    match pragma(db, "user_version")? as u32 {
        FORMAT if pragma(db, "page_count")? <= CHECKED_PAGES => check(db),
        FORMAT => Ok(()),
        found => Err(Error::Version { found, supported: FORMAT }),
    }
}

/// Switches to the write-ahead log. SQLite does not wait for the lock that this needs.
fn use_log(db: &Connection) -> Result<()> {
    let start = Instant::now();
    loop {
        match db.pragma_update(None, "journal_mode", "WAL").map_err(Error::from) {
            Err(Error::Busy) if start.elapsed() < PATIENCE => {
                std::thread::sleep(Duration::from_millis(2));
            }
            done => return done,
        }
    }
}

/// Removes a memory file that holds nothing and that nobody else has open.
pub(crate) fn remove_if_unused(db: Connection, path: &Path) -> Result<()> {
    db.busy_timeout(Duration::ZERO)?;
    // Only the sole user of a file can leave the write-ahead log.
    db.execute_batch("PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE")?;
    let holds_anything = "SELECT EXISTS (SELECT 1 FROM cases) OR EXISTS (SELECT 1 FROM records)
                          OR EXISTS (SELECT 1 FROM summary)";
    if number(&db, holds_anything)? == 0 {
        // Windows removes no file that is open, here or elsewhere. Other systems need the lock.
        if cfg!(windows) {
            drop(db);
        }
        std::fs::remove_file(path)?;
    }
    Ok(())
}

/// Checks the structure of every page.
pub(crate) fn check(db: &Connection) -> Result<()> {
    let verdict: String = db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    match verdict.lines().last() {
        Some("ok") => Ok(()),
        fault => Err(Error::Corrupt(fault.unwrap_or_default().into())),
    }
}

/// Takes the write lock at once, since SQLite does not wait to upgrade a read lock.
pub(crate) fn begin_change(db: &Connection) -> Result<Transaction<'_>> {
    if db.is_readonly(MAIN_DB)? {
        return Err(Error::ReadOnly);
    }
    Ok(Transaction::new_unchecked(db, TransactionBehavior::Immediate)?)
}

fn pragma(db: &Connection, name: &str) -> Result<i64> {
    number(db, &format!("PRAGMA {name}"))
}

/// The one number that a query gives.
pub(crate) fn number(db: &Connection, query: &str) -> Result<i64> {
    Ok(db.prepare_cached(query)?.query_row([], |row| row.get(0))?)
}
