use std::{
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use serde_json::{Value, json};

use crate::{COURIER, ENDLESS, Saved, answer, assert_mentions, goap};

fn replies_to(args: &[&str], input: impl AsRef<[u8]>) -> Vec<Value> {
    let input = Saved::new(input);
    let output = goap(&["serve"]).args(args).stdin(input.0.reopen().unwrap()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    output.stdout.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
}

pub fn ask(args: &[&str], requests: &[Value]) -> Vec<Value> {
    replies_to(args, requests.iter().map(Value::to_string).collect::<Vec<_>>().join("\n"))
}

fn lift(outcome: &str) -> Value {
    json!({ "action": "ride_lift", "outcome": outcome })
}

#[test]
fn a_reply_comes_while_the_input_is_open_and_matches_the_plan_command() {
    let mut server =
        goap(&["serve", COURIER]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    writeln!(server.stdin.as_ref().unwrap(), r#"{{"op": "plan"}}"#).unwrap();
    let reply = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(serde_json::from_str::<Value>(&reply).unwrap(), answer(&["plan", COURIER]));
    assert!(server.wait().unwrap().success());
}

#[test]
fn failures_change_the_plan() {
    let at = "2027-03-01T09:00:00Z";
    let mut requests = vec![json!({ "op": "record", "at": at, "steps": [lift("failure")] }); 20];
    requests.push(json!({ "op": "estimate", "at": at, "action": "ride_lift" }));
    requests.push(json!({ "op": "plan", "at": at }));
    let replies = ask(&[COURIER], &requests);
    assert_eq!(replies[0], json!({ "status": "recorded" }));
    let (estimate, plan) = (&replies[20], &replies[21]);
    assert_eq!((&estimate["status"], &estimate["samples"]), (&json!("ok"), &json!(20)));
    assert!(estimate["success_rate"].as_f64().unwrap() < 0.3);
    assert!(estimate["multiplier"].as_f64().unwrap() > 2.0);
    assert_eq!(plan["steps"][2], "climb_ramp");
}

#[test]
fn the_learning_section_sets_the_learner() {
    let problem = std::fs::read_to_string(COURIER).unwrap();
    let file = Saved::new(problem + "[learning]\npreset = 'textbook'\ncap = 1.5");
    let record = json!({ "op": "record", "steps": vec![lift("failure"); 20] });
    let plan = &ask(&[file.path()], &[record, json!({ "op": "plan" })])[1];
    assert_eq!(
        plan["costs"][2],
        json!({ "fixed": 4.0, "dynamic": 0.0, "learned": 2.0, "total": 6.0 })
    );
}

#[test]
fn a_state_holds_for_its_own_request_only() {
    let nearly = json!({ "op": "plan", "state": { "at": "office", "carrying": true } });
    let lost = json!({ "op": "plan", "state": { "at": null } });
    let replies = ask(&[COURIER], &[nearly, lost, json!({ "op": "plan" })]);
    assert_eq!(replies[0]["steps"], json!(["hand_over"]));
    assert_eq!(replies[1]["status"], "no_plan");
    assert_eq!(replies[2]["cost"], 11.0);
}

#[test]
fn a_bad_request_keeps_its_id_and_changes_nothing() {
    let stranger = json!({ "action": "ride_lfit", "outcome": "failure" });
    let bad = [
        (json!({}), "missing key `op`"),
        (json!({ "op": "recrod" }), "did you mean `record`?"),
        (json!({ "op": "plan", "contxt": {} }), "did you mean `context`?"),
        (json!({ "op": "plan", "state": { "at": "office", "carrying": 1 } }), "is a flag"),
        (json!({ "op": "record", "steps": [lift("failure"), stranger] }), "`ride_lift`?"),
        (json!({ "op": "record", "steps": [lift("failure"), lift("sucess")] }), "`success`?"),
        (json!({ "op": "record", "steps": [lift("failure")], "at": "noon" }), "not a time"),
        (json!({ "op": "estimate", "action": "fly" }), "no action is named `fly`"),
    ];
    for (mut request, words) in bad {
        request["id"] = json!({ "any": ["value", 1] });
        let estimate = json!({ "op": "estimate", "action": "ride_lift", "id": 7 });
        let replies = ask(&[COURIER], &[request.clone(), estimate, json!({ "op": "plan" })]);
        assert_eq!((&replies[0]["status"], &replies[0]["id"]), (&json!("error"), &request["id"]));
        assert_mentions(&replies[0]["message"], words);
        assert_eq!(json!([replies[1]["id"], replies[1]["samples"]]), json!([7, 0]));
        assert_eq!(replies[2]["cost"], 11.0);
    }
}

#[test]
fn a_line_that_is_no_request_gets_one_error() {
    let deep = format!(r#"{{"op": "plan", "context": {}"#, "[".repeat(100_000));
    for (line, words) in [
        (&b"plan"[..], "JSON object"),
        (br#"["plan"]"#, "JSON object"),
        (br#"{"op": "plan""#, "EOF"),
        (br#"{"op": "plan"} {"op": "plan"}"#, "trailing"),
        (br#"{"op": "plan", "state": {"at": "a", "at": "b"}}"#, "duplicate key `at`"),
        (b"{\"op\": \"\xff\"}", "UTF-8"),
        (deep.as_bytes(), "nested too deeply"),
        (&vec![b'{'; (8 << 20) + 1], "longer than 8 MiB"),
        (&vec![b'{'; 9 << 20], "longer than 8 MiB"),
    ] {
        let replies = replies_to(&[COURIER], [line, b"\n{\"op\": \"plan\"}\n"].concat());
        assert_mentions(&replies[0]["message"], words);
        assert_eq!((replies.len(), &replies[1]["status"]), (2, &json!("solved")));
    }
}

#[test]
fn windows_text_and_blank_lines_are_fine() {
    let replies =
        replies_to(&[COURIER], "\u{feff}{\"op\": \"plan\"}\r\n\r\n{\"op\": \"plan\"}\r\n");
    assert_eq!(replies.iter().map(|reply| &reply["status"]).collect::<Vec<_>>(), ["solved"; 2]);
}

#[test]
fn it_goes_on_after_a_search_runs_out_of_time() {
    let requests =
        [json!({ "op": "plan" }), json!({ "op": "plan", "state": { "left": 3, "right": 6 } })];
    let replies = ask(&[Saved::new(ENDLESS).path(), "--time-limit=0.05"], &requests);
    assert_mentions(&replies[0]["reason"], "--time-limit");
    assert_eq!(replies[1]["steps"], json!(["up"]));
}
