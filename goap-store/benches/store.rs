//! Times the memory file at each number of cases given, or at 1,000, 100,000 and 1,000,000.
//!
//! `cargo bench -p goap-store -- [CASES...]`

use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::time::Instant;

use goap_cbr::{Attempt, Case, Context, Time};
use goap_enrich::Settings;
use goap_store::{DurableMemory, ImportOptions, Store};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// One attempt at one of 64 actions, with four discrete and four continuous features.
fn case(index: u64) -> Case {
    let bits = (index + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let [flags, ground, battery, load, slope, speed, action, luck] =
        (bits ^ bits >> 29).to_le_bytes();
    let context = (Context::new().with("dark", flags & 1 == 0).with("loaded", flags & 2 == 0))
        .with("weather", ["sun", "rain", "snow"][usize::from(ground % 3)])
        .with("floor", ["tile", "carpet", "gravel", "ice"][usize::from(ground / 64)])
        .with("battery", f64::from(battery) / 4.0)
        .with("load", f64::from(load) / 2.0)
        .with("slope", f64::from(slope) / 8.0)
        .with("speed", f64::from(speed) / 16.0);
    let attempt = Attempt::new(format!("action_{}", action % 64), luck > load / 2);
    Case::new(Time::from_ticks(1_700_000_000 + index), context).with(attempt)
}

fn main() -> Result<()> {
    let mut sizes: Vec<u64> = std::env::args().filter_map(|size| size.parse().ok()).collect();
    if sizes.is_empty() {
        sizes = vec![1_000, 100_000, 1_000_000];
    }
    sizes.into_iter().try_for_each(measure)
}

/// Prints the time that `work` takes, in all and for each of `count` cases, and returns it.
fn timed(name: &str, count: u64, work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work()?;
    let seconds = start.elapsed().as_secs_f64();
    println!("  {name:<32}{:>10.1} ms{:>10.2} µs", seconds * 1e3, seconds * 1e6 / count as f64);
    Ok(seconds)
}

fn measure(size: u64) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = |name: &str| folder.path().join(name);
    let (options, settings) = (ImportOptions::default(), Settings::default());
    let mut log = BufWriter::new(File::create(path("log.jsonl"))?);
    for index in 0..size {
        serde_json::to_writer(&mut log, &case(index))?;
        writeln!(log)?;
    }
    log.flush()?;

    println!("{:<34}{:>13}{:>13}", format!("{size} cases"), "in all", "a case");
    let mut store = Store::open(path("a.db"))?;
    timed("import JSON Lines", size, || {
        assert_eq!(store.import_jsonl(File::open(path("log.jsonl"))?, &options)?.cases, size);
        Ok(())
    })?;
    let bytes = store.overview()?.bytes / size;
    timed("export JSON Lines", size, || {
        Ok(store.export_jsonl(File::create(path("log.jsonl"))?).map(drop)?)
    })?;
    timed("export CSV", size, || {
        Ok(store.export_csv(File::create(path("log.csv"))?).map(drop)?)
    })?;
    timed("import CSV", size, || {
        let added =
            Store::open(path("b.db"))?.import_csv(File::open(path("log.csv"))?, &options)?;
        assert_eq!(added.cases, size);
        Ok(())
    })?;
    timed("merge", size, || Ok(Store::open(path("c.db"))?.merge(&store).map(drop)?))?;
    drop(store);

    let open = || DurableMemory::open(path("a.db"), settings.clone());
    let first = timed("first open: every case", size, || Ok(open().map(drop)?))?;
    let later = timed("later open: snapshot", size, || Ok(open().map(drop)?))?;
    let mut memory = open()?;
    let cases: Vec<_> = (size..size + 1_100).map(case).collect();
    let (queued, committed) = cases.split_at(1_000);
    let queue = timed("record 1,000, queued", 1_000, || {
        Ok(queued.iter().try_for_each(|case| memory.record(case).map(drop))?)
    })?;
    memory.flush()?;
    let sync = timed("commit 100, each synced", 100, || {
        Ok(committed.iter().try_for_each(|case| memory.commit(case).map(drop))?)
    })?;
    timed("catch up 1,000 times, no news", 1_000, || {
        Ok((0..1_000).try_for_each(|_| memory.catch_up())?)
    })?;
    println!(
        "  {bytes} bytes a case; first open / later open {:.1}×; synced / queued {:.0}×\n",
        first / later,
        10.0 * sync / queue
    );
    Ok(())
}
