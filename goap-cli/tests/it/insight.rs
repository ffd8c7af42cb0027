//! `goap check`, `goap graph` and the report.

use std::{fs, io::Write};

use serde_json::{Value, json};

use crate::{COURIER, Saved, goap, run, stdout};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples");
const MARKUP: &str = "<script>\"&</svg>";
const ESCAPED: &str = "&lt;script&gt;&quot;&amp;&lt;/svg&gt;";

/// The exit code, and each finding's kind and subject.
fn check(args: &[&str]) -> (i32, Value) {
    let output = goap(&["check", "--json"]).args(args).output().unwrap();
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    let findings = answer["findings"].as_array().unwrap().iter();
    (output.status.code().unwrap(), findings.map(|it| json!([it["kind"], it["subject"]])).collect())
}

/// The page that the command writes to the path that is added to its arguments.
fn page(args: &[&str]) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.html");
    let output = goap(args).arg(&path).output().unwrap();
    fs::read_to_string(path).map_err(|_| String::from_utf8(output.stderr).unwrap())
}

fn two_ways(name: &str) -> Saved {
    let way = |name: &str, cost| json!({ "name": name, "cost": cost, "effects": { "over": true } });
    let actions = [way(name, 2), way("ferry", 3)];
    Saved::new(
        json!({ "state": { "over": false }, "goal": { "over": true }, "actions": actions })
            .to_string(),
    )
}

#[test]
fn no_example_raises_an_alarm() {
    for name in ["courier", "heist", "release", "squad", "warehouse", "woodcutter"] {
        let (code, findings) = check(&[&format!("{EXAMPLES}/{name}.toml"), "--strict"]);
        assert_eq!(code, 0, "{name}: {findings}");
    }
}

#[test]
fn a_warning_fails_only_a_strict_check_and_a_sensor_answers_it() {
    let file = Saved::new(
        "state = { fed = false, alarm = false }
        goal = { fed = true }
        actions = [{ name = 'eat', effects.fed = true }, { name = 'hide', pre.alarm = true }]",
    );
    let findings = json!([["never_runs", "hide"], ["never_set", "alarm"]]);
    assert_eq!(check(&[file.path()]), (0, findings.clone()));
    assert_eq!(check(&[file.path(), "--strict"]), (1, findings));
    assert_eq!(stdout(&["check", file.path(), "--sensed", "alarm"]), "No slips found.\n");
}

#[test]
fn pddl_is_checked_in_its_own_terms() {
    let domain = Saved::new(
        "(define (domain d) (:predicates (key) (open) (tired))
            (:action rest :effect (tired)) (:action unlock :precondition (key) :effect (open)))",
    );
    let problem = Saved::new("(define (problem p) (:domain d) (:init) (:goal (open)))");
    let findings = json!([["unreachable_goal", "goal"], ["never_runs", "unlock"]]);
    assert_eq!(check(&[domain.path(), problem.path()]), (1, findings));
}

#[test]
fn a_graph_takes_its_format_from_the_name_and_overwrites_no_problem() {
    let folder = tempfile::tempdir().unwrap();
    for (name, start) in [("a.svg", "<svg"), ("a.DOT", "digraph"), ("a.mmd", "flowchart")] {
        let path = folder.path().join(name);
        run(&["graph", COURIER, "--plan", "--out", path.to_str().unwrap()]);
        let text = fs::read_to_string(path).unwrap();
        assert!(text.starts_with(start) && text.contains("ride_lift") && !text.contains("ramp"));
    }
    let file = two_ways("bridge");
    assert_eq!(run(&["graph", file.path(), "--out", file.path()]).status.code(), Some(2));
    assert_eq!(run(&["simulate", file.path(), "--report", file.path()]).status.code(), Some(2));
    assert!(stdout(&["graph", file.path(), "--format", "dot"]).contains("ferry"));
}

#[test]
fn a_simulation_s_page_follows_from_its_seed_and_keeps_names_as_text() {
    let file = two_ways(&format!("{MARKUP}{}", "\"".repeat(100_000)));
    let page = |seed| {
        page(&["simulate", file.path(), "--runs=2", "--episodes=20", seed, "--report"]).unwrap()
    };
    let first = page("--seed=1");
    assert!(first == page("--seed=1") && first != page("--seed=2"));
    assert!(first.contains(ESCAPED) && !first.contains("<script") && !first.contains("NaN"));
    assert!(first.len() < 100_000);
}

#[test]
fn the_replies_of_serve_give_a_page_without_the_truth() {
    let (file, requests) = (two_ways(MARKUP), Saved::new(""));
    for request in [
        json!({ "op": "plan" }),
        json!({ "op": "start", "agent": "a" }),
        json!({ "op": "start", "agent": "b" }),
        json!({ "op": "observe", "agent": "b", "outcome": "failure" }),
        json!({ "op": "observe", "agent": "a", "outcome": "success" }),
        json!({ "op": "observe", "agent": "b", "outcome": "success" }),
    ] {
        writeln!(requests.0.as_file(), "{request}").unwrap();
    }
    let requests = fs::File::open(requests.path()).unwrap();
    let replies = goap(&["serve", file.path()]).stdin(requests).output().unwrap().stdout;
    let log = Saved::new(&replies);
    let html = page(&["report", log.path()]).unwrap();
    for words in [
        "2 episodes",
        "of 3 attempts failed",
        "Episode 2, by <code>b</code>",
        "It cost 5.",
        ESCAPED,
    ] {
        assert!(html.contains(words), "{words}");
    }
    assert!(!html.contains("<script") && !html.contains("the truth"));
    assert!(page(&["report", log.path(), "--episode=1"]).unwrap().contains("It cost 2."));
    assert!(page(&["report", log.path(), "--episode=3"]).unwrap_err().contains("from 1 to 2"));
}

#[test]
fn a_log_holds_bare_events_and_nothing_else() {
    let event = r#"{"at": 3, "goal": "eat", "decision": "concede", "reason": "no_plan", "pei": 0}"#;
    let report = |text: &str| page(&["report", Saved::new(text).path()]);
    assert!(report(event).unwrap().contains("<b>1 episode</b>: there is no plan"));
    assert!(report("\n").unwrap_err().contains("no decision events"));
    assert!(report(&format!("{event}\n{{\"op\": \"start\"}}")).unwrap_err().contains(":2:"));
}
