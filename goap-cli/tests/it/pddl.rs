//! PDDL through each command.

use serde_json::{Value, json};

use crate::{Saved, answer, assert_mentions, run, serve::ask, stdout};

const DOMAIN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/pddl/warehouse.pddl");
const PROBLEM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/pddl/delivery.pddl");

fn serve(requests: &[Value]) -> Vec<Value> {
    ask(&[DOMAIN, PROBLEM], requests)
}

#[test]
fn a_plan_says_how_durative_actions_were_read() {
    let plan = answer(&["plan", DOMAIN, PROBLEM]);
    assert_eq!((&plan["cost"], &plan["steps"][1]), (&json!(11.0), &json!("(move store hall)")));
    assert_mentions(&plan["notes"][0], "sequential");
    assert!(stdout(&["plan", DOMAIN, PROBLEM]).contains("sequential"));
    assert_mentions(&answer(&["plan", DOMAIN])["message"], "two files");
    assert_eq!(answer(&["plan", DOMAIN, PROBLEM, "--anytime"])["cost"], 11.0);
}

#[test]
fn a_written_plan_validates_and_a_shortened_one_does_not() {
    let plan = stdout(&["plan", DOMAIN, PROBLEM, "--ipc"]);
    assert!(plan.starts_with("(pick tea store)\n") && plan.contains("\n; cost = 11\n"), "{plan}");
    let valid = answer(&["validate", DOMAIN, PROBLEM, Saved::new(&plan).path()]);
    assert_eq!((&valid["status"], &valid["cost"]), (&json!("valid"), &json!(11.0)));
    let shortened = Saved::new(plan.replace("(move store hall)", ""));
    let output = run(&["validate", DOMAIN, PROBLEM, shortened.path()]);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stdout).contains("(robot-in hall) is false"));
}

#[test]
fn bench_takes_states_as_atoms() {
    let states = Saved::new("{}\n{\"(open store dock)\": true}\n{\"(open hall dock)\": false}");
    let figures = answer(&["bench", DOMAIN, PROBLEM, "--states", states.path()]);
    assert_eq!((&figures["total_cost"], &figures["no_plan"]), (&json!(16.0), &json!(1)));
}

#[test]
fn each_request_is_planned_from_what_it_senses() {
    let plan = |state| json!({ "op": "plan", "state": state });
    let replies = serve(&[
        plan(json!({ "(OPEN store dock)": true })),
        plan(json!({ "(OPEN store dock)": true })),
        plan(json!({})),
        plan(json!({ "(distance hall dock)": 1 })),
        plan(json!({ "(crate-in tea store)": false, "(crate-in tea hall)": true })),
        plan(json!({ "(open store dok)": true })),
        plan(json!({ "(empty)": 1 })),
    ]);
    let costs: Vec<_> = replies[..5].iter().map(|reply| reply["cost"].clone()).collect();
    assert_eq!(costs, [5.0, 5.0, 11.0, 7.0, 11.0]);
    assert_mentions(&replies[5]["message"], "did you mean `dock`?");
    assert_mentions(&replies[6]["message"], "true or false");
}

#[test]
fn an_agent_is_moved_over_when_doors_open_and_shut() {
    let success = json!({ "op": "observe", "outcome": "success" });
    let shortcut = |open| json!({ "(open store dock)": open });
    let replies = serve(&[
        json!({ "op": "start" }),
        json!({ "op": "observe", "outcome": "success", "state": shortcut(true) }),
        json!({ "op": "observe", "outcome": "failure", "state": shortcut(false) }),
        json!({ "op": "sense", "state": { "(open store hall)": false } }),
        success.clone(),
        json!({ "op": "observe", "outcome": "success", "state": { "(robot-in dock)": true } }),
        success,
        json!({ "op": "estimate", "action": "(move store dock)", "state": shortcut(true) }),
    ]);
    let actions = [0, 1, 2, 4, 5].map(|at| replies[at]["action"].clone());
    let moves = ["(move store dock)", "(move store hall)", "(move hall dock)"];
    assert_eq!(actions[1..4], moves, "{replies:#?}");
    assert_eq!([&actions[0], &actions[4]], ["(pick tea store)", "(drop tea dock)"]);
    assert_eq!(replies[6]["status"], "done", "{}", replies[6]);
    assert_eq!(replies[7]["samples"], 1);
}

#[test]
fn evidence_about_one_move_informs_the_others() {
    let folder = tempfile::tempdir().unwrap();
    let memory = folder.path().join("memory.db");
    let args = [DOMAIN, PROBLEM, "--memory", memory.to_str().unwrap()];
    let estimate = json!({ "op": "estimate", "action": "(move hall dock)" });
    let failure = json!({ "action": "(move store hall)", "outcome": "failure" });
    let mut requests = vec![json!({ "op": "record", "steps": [failure] }); 10];
    requests.insert(0, estimate.clone());
    requests.push(estimate);
    let replies = ask(&args, &requests);
    assert!(replies[11]["success_rate"].as_f64() < replies[0]["success_rate"].as_f64());
    let learned = answer(&[&["plan"], &args[..]].concat());
    assert!(learned["cost"].as_f64() > learned["before"]["cost"].as_f64());
}

#[test]
fn no_plan_is_explained_in_atoms() {
    let text = std::fs::read_to_string(PROBLEM).unwrap();
    let goal = "(and (crate-in tea dock) (robot-in store))";
    let answer =
        answer(&["plan", DOMAIN, Saved::new(text.replace("(crate-in tea dock)", goal)).path()]);
    assert_mentions(&answer["reason"], "(crate-in tea dock) == true (it is false)");
    assert!(!answer.to_string().contains('*'), "{answer}");
}
