//! Small problems of the kinds that planners are known to get wrong.

use serde_json::Value;

use crate::{Saved, answer, assert_mentions};

/// Each argument is the inside of an inline table.
fn solve(state: &str, goal: &str, actions: &[impl AsRef<str>]) -> Value {
    let actions: Vec<_> =
        actions.iter().map(|action| format!("{{ {} }}", action.as_ref())).collect();
    let text =
        format!("state = {{ {state} }}\ngoal = {{ {goal} }}\nactions = [{}]", actions.join(",\n"));
    answer(&["plan", Saved::new(text).path(), "--time-limit=inf", "--max-effort=50000"])
}

#[track_caller]
fn assert_optimum(answer: &Value, cost: f64, length: usize) {
    let found = (answer["cost"].as_f64(), answer["steps"].as_array().map(Vec::len));
    assert_eq!(found, (Some(cost), Some(length)), "{answer}");
}

#[test]
fn a_goal_undone_on_the_way_is_met_again() {
    let actions = [
        "name = 'wash', cost = 2, effects.clean = true",
        "name = 'cook', pre.clean = true, effects = { fed = true, clean = false }",
    ];
    assert_optimum(
        &solve("clean = false, fed = false", "clean = true, fed = true", &actions),
        5.0,
        3,
    );
}

#[test]
fn a_step_that_serves_two_goals_is_paid_once() {
    let actions = [
        "name = 'raise_ladder', cost = 6, effects.up = true",
        "name = 'paint', cost = 3, pre.up = true, effects.painted = true",
        "name = 'tile', pre.up = true, effects.tiled = true",
    ];
    let state = "up = false, painted = false, tiled = false";
    assert_optimum(&solve(state, "painted = true, tiled = true", &actions), 10.0, 3);
}

#[test]
fn one_step_that_meets_many_goals_beats_one_for_each() {
    let actions = [
        "name = 'water', for.bed = [1, 2, 3], effects.'wet{bed}' = true",
        "name = 'lay_hose', effects.hose = true",
        "name = 'spray', pre.hose = true, effects = { wet1 = true, wet2 = true, wet3 = true }",
    ];
    let goal = "wet1 = true, wet2 = true, wet3 = true";
    let state = format!("hose = false, {}", goal.replace("true", "false"));
    assert_optimum(&solve(&state, goal, &actions), 2.0, 2);
}

#[test]
fn symbols_chain() {
    let actions = [
        "name = 'bake', pre.dough = 'risen', effects.dough = 'bread'",
        "name = 'prove', pre.dough = 'mixed', effects.dough = 'risen'",
    ];
    assert_optimum(&solve("dough = 'mixed', batch = 'x9'", "dough = 'bread'", &actions), 2.0, 2);
}

#[test]
fn a_resource_is_not_spent_twice() {
    let actions = [
        "name = 'knit', for.it = ['hat', 'scarf'], pre.wool.'>=' = 4, \
         effects = { wool.subtract = 4, '{it}' = true }",
        "name = 'spin', effects.wool.add = 1",
    ];
    let state = "wool = 6, hat = false, scarf = false";
    assert_optimum(&solve(state, "hat = true, scarf = true", &actions), 4.0, 4);
}

#[test]
fn the_cheaper_of_two_like_actions_wins_in_either_order() {
    let mut actions = [
        "name = 'taxi', cost = 25, effects.home = true",
        "name = 'bus', cost = 3, effects.home = true",
    ];
    for _ in 0..2 {
        assert_optimum(&solve("home = false", "home = true", &actions), 3.0, 1);
        actions.reverse();
    }
}

#[test]
fn free_steps_are_used_when_needed_and_only_then() {
    let actions = [
        "name = 'fidget', for.n = [1, 2], cost = 0, effects.'mood{n}' = true",
        "name = 'unload', cost = 0, pre.loaded = true, effects.loaded = false",
        "name = 'load', cost = 2, effects.loaded = true",
        "name = 'fire', cost = 0, pre.loaded = true, effects.hit = true",
        "name = 'charge', cost = 2.5, effects.hit = true",
    ];
    let state = "mood1 = false, mood2 = false, loaded = false, hit = false";
    assert_optimum(&solve(state, "hit = true", &actions), 2.0, 2);
}

