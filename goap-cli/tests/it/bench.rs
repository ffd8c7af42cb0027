use serde_json::json;

use crate::{COURIER, Saved, answer, assert_mentions, stdout};

#[test]
fn it_plans_once_from_each_state() {
    let states = Saved::new(
        r#"{}
        {"at": "landing", "carrying": true}
        {"at": "landing"}
        {"delivered": true}"#,
    );
    let figures = answer(&["bench", COURIER, "--states", states.path()]);
    let counts = ["plans", "solved", "no_plan", "limit", "total_cost"].map(|key| &figures[key]);
    assert_eq!(json!(counts), json!([4, 3, 1, 0, 15.0]));
    assert!(["expanded", "setup_ns", "mean_ns"].iter().all(|key| figures[key].is_number()));
}

#[test]
fn without_states_it_plans_from_the_problem() {
    assert!(stdout(&["bench", COURIER]).contains("total cost  11\n"));
    assert_eq!(answer(&["bench", COURIER, "--max-effort=1"])["limit"], 1);
}

#[test]
fn a_bad_state_is_found_by_line() {
    let states = Saved::new("{}\n{\"carying\": true}");
    let error = answer(&["bench", COURIER, "--states", states.path()]);
    assert_mentions(&error["message"], ":2:2: no fact is named `carying`");
}
