//! `--memory` and `goap memory`.

use std::{
    fmt::Write as _,
    fs,
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Stdio},
};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{COURIER, answer, assert_mentions, goap, stdout};

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().into()
    }

    /// A memory of 80 rides in a lift that always fails, from a log with names of its own.
    fn broken_lift(&self) -> String {
        let (memory, log) = (self.path("lift.db"), self.path("lift.csv"));
        let mut rows = String::from("Job;Exit;Time;load\n");
        for tick in 1..=80 {
            writeln!(rows, "ride_lift;1;{tick};40").unwrap();
        }
        fs::write(&log, rows).unwrap();
        let options = ["--column=action=Job", "--column=outcome=Exit", "--outcome=1=failure"];
        let added = answer(&[&["memory", "import", &memory, &log], &options[..]].concat());
        assert_eq!(added["cases"], 80, "{added}");
        memory
    }
}

struct Server(Child, BufReader<ChildStdout>);

impl Server {
    fn on(memory: &str) -> Self {
        let mut command = goap(&["serve", COURIER, "--memory", memory]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        Self(child, replies)
    }

    fn ask(&mut self, request: &Value) -> Value {
        writeln!(self.0.stdin.as_ref().unwrap(), "{request}").unwrap();
        serde_json::from_str(&(&mut self.1).lines().next().unwrap().unwrap()).unwrap()
    }

    fn record(&mut self) -> Value {
        self.ask(&json!({"op": "record", "steps": [{"action": "ride_lift", "outcome": "failure"}]}))
    }

    fn samples(&mut self) -> Value {
        self.ask(&json!({"op": "estimate", "action": "ride_lift"}))["samples"].take()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn an_acknowledged_case_reaches_other_servers_at_once_and_survives_a_kill() {
    let folder = Folder::new();
    let memory = folder.path("shared.db");
    let mut servers = [Server::on(&memory), Server::on(&memory)];
    for count in 1..=10 {
        assert_eq!(servers[count % 2].record()["status"], "recorded");
        assert_eq!(servers.each_mut().map(Server::samples), [count, count]);
    }
    drop(servers);
    let reply = Server::on(&memory).ask(&json!({"op": "explain", "action": "ride_lift"}));
    assert_eq!((&reply["samples"], &reply["overall_rate"]), (&json!(10), &json!(0.0)));
    assert_mentions(&reply["text"], "ride_lift: ");
}

#[test]
fn a_read_only_memory_serves_and_refuses_records() {
    let folder = Folder::new();
    let memory = folder.broken_lift();
    let mut permissions = fs::metadata(&memory).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&memory, permissions).unwrap();
    let mut server = Server::on(&memory);
    assert_mentions(&server.record()["message"], "lift.db: the memory file is read-only");
    assert_eq!(server.samples(), 80);
    server.ask(&json!({"op": "start"}));
    let reply = server.ask(&json!({"op": "observe", "outcome": "success"}));
    assert_eq!(reply["status"], "act");
    assert_mentions(&reply["unsaved"], "read-only");
}

#[test]
fn what_an_agent_learns_survives_a_kill() {
    let folder = Folder::new();
    let memory = folder.path("agent.db");
    let mut server = Server::on(&memory);
    server.ask(&json!({"op": "start"}));
    let replies = [(); 5].map(|()| server.ask(&json!({"op": "observe", "outcome": "success"})));
    assert_eq!(replies[4]["status"], "done");
    drop(server);
    let shown = answer(&["memory", "show", &memory]);
    assert_eq!(shown["actions"].as_array().unwrap().len(), 5);
    assert_eq!(shown["collections"], json!({"lessons": 1}));
}

#[test]
fn plan_and_bench_show_before_and_after() {
    let folder = Folder::new();
    let memory = folder.broken_lift();
    let learned = [COURIER, "--memory", &memory, "--context", "load=40", "--at", "81"];
    let [plan, bench] = ["plan", "bench"].map(|command| [&[command], &learned[..]].concat());
    let change = answer(&plan);
    assert_eq!(change["before"]["steps"][2], "ride_lift");
    assert_eq!(change["steps"][2], "climb_ramp");
    assert!(change["before_repriced"].as_f64() > change["cost"].as_f64());
    assert_eq!(change["explanations"][0]["action"], "ride_lift");
    assert_mentions(&stdout(&plan).into(), "After learning from 80 cases");
    let misspelt = answer(&[&plan[..], &["--context", "Load=40"]].concat());
    assert_eq!(misspelt["unknown_features"], json!(["Load"]));
    let figures = answer(&bench);
    assert_eq!(
        (&figures["before"]["total_cost"], &figures["total_cost"]),
        (&json!(11.0), &change["cost"])
    );
}

#[test]
fn a_mistyped_memory_or_context_is_an_error() {
    let folder = Folder::new();
    let missing = folder.path("typo.db");
    for (args, words) in [
        (&["--memory", &missing][..], "typo.db: there is no such memory"),
        (&["--memory", COURIER], "not a goap memory"),
        (&["--memory", &missing, "--context", "a=1,b=2"], "its own --context"),
        (&["--context", "a=1"], "--memory"),
    ] {
        assert_mentions(&answer(&[&["plan", COURIER], args].concat())["message"], words);
    }
    assert!(!fs::exists(missing).unwrap());
}

#[test]
fn cases_travel_by_export_and_merge_and_count_once() {
    let folder = Folder::new();
    let (memory, pool) = (folder.broken_lift(), folder.path("pool.db"));
    let memory_command = |args: &[&str]| answer(&[&["memory"], args].concat());
    assert_eq!(memory_command(&["merge", &pool, &memory, &memory])["cases"], 80);
    for export in ["out.csv", "out.jsonl"].map(|name| folder.path(name)) {
        assert_eq!(memory_command(&["export", &memory, &export])["cases"], 80);
        assert_eq!(memory_command(&["export", &memory, &export])["status"], "error");
        assert_eq!(memory_command(&["import", &pool, &export])["known"], 80);
    }
    assert_eq!(memory_command(&["prune", &pool, "--before", "11"])["pruned"], 10);
    assert_eq!(memory_command(&["rename", &pool, "ride_lift", "lift"])["renamed"], 70);
    assert_eq!(memory_command(&["prune", &pool, "--keep", "5"])["pruned"], 65);
    let shown = memory_command(&["show", &pool]);
    assert_eq!(shown["actions"], json!([{"action": "lift", "successes": 0, "failures": 70}]));
    assert_eq!(shown["cases"], 5);
}
