//! Agents, driven over the line protocol.

use serde_json::{Value, json};

use crate::{ENDLESS, Saved, answer, assert_mentions, serve::ask, stdout};

pub const RIVER: &str = "
    state = { across = false, alarm = false }
    goal = { across = true }
    [[actions]]
    name = 'silence'
    effects = { alarm = false }
    [[actions]]
    name = 'ferry'
    cost = 3
    effects = { across = true }
    [[actions]]
    name = 'bridge'
    cost = 2
    effects = { across = true }
";

const DEPOT: &str = "
    state = { sent = false, held = false, labelled = false, staffed = true }
    goal = { sent = true }
    actions = [
        { name = 'send', cost = 9, pre = { staffed = true }, effects = { sent = true }, finer = ['pick', 'label', 'drop'] },
        { name = 'pick', effects = { held = true } },
        { name = 'label', effects = { labelled = true } },
        { name = 'drop', pre = { held = true, labelled = true }, effects = { sent = true } },
    ]";

/// Runs a script of `request => status, action and decision` lines, and gives the whole replies.
#[track_caller]
pub fn check_with(args: &[&str], script: &str) -> Vec<Value> {
    let lines = script.trim().lines().map(|line| line.split_once(" => ").unwrap());
    let (requests, expected): (Vec<Value>, Vec<_>) = lines
        .map(|(request, expected)| {
            let (op, fields) = request.trim().split_once(' ').unwrap_or((request.trim(), "{}"));
            let mut request: Value = serde_json::from_str(fields).unwrap();
            request["op"] = op.into();
            (request, expected)
        })
        .unzip();
    let replies = ask(args, &requests);
    let gist = |reply: &Value| {
        ["status", "action", "decision"]
            .iter()
            .filter_map(|key| reply[key].as_str())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(replies.iter().map(gist).collect::<Vec<_>>(), expected, "{:#}", json!(replies));
    replies
}

#[track_caller]
fn check(problem: &str, script: &str) -> Vec<Value> {
    check_with(&[Saved::new(problem).path()], script)
}

#[test]
fn an_episode_refines_and_ends_with_its_measures() {
    let replies = check(
        RIVER,
        r#"
        start {"id": 7} => act bridge plan
        observe {"outcome": "failure", "cost": 5} => act ferry refine
        observe {"outcome": "success"} => done done
        estimate {"action": "bridge"} => ok
        sense => idle"#,
    );
    assert_eq!((&replies[0]["id"], &replies[0]["pei"]), (&json!(7), &json!(1.0)));
    assert_eq!(replies[1]["numbers"]["failures"], 1);
    assert_eq!(replies[1]["events"][0]["outcome"], "failure");
    assert_eq!(["pei", "frr", "ti", "cost"].map(|key| &replies[2][key]), [0.5, 1.0, 3.0, 8.0]);
    assert_eq!(replies[3]["samples"], 1);
}

#[test]
fn the_class_of_a_failure_decides_between_persisting_and_conceding() {
    check(
        RIVER,
        r#"
        start {"forbidden": ["ferry"]} => act bridge plan
        observe {"outcome": "failure", "class": "transient"} => act bridge persist
        observe {"outcome": "failure", "class": "infeasible"} => conceded concede"#,
    );
}

#[test]
fn an_episode_can_end_at_its_start() {
    let replies = check(
        RIVER,
        r#"
        start {"state": {"across": true}} => done done
        start {"goal": {"alarm": true}} => conceded concede
        start {"goals": [{"value": 1}]} => conceded concede"#,
    );
    assert_mentions(&replies[1]["reason"], "alarm");
    assert_eq!(replies[2]["cause"], "not_worth_it");
}

#[test]
fn a_success_without_its_effects_is_a_failure_once_they_have_had_time() {
    check(
        RIVER,
        r#"
        start => act bridge plan
        observe {"outcome": "success", "state": {"across": false}} => act ferry refine"#,
    );
    check(
        &format!("{RIVER}settling_time = 5"),
        r#"
        start {"at": 0} => act bridge plan
        observe {"at": 1, "outcome": "success", "state": {"across": false}} => wait
        sense {"at": 3, "state": {"across": true}} => done done"#,
    );
}

#[test]
fn agents_are_apart_and_start_cancels_without_blame() {
    let replies = check(
        RIVER,
        r#"
        start {"agent": "a"} => act bridge plan
        start {"agent": "b", "costs": {"bridge": 4}} => act ferry plan
        start {"agent": "a", "unavailable": ["bridge", "ferry"]} => wait plan
        observe {"agent": "b", "outcome": "success"} => done done
        sense {"agent": "a", "unavailable": ["bridge"]} => act ferry refine
        dismiss {"agent": "a"} => dismissed
        sense {"agent": "a"} => error
        estimate {"action": "bridge"} => ok"#,
    );
    assert_eq!(replies[3]["agent"], "b");
    assert_eq!(replies[7]["samples"], 0);
}

#[test]
fn the_number_of_agents_is_limited() {
    let starts = (0..=10_000).chain([0]).map(|n| json!({ "op": "start", "agent": n.to_string() }));
    let replies = ask(&[Saved::new(RIVER).path()], &starts.collect::<Vec<_>>());
    assert_mentions(&replies[10_000]["message"], "10000 agents");
    assert_eq!([&replies[9_999]["status"], &replies[10_001]["status"]], ["act"; 2]);
}

#[test]
fn an_action_times_out_or_is_cancelled() {
    check(
        &format!("{RIVER}timeout = '1m'"),
        r#"
        start {"at": 0} => act bridge plan
        sense {"at": 59, "state": {"alarm": true}} => wait
        sense {"at": 60} => stop bridge stop
        observe {"at": 61, "outcome": "cancelled"} => act ferry refine
        cancel {"at": 62} => stop ferry stop
        observe {"at": 63, "outcome": "cancelled"} => cancelled abandon"#,
    );
}

#[test]
fn an_emergency_takes_over_unless_the_action_is_uninterruptible() {
    let goals = "goals = [{ name = 'calm', reach.alarm = false, priority = 5, emergency = true }]";
    check(
        &format!("{goals}{RIVER}"),
        r#"
        start => act bridge plan
        sense {"state": {"alarm": true}} => stop bridge stop
        observe {"outcome": "cancelled"} => act silence plan
        observe {"outcome": "success"} => done done
        sense => act bridge plan"#,
    );
    check(
        &format!("{goals}{RIVER}uninterruptible = true"),
        r#"
        start => act bridge plan
        sense {"state": {"alarm": true}} => wait"#,
    );
}

#[test]
fn a_new_goal_replaces_the_old() {
    check(
        RIVER,
        r#"
        start {"state": {"alarm": true}} => act bridge plan
        observe {"outcome": "failure", "goal": {"alarm": false}} => act silence plan
        observe {"outcome": "success"} => done done"#,
    );
}

#[test]
fn a_risky_step_waits_for_approval() {
    let replies = check(
        &format!("{RIVER}risk = 0.9"),
        "
        start => escalated escalate
        sense => escalated
        approve => act bridge act
        start => escalated escalate
        refuse => act ferry refine",
    );
    assert_eq!(replies[0]["pending"], "bridge");
    assert_mentions(&replies[0]["reason"], "risk 0.9");
}

#[test]
fn a_bad_request_changes_nothing() {
    let replies = check(
        RIVER,
        r#"
        observe {"outcome": "success"} => error
        start => act bridge plan
        observe => error
        observe {"outcome": "failure", "state": {"across": true, "alarn": true}} => error
        observe {"outcome": "failure", "cost": -1} => error
        observe {"outcome": "failure", "costs": {"ferry": -1}} => error
        start {"goal": {"acros": true}} => error
        sense {"outcome": "failure"} => error
        cancel {"priorities": {"nothing": 2}} => error
        approve => error
        sense => wait
        observe {"outcome": "success"} => done done
        observe {"outcome": "success"} => error
        estimate {"action": "bridge"} => ok"#,
    );
    assert_mentions(&replies[3]["message"], "did you mean `alarm`?");
    assert_eq!((&replies[11]["attempts"], &replies[13]["samples"]), (&json!(1), &json!(1)));
}

#[test]
fn a_hard_search_ends_at_the_time_limit() {
    let replies = check_with(
        &[Saved::new(ENDLESS).path(), "--time-limit", "0.02"],
        r#"
        start => conceded concede
        start {"state": {"right": 1}, "goal": {"left": 1, "right": 2}} => act up plan"#,
    );
    assert_mentions(&replies[0]["reason"], "--time-limit");
}

#[test]
fn a_hard_goal_leaves_time_for_an_easy_one() {
    let easy = "goals = [{ name = 'easy', reach = { left = 1, right = 1 }, priority = 0.5 }]";
    let file = Saved::new(format!("{ENDLESS}\n{easy}"));
    let replies = check_with(&[file.path(), "--time-limit", "0.5"], "start => act up plan");
    assert_eq!(replies[0]["goal"], "easy");
}

#[test]
fn an_agent_keeps_to_the_memory_limit() {
    let file = Saved::new(ENDLESS);
    let args = [file.path(), "--time-limit", "inf", "--max-memory", "1"];
    let reason = &check_with(&args, "start => conceded concede")[0]["reason"];
    assert_eq!(reason, "the search reached its limit of 1048576 bytes");
}

#[test]
fn a_file_can_ask_for_approval() {
    let problem = RIVER.replace("cost = 2", "cost = 2\nneeds_approval = true");
    let replies = ask(&[Saved::new(problem).path()], &[json!({ "op": "start" })]);
    assert_eq!(
        (&replies[0]["status"], &replies[0]["pending"]),
        (&json!("escalated"), &json!("bridge"))
    );
}

#[test]
fn finer_actions_wait_for_a_failure_or_for_want_of_a_plan() {
    assert_eq!(answer(&["plan", Saved::new(DEPOT).path()])["steps"], json!(["send"]));
    let unstaffed = Saved::new(DEPOT.replacen("staffed = true", "staffed = false", 1));
    assert_eq!(answer(&["plan", unstaffed.path()])["cost"], 3.0);
    assert_eq!(answer(&["bench", unstaffed.path()])["total_cost"], 3.0);
    let replies = check(
        DEPOT,
        r#"
        start => act send plan
        observe {"outcome": "failure", "order": true} => act pick refine"#,
    );
    assert_eq!(replies[1]["plan"], json!(["pick", "label", "drop"]));
    assert_eq!(replies[1]["order"]["waves"], json!([[0, 1], [2]]));
}

#[test]
fn a_plan_has_its_partial_order_on_request() {
    let file = Saved::new(DEPOT.replacen("staffed = true", "staffed = false", 1));
    let plan = answer(&["plan", file.path(), "--order"]);
    assert_eq!(
        plan["order"]["links"][0],
        json!({ "from": 0, "to": 2, "kind": "causal", "fact": "held" })
    );
    assert_eq!(ask(&[file.path()], &[json!({ "op": "plan", "order": true })])[0], plan);
    assert!(stdout(&["plan", file.path(), "--order"]).ends_with("  pick | label\n  drop\n"));
}

#[test]
fn record_and_estimate_see_the_features_of_an_agent() {
    let file = Saved::new(RIVER);
    let [by_agent, by_record] = [true, false].map(|by_agent| {
        let mut requests = Vec::new();
        for alarm in [true, false].repeat(15) {
            let (state, outcome) =
                (json!({ "alarm": alarm }), if alarm { "failure" } else { "success" });
            if by_agent {
                requests.push(
                    json!({ "op": "start", "at": 0, "state": state, "forbidden": ["ferry"] }),
                );
                requests.push(json!({ "op": "observe", "at": 0, "outcome": outcome }));
            } else {
                let steps = json!([{ "action": "bridge", "outcome": outcome, "retry": 0 }]);
                requests.push(json!({ "op": "record", "at": 0, "state": state, "steps": steps }));
            }
        }
        requests.push(
            json!({ "op": "estimate", "at": 0, "action": "bridge", "state": { "alarm": true } }),
        );
        ask(&[file.path()], &requests).pop().unwrap()
    });
    assert_eq!(by_agent["samples"], 30);
    assert_eq!(by_agent, by_record);
}

#[test]
fn retry_odds_and_plans_are_kept_merged_shown_and_used() {
    let (folder, file) = (tempfile::tempdir().unwrap(), Saved::new(RIVER));
    let [taught, merged] =
        ["taught.db", "merged.db"].map(|name| folder.path().join(name).display().to_string());
    let lesson = r#"start {"forbidden": ["ferry"]} => act bridge plan
        observe {"outcome": "failure", "class": "transient"} => act bridge persist
        observe {"outcome": "success"} => done done
    "#;
    let clean = r#"start {"forbidden": ["bridge"]} => act ferry plan
        observe {"outcome": "success"} => done done"#;
    let first = check_with(&[file.path(), "--memory", &taught], &(lesson.repeat(8) + clean));
    answer(&["memory", "merge", &merged, &taught]);

    let shown = answer(&["memory", "show", &merged]);
    assert_eq!(shown["plans"][0]["steps"], json!(["ferry"]), "{shown}");
    assert_eq!(shown["retries"][0]["class"], "transient");
    assert!(shown["retries"][0]["chance"].as_f64().unwrap() > 0.8);
    assert!(stdout(&["memory", "show", &merged]).contains("a retry works"));
    let later = check_with(&[file.path(), "--memory", &merged], lesson);
    let chance = |replies: &[Value]| replies[1]["numbers"]["retry_chance"].as_f64().unwrap();
    assert!(chance(&first) < 0.7 && chance(&later) > 0.8);
}
