use std::io;

use serde_json::json;

use crate::{COURIER, ENDLESS, Saved, answer, assert_mentions, goap, run, stdout};

const HAUL: &str = "
    state = { trips = 0, '終' = false }
    goal.'終' = true
    [[actions]]
    name = 'haul'
    effects.trips.add = 1
    extra_costs = [{ per = 'trips', cost = 0.25 }]
    [[actions]]
    name = \"休む\\u001b\"
    cost = 10
    pre.trips = 3
    effects.'終' = true";

#[test]
fn the_table_joins_repeats_aligns_wide_text_and_escapes_control_characters() {
    let expected = "  \
  step  action      fixed  dynamic   cost  so far
   1-3  haul ×3         3     0.75   3.75    3.75
     4  休む\\u{1b}     10     0.00  10.00   13.75

Cost 13.75 in 4 steps; ";
    let printed = stdout(&["plan", Saved::new(HAUL).path()]);
    assert!(printed.starts_with(expected), "{printed}");
}

#[test]
fn json_gives_the_layers_of_each_step() {
    let answer = answer(&["plan", Saved::new(HAUL).path()]);
    assert_eq!(answer["steps"], json!(["haul", "haul", "haul", "休む\u{1b}"]));
    let layers = json!({ "fixed": 1.0, "dynamic": 0.5, "learned": 0.0, "total": 1.5 });
    assert_eq!(answer["costs"][2], layers);
    assert!(answer["expanded"].is_u64());
}

#[test]
fn no_plan_gives_wanted_and_actual_values() {
    let file = Saved::new("state.fuel = 2\ngoal.fuel.'>' = 5\nactions = []");
    let blocker = &answer(&["plan", file.path()])["blockers"][0];
    let found = ["fact", "comparison", "wanted", "actual"].map(|key| &blocker[key]);
    assert_eq!(json!(found), json!(["fuel", ">", 5.0, 2.0]));
    assert!(stdout(&["plan", file.path()]).starts_with("No plan:\n  the goal needs fuel > 5"));
}

#[test]
fn each_limit_names_its_flag() {
    let file = Saved::new(ENDLESS);
    for (args, flag) in [
        (&[][..], "--time-limit"),
        (&["--time-limit=0.01"], "0.01 s"),
        (&["--time-limit=inf", "--max-effort=100"], "--max-effort"),
        (&["--time-limit=inf", "--max-memory=1"], "--max-memory"),
    ] {
        let answer = answer(&[&["plan", file.path()], args].concat());
        assert_eq!(answer["status"], "limit");
        assert_mentions(&answer["reason"], flag);
    }
}

#[test]
fn a_mistake_in_the_file_has_its_place_in_both_outputs() {
    let file = Saved::new("state.lit = true\ngoal.lti = true\nactions = []");
    let answer = answer(&["plan", file.path()]);
    assert_eq!(
        json!([answer["file"], answer["line"], answer["column"]]),
        json!([file.path(), 2, 6])
    );
    assert_mentions(&answer["message"], ":2:6: ");

    let output = run(&["plan", file.path()]);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    assert!(String::from_utf8_lossy(&output.stderr).contains("2 | goal.lti = true\n  |      ^^^"));
}

#[test]
fn mistakes_in_the_arguments_are_json_too() {
    for (args, words) in [
        (&["plan"][..], "<FILE>"),
        (&["plan", "absent.toml"], "absent.toml: cannot read"),
        (&["plan", COURIER, "--time-limt=1"], "--time-limit"),
        (&["plan", COURIER, "--time-limit=nan"], "above 0"),
        (&["plna", COURIER], "plan"),
    ] {
        assert_mentions(&answer(args)["message"], words);
    }
}

#[test]
fn a_closed_pipe_ends_each_command_quietly() {
    let requests = Saved::new("{\"op\": \"plan\"}\n".repeat(3));
    for args in [&["plan", COURIER][..], &["bench", COURIER], &["serve", COURIER], &["schema"]] {
        let (_, writer) = io::pipe().unwrap();
        let output =
            goap(args).stdin(requests.0.reopen().unwrap()).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = goap(&["plan", COURIER, "--json"]).stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"));
}
