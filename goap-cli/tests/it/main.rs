//! Tests of the real binary.

mod agents;
#[cfg(feature = "llm")]
mod ask;
mod bench;
mod insight;
mod manual;
mod memory;
mod pddl;
mod pitfalls;
mod plan;
mod serve;
mod setup;
mod simulate;

use std::{
    io::{Seek, Write},
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::NamedTempFile;

const COURIER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/courier.toml");

/// A search that never ends by itself: the two counters always differ by an even number.
const ENDLESS: &str = "
    state = { left = 0, right = 0 }
    goal = { left = 4, right = 7 }
    actions = [
        { name = 'up', effects = { left.add = 1, right.add = 1 } },
        { name = 'down', effects = { left.add = -1, right.add = -1 } },
        { name = 'tilt', effects = { left.add = 1, right.add = -1 } },
        { name = 'lean', effects = { left.add = -1, right.add = 1 } },
    ]";

/// A file that lasts as long as the value.
struct Saved(NamedTempFile);

impl Saved {
    fn new(bytes: impl AsRef<[u8]>) -> Self {
        let mut file = NamedTempFile::new().unwrap();
        file.write_all(bytes.as_ref()).and_then(|()| file.rewind()).unwrap();
        Self(file)
    }

    fn path(&self) -> &str {
        self.0.path().to_str().unwrap()
    }
}

fn goap(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_goap"));
    command.args(args).env("NO_COLOR", "1");
    command
}

fn run(args: &[&str]) -> Output {
    goap(args).output().unwrap()
}

fn stdout(args: &[&str]) -> String {
    String::from_utf8(run(args).stdout).unwrap()
}

/// What the command prints with `--json`. Its exit code must agree, and it must print nothing else.
#[track_caller]
fn answer(args: &[&str]) -> Value {
    let output = goap(args).arg("--json").output().unwrap();
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    let code = ["solved", "no_plan", "error", "limit"].iter().position(|s| answer["status"] == *s);
    assert_eq!(output.status.code(), Some(code.unwrap_or(0) as i32), "{answer}");
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    answer
}

#[track_caller]
fn assert_mentions(text: &Value, words: &str) {
    assert!(text.as_str().is_some_and(|text| text.contains(words)), "{words:?} is not in {text}");
}
