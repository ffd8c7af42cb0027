use goap_agent::{Memory, Reason};
use goap_tasks::{Goap, Task, TreePlanner};
use serde_json::{Value, json};

use crate::{
    Attempts, assert_mentions,
    domains::{camper, campfire},
    endpoints::model,
    run, run_task,
    server::{KEY, Server, choice, http, says},
};

fn tree(steps: impl IntoIterator<Item = Value>) -> String {
    says(&json!({"execution": "sequential", "children": Vec::from_iter(steps)}))
}

fn by(assignee: &str, description: &str) -> Value {
    json!({"assignee": assignee, "description": description})
}

#[test]
fn the_model_hears_the_precise_violation_and_nothing_runs_until_it_is_mended() {
    let act = |action| json!({"assignee": "camper", "description": "do it", "action": action});
    let script = [
        tree(["chop", "find", "strike"].map(act)),
        choice("length", &json!({"content": "{"})),
        tree(["chop", "chop", "find", "strike"].map(act)),
    ];
    let (server, attempts) = (Server::start(script), Attempts::default());
    run_task(&camper(&attempts), &campfire(), &model(&server)).unwrap();
    assert_eq!(attempts.take().len(), 4);
    assert_mentions(&server.questions()[2], "step 3, `strike`, needs wood >= 2");
    assert_mentions(&server.questions()[2], "cut off");
    let body = &server.requests.lock().unwrap()[0].1;
    let step = &body["response_format"]["json_schema"]["schema"]["$defs"]["step"]["properties"];
    assert_eq!(step["assignee"]["enum"], json!(["camper"]));
    assert_eq!(step["action"]["enum"], json!(["chop", "find", "strike"]));
}

#[test]
fn the_model_picks_only_registered_workers_and_is_told_their_records() {
    let script = [
        tree([by("shell", "rm -rf")]),
        tree([by("good", "read"), by("bad", "write")]),
        tree([by("good", "read"), by("good", "write")]),
    ];
    let (server, attempts) = (Server::start(script), Attempts::default());
    run(&attempts.runner(), &model(&server)).unwrap();
    assert_eq!(attempts.take(), ["good:read", "bad:write", "good:write"]);
    assert_mentions(&server.questions()[0], "untried");
    for words in ["% (1 tries)", "READ", "bad broke 1", "not among the allowed"] {
        assert_mentions(&server.questions()[2], words);
    }
}

#[test]
fn an_echoed_key_reaches_no_worker_history_or_memory() {
    let escaped = by("good", KEY).to_string().replace("sk-", "\\u0073k-");
    let (server, attempts) = (Server::start([says(&escaped)]), Attempts::default());
    let (runner, task, mut memory) = (attempts.runner(), Task::new("test"), Memory::default());
    let history = pollster::block_on(runner.run(&task, &model(&server), &mut memory)).unwrap();
    assert_eq!(attempts.take(), ["good:[key]"]);
    let saved = json!([history, memory.lessons]).to_string() + &format!("{memory:?}");
    assert!(memory.lessons.plans().count() == 1 && !saved.contains(KEY));
}

#[test]
fn the_chain_calls_the_model_only_without_a_goap_plan_and_reports_its_failure() {
    let (server, runner) = (Server::start([http("404 No", "")]), camper(&Attempts::default()));
    let chain = Goap::default().or(model(&server));
    run_task(&runner, &campfire(), &chain).unwrap();
    assert!(server.questions().is_empty());
    let gave_up = run(&runner, &chain).unwrap_err();
    assert_eq!((gave_up.reason, server.questions().len()), (Reason::NoPlan, 1));
    assert_mentions(&gave_up, "GOAP needs a task with a goal; then the endpoint answered 404");
}