#[test]
fn a_free_counter_does_not_run_away() {
    let actions = [
        "name = 'breathe', cost = 0, effects.calm.add = 1",
        "name = 'speak', cost = 4, pre.calm.'>=' = 3, effects.said = true",
    ];
    assert_optimum(&solve("calm = 0, said = false", "said = true", &actions), 4.0, 4);
}

#[test]
fn numbers_are_reached_by_repeating_and_may_be_overshot() {
    let add = |amount: f64| format!("name = 'add {amount}', effects.n.add = {amount}");
    assert_optimum(&solve("n = 0", "n.'>=' = 13", &[add(3.0)]), 5.0, 5);
    assert_optimum(&solve("n = 0", "n.'>=' = 7", &[add(1.0), add(500.0)]), 1.0, 1);
    assert_optimum(&solve("n = 0", "n = 3", &[add(0.1)]), 30.0, 30);
    assert_optimum(&solve("n = 0", "n.'>=' = 6000", &[add(1.0)]), 6000.0, 6000);
    assert_ne!(solve("n = 0", "n = 13", &[add(3.0)])["status"], "solved");
}

#[test]
fn strict_and_unequal_comparisons_exclude_their_bounds() {
    let actions = [
        "name = 'pour', pre.tap.'!=' = 'shut', effects.level.add = 4",
        "name = 'sip', effects.level.add = -1",
        "name = 'turn', cost = 3, effects.tap = 'open'",
    ];
    let goal = "level = { '>' = 4, '<' = 8 }";
    assert_optimum(&solve("level = 0, tap = 'shut'", goal, &actions), 6.0, 4);
}

#[test]
fn a_number_never_wraps_round() {
    let actions = ["name = 'grow', effects.n.add = 9e12"];
    assert_ne!(solve("n = 9e12", "n.'<' = 0", &actions)["status"], "solved");
    assert_mentions(
        &solve("n = 9223372036854775000", "", &actions)["message"],
        "outside the range",
    );
}

#[test]
fn a_goal_that_holds_needs_no_steps() {
    assert_optimum(&solve("safe = true", "safe = true", &["name = 'hide'"]), 0.0, 0);
}

#[test]
fn no_plan_names_what_is_in_the_way() {
    let hire = "name = 'get_job', pre.skilled = true, effects.hired = true";
    let train = "name = 'learn', pre.hired = true, effects.skilled = true";
    for (actions, words) in [(&[][..], "hired"), (&[hire], "skilled"), (&[hire, train], "learn")] {
        let answer = solve("hired = false, skilled = false", "hired = true", actions);
        assert_eq!(answer["status"], "no_plan");
        assert_mentions(&answer["reason"], words);
    }
}

#[test]
fn hundreds_of_facts_are_fine() {
    let state: Vec<_> = (0..=400).map(|n| format!("gate{n} = {}", n == 0)).collect();
    let open =
        |n: i32| format!("name = 'open{n}', pre.gate{} = true, effects.gate{n} = true", n - 1);
    let actions: Vec<_> = (1..=400).map(open).collect();
    assert_optimum(&solve(&state.join(", "), "gate400 = true", &actions), 400.0, 400);
}

#[test]
fn slips_in_a_file_are_errors() {
    for (actions, words) in [
        (&["name = 'ring', effects.awkae = true"][..], "`awake`?"),
        (&["name = 'ring', efects.awake = true"], "`effects`?"),
        (&["name = 'ring', effects.awake.add = 2"], "`awake` is a flag"),
        (&["name = 'ring', cost = -3"], "`ring`"),
        (&["name = 'ring'", "name = 'ring', cost = 2"], "already taken"),
    ] {
        assert_mentions(&solve("awake = false", "awake = true", actions)["message"], words);
    }
}
