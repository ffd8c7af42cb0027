//! The examples and the manual stay true.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::{Saved, answer, stdout};

fn project(path: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

#[test]
fn every_example_has_a_plan() {
    let paths = fs::read_dir(project("examples")).unwrap().map(|entry| entry.unwrap().path());
    let examples: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|e| e == "toml")).collect();
    assert!(!examples.is_empty());
    for example in examples {
        assert_eq!(answer(&["plan", example.to_str().unwrap()])["status"], "solved", "{example:?}");
    }
}

#[test]
fn every_problem_in_the_manual_has_a_plan() {
    let page = fs::read_to_string(project("docs/file-format.md")).unwrap();
    let problems: Vec<_> =
        page.split("```").filter_map(|block| block.strip_prefix("toml")).collect();
    assert!(!problems.is_empty());
    for problem in problems {
        let answer = answer(&["plan", Saved::new(problem).path()]);
        assert_eq!(answer["status"], "solved", "{answer}");
    }
}

#[test]
fn the_schema_describes_the_file() {
    let schema: Value = serde_json::from_str(&stdout(&["schema"])).unwrap();
    assert_eq!(schema["required"], json!(["state", "goal", "actions"]));
    assert_eq!(schema["additionalProperties"], false);
    assert_eq!(schema["$defs"]["Action"]["required"], json!(["name"]));
    assert!(schema["$defs"]["Comparisons"]["properties"][">="].is_object());
    assert!(schema["$defs"]["Learning"]["properties"]["cap"].is_object());
}
