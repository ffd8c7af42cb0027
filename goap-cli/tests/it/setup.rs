//! `goap init` and `goap completions`

use std::fs;

use serde_json::json;

use crate::{answer, goap, run, stdout};

#[test]
fn the_starter_has_a_plan_and_something_to_learn() {
    let folder = tempfile::tempdir().unwrap();
    assert!(goap(&["init"]).current_dir(&folder).output().unwrap().status.success());
    let path = folder.path().join("problem.toml");
    let path = path.to_str().unwrap();
    assert_eq!(
        answer(&["plan", path])["steps"],
        json!(["take_axe", "cross(bridge)", "chop", "chop", "light_fire"])
    );
    let results = answer(&["simulate", path, "--runs", "2"]);
    let cost = |name| {
        let agents = results["agents"].as_array().unwrap();
        agents.iter().find(|agent| agent["name"] == name).unwrap()["final_cost"].as_f64().unwrap()
    };
    assert!(cost("full") < 0.8 * cost("static"));
}

#[test]
fn init_overwrites_nothing_and_writes_only_toml() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mine.toml"), "mine").unwrap();
    for (name, cause) in [("mine.toml", "already exists"), ("mine.json", "does not end in .toml")] {
        let output = goap(&["init", name]).current_dir(&folder).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
    assert_eq!(fs::read_to_string(folder.path().join("mine.toml")).unwrap(), "mine");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = stdout(&["completions", shell]);
        assert!(script.contains("simulate") && script.contains("time-limit"), "{shell}");
    }
    assert_eq!(run(&["completions", "csh"]).status.code(), Some(2));
}
