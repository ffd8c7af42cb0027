#[path = "../../../goap-tasks/tests/it/server.rs"]
mod server;

use serde_json::{Value, json};
use server::{KEY, SILENCE, Server, faults, goal_of};

use crate::{COURIER, assert_mentions, goap};

/// The exit code, and all that was printed.
fn ask(server: &Server, options: &[&str]) -> (Option<i32>, String) {
    let mut command =
        goap(&["ask", COURIER, "go up", "--endpoint", &server.url, "--model", "tiny"]);
    let output = command.args(options).env("OPENAI_API_KEY", format!("{KEY}\n")).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn words_become_a_goal_that_is_shown_and_planned_for() {
    let server = Server::start([goal_of("at", "==", "roof"), goal_of("at", "==", "landing")]);
    let (code, printed) = ask(&server, &["--json"]);
    let answer: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!((code, &answer["goal"]), (Some(0), &json!("at == landing")));
    assert_eq!(answer["steps"], json!(["drive(lobby)", "ride_lift"]));
    assert_eq!(answer["usage"], json!({"calls": 2, "prompt_tokens": 200, "completion_tokens": 20}));
    assert!(server.questions()[1].contains("no symbol `roof`"));
    assert!(server.requests.lock().unwrap()[0].0.contains(KEY));
    assert!(ask(&server, &[]).1.starts_with("Goal: at == landing\n"));
}

#[test]
fn every_fault_is_a_clear_error_without_the_key() {
    let faults = faults().into_iter().map(|(reply, words, _)| (reply, words, "60"));
    for (reply, words, timeout) in faults.chain([(SILENCE, "no reply within 0.1 s", "0.1")]) {
        let (code, printed) = ask(&Server::start([reply]), &["--retries=0", "--timeout", timeout]);
        assert!(code == Some(2) && !printed.contains(&KEY[..12]), "{printed}");
        assert_mentions(&printed.into(), words);
    }
}

#[test]
fn there_is_no_default_endpoint() {
    let answer = crate::answer(&["ask", COURIER, "go up", "--model", "tiny"]);
    assert_mentions(&answer["message"], "--endpoint");
}
