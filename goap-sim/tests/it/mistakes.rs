use goap_formats::Problem;
use goap_sim::SimulationError;

use crate::{RIVER, prepare};

#[test]
fn a_mistake_is_named_on_its_own_line() {
    let context = "context = { tide = ['high', 'low'], depth = { from = 1, to = 9 } }";
    let when = |test| format!("odds = [{{ action = 'walk', rate = 1, when = {{ {test} }} }}]");
    for (line, words) in [
        ("odds = [{ action = 'brige', rate = 0.5 }]".into(), "did you mean `bridge`"),
        ("odds = [{ action = 'walk', rate = 40 }]".into(), "must be from 0 to 1"),
        ("odds = [{ action = 'walk', rate = nan }]".into(), "must be from 0 to 1"),
        ("odds = [{ action = 'walk', rate = 1, after = 5, until = 5 }]".into(), "above `after`"),
        (when("tyde = 'low'"), "did you mean `tide`"),
        (when("tide = 'hihg'"), "is never `hihg`"),
        (when("depth = { '>' = 9 }"), "never passes"),
        (when("tide = { '>' = 1 }"), "never passes"),
        ("runs = 1".into(), "from 2 to 1000"),
        ("episode = 9".into(), "did you mean `episodes`"),
        ("faults.steps = [5, 3]".into(), "the first attempt and then the last"),
        ("faults.outage = 0".into(), "`outage` is 0"),
    ] {
        let line: String = line;
        let text = format!("{RIVER}[simulation]\n{context}\n{line}");
        let message = Problem::from_toml(&text).unwrap_err().annotated(false);
        assert!(message.contains(words), "{message}");
        assert!(message.contains(&format!("<toml>:{}:", text.lines().count())), "{message}");
    }
}

#[test]
fn a_goal_without_a_plan_is_refused() {
    let text = RIVER.replace("'<' = 4", "'<' = 0");
    assert!(matches!(prepare(&text, 0), Err(SimulationError::NoPlan(_))));
}
