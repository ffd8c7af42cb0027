//! The examples and the manual stay true.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::{Saved, answer, goap, run, stdout};

fn project(path: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// A page's code blocks in one language. There must be some.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let page = fs::read_to_string(project(page)).unwrap();
    let found: Vec<_> = (page.split("```").skip(1).step_by(2))
        .filter_map(|block| Some(block.strip_prefix(language)?.trim_start().into()))
        .collect();
    assert!(!found.is_empty());
    found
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
    for problem in blocks("docs/file-format.md", "toml") {
        let answer = answer(&["plan", Saved::new(problem).path()]);
        assert_eq!(answer["status"], "solved", "{answer}");
    }
}

#[test]
fn every_session_in_the_manual_prints_what_it_shows() {
    let pages = ["docs/cli.md", "docs/pddl.md", "docs/protocol.md"];
    let mut printed = String::new();
    for session in pages.into_iter().flat_map(|page| blocks(page, "console")) {
        for exchange in session.split("$ goap ").skip(1) {
            let (command, rest) = exchange.split_once('\n').unwrap();
            let (typed, shown): (Vec<_>, Vec<_>) =
                rest.lines().partition(|line| line.starts_with(r#"{"op""#));
            // `plan.txt` is what the command before wrote through `tee`.
            let (input, plan) = (Saved::new(typed.join("\n")), Saved::new(&printed));
            let words = command.split(' ').take_while(|&word| word != "|");
            let args: Vec<_> =
                words.map(|word| if word == "plan.txt" { plan.path() } else { word }).collect();
            let output =
                goap(&args).current_dir(project(".")).stdin(input.0.reopen().unwrap()).output();
            printed = String::from_utf8(output.unwrap().stdout).unwrap();
            assert_eq!(printed.lines().collect::<Vec<_>>(), shown, "goap {command}");
        }
    }
}

#[test]
fn the_sections_in_the_manual_load() {
    for (page, example) in [("docs/learning.md", "courier"), ("docs/simulation.md", "warehouse")] {
        let problem = fs::read_to_string(project(&format!("examples/{example}.toml"))).unwrap();
        let problem = problem.split("\n[simulation").next().unwrap();
        for section in blocks(page, "toml") {
            let answer = answer(&["plan", Saved::new(format!("{problem}\n{section}")).path()]);
            assert_eq!(answer["status"], "solved", "{answer}");
        }
    }
}

#[test]
fn the_json_in_the_manual_is_taken() {
    let [domain, problem] =
        ["warehouse", "delivery"].map(|name| format!("examples/pddl/{name}.pddl"));
    let request = Saved::new(&blocks("docs/pddl.md", "json")[0]);
    let mut server = goap(&["serve", &domain, &problem]);
    let reply =
        server.current_dir(project(".")).stdin(request.0.reopen().unwrap()).output().unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&reply.stdout).unwrap()["status"], "solved");

    let folder = tempfile::tempdir().unwrap();
    let [log, memory] =
        ["log.jsonl", "memory"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&log, &blocks("docs/memory.md", "json")[0]).unwrap();
    assert!(run(&["memory", "import", &memory, &log]).status.success());
    assert!(stdout(&["memory", "show", &memory]).contains("ride_lift"));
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
