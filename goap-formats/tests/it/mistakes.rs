//! Each mistake is named, and found at its own key or value.

use goap_formats::Problem;

use crate::refuses;

/// A correct action comes first, so that pointing at the wrong one would show.
fn file(action: &str) -> String {
    format!(
        "state = {{ open = false, oil = 0, at = 'café' }}\ngoal = {{ open = true }}\n\
         [[actions]]\nname = 'wait'\npre.oil = 0\n[[actions]]\nname = 'pry'\n{action}"
    )
}

#[test]
fn in_an_action() {
    for (action, words) in [
        ("§effect = {}", "unknown key `effect`; did you mean `effects`?"),
        ("cost = §-2", "cost of action `pry`"),
        ("cost = §nan", "NaN is not allowed"),
        ("cost = §inf", "inf is not allowed"),
        ("cost = §'3'", "expected a number"),
        ("cost = §[3]", "found a list"),
        ("benefit = §1", "below 1"),
        ("risk = §2", "from 0 to 1"),
        ("failure_cost = §-1", "failure cost"),
        ("pre = { at = 'café', §opne = true }", "did you mean `open`?"),
        ("pre.oil = { §'=>' = 1 }", "did you mean"),
        ("pre.oil = §{}", "needs a value"),
        ("pre.oil = §0.1234567", "more than 6 decimals"),
        ("pre.oil = { '>' = 1, '<' = §1e13 }", "outside the range"),
        ("pre.oil = { '>' = { fact = §'oli' } }", "did you mean `oil`?"),
        ("pre.oil = { '>' = §{ fact = 'at' } }", "`at` is a symbol"),
        ("pre.at = { '!=' = 'a', §'<' = 'b' }", "only numbers can be compared"),
        ("pre.any = [{ oil = 1 }, { oil = §'low' }]", "`oil` is a number"),
        ("pre.§or = [{ oil = 1 }]", "use `any`"),
        ("pre.any = §[]", "empty"),
        ("pre.at = ['a', §{ oil = 1 }]", "not both"),
        ("pre.at = §2027-01-01", "put it in quotes"),
        ("effects.open = { §add = 1 }", "only numbers allow arithmetic"),
        ("effects.open = §'true'", "`open` is a flag"),
        ("effects.oil = §{ add = 1, set = 2 }", "exactly one of"),
        ("effects.oil = §{ forget = false }", "exactly one of"),
        ("effects.oil = { §substract = 1 }", "did you mean `subtract`?"),
        ("effects.oil = [{ add = 1 }, { add = 1, when = { §ta = 'a' } }]", "did you mean `at`?"),
        ("prefers = [{ that = {}, penalty = 1 }, { that = {}, penalty = §-1 }]", "preference"),
        ("extra_costs = [{ cost = 1, per = §'at' }]", "only numbers"),
        ("extra_costs = [§{ cost = 1 }]", "either `when`"),
        ("[[actions]]\nname = §'wait'", "already taken"),
        ("[[actions]]\nname = §''\nfor.n = [1]", "the name is empty"),
        ("risk =§\u{a0}1", "no-break space"),
        ("pre.at = §“café”", "curly quotes"),
        ("cost = 1\n§cost = 2", "duplicate key"),
        ("[invariants]\n§oli = 1", "did you mean `oil`?"),
        ("[learning]\ncap = §0.5", "`cap` is 0.5"),
        ("[learning]\n§capp = 2", "did you mean `cap`?"),
    ] {
        refuses(&file(action), words);
    }
}

#[test]
fn in_the_state_or_the_goal() {
    refuses("state.n = §1e20\ngoal = {}\nactions = []", "outside the range");
    refuses("state.n.unknown = §'flg'\ngoal = {}\nactions = []", "did you mean `flag`?");
    refuses("state.§'' = 1\ngoal = {}\nactions = []", "empty");
    refuses("state.n = 1\ngoal.n = §true\nactions = []", "`n` is a number");
    refuses("§state = {}\nactions = []", "missing key `goal`");
}

#[test]
fn in_json() {
    for (action, words) in [
        (r#"§"costs" : 1"#, "did you mean `cost`?"),
        (r#""cost": 1, §"cost": 1"#, "duplicate key `cost`"),
        (r#""pre": {"é": 1, §"\u00e9": 1}"#, "duplicate key `é`"),
        (r#""pre": {"\u00e9": §true}"#, "`é` is a number"),
        (r#""pre": {"any": [{"é": 1}, {§"e\"": 1}]}"#, "no fact is named"),
        (r#""pre": {"é": {">": §null}}"#, "needs a known value"),
        (r#""distinct": §12.5"#, "expected a boolean"),
        (r#""cost": §null"#, "found null"),
        (r#""cost": 1,§"#, "trailing comma"),
    ] {
        let head = r#"{"state": {"é": 0}, "goal": {},"#;
        refuses(&format!("{head}\r\n\"actions\": [{{\"name\": \"é\", {action}}}]}}"), words);
    }
    refuses(r#"{"state": {"n": §null}, "goal": {}, "actions": []}"#, "needs a kind");
}

#[test]
fn a_key_repeated_far_into_an_object_is_found() {
    let facts: Vec<_> = (0..50).map(|index| format!(r#""f{index}": 0"#)).collect();
    for repeated in ["f0", "f40"] {
        let json = format!(r#"{{"state": {{{}, §"{repeated}": 1}}}}"#, facts.join(", "));
        refuses(&json, "duplicate key");
    }
}

#[test]
fn deep_nesting_is_refused() {
    let toml = file(&format!("pre = {}{{}}{}", "{ any = [".repeat(50_000), "] }".repeat(50_000)));
    assert!(Problem::from_toml(&toml).is_err());
    let json = format!(r#"{{"goal": {}"#, r#"{"any": ["#.repeat(50_000));
    assert!(Problem::from_json(&json).unwrap_err().message().contains("nested too deeply"));
}

#[test]
fn the_snippet_marks_the_word() {
    let error = Problem::from_toml(&file("pre = { opne = true }")).unwrap_err();
    let expected = "\
error: precondition of action `pry`: no fact is named `opne`; did you mean `open`?
 --> <toml>:8:9
  |
8 | pre = { opne = true }
  |         ^^^^";
    assert_eq!(error.annotated(false), expected);
}

#[test]
fn a_long_line_is_cut_and_keeps_its_column() {
    let json = format!(r#"{{"state": {{"{}": 1}}, "gaol": 1}}"#, "é".repeat(10_000));
    let annotated = Problem::from_json(&json).unwrap_err().annotated(false);
    assert!(annotated.contains("<json>:1:10020") && annotated.len() < 1000, "{annotated}");
}

#[test]
fn every_cut_or_damaged_text_gives_a_problem_or_a_printable_error() {
    let toml = file("for.n = [1]\npre.any = [{ at = ['é{n}'] }]\r\neffects.oil = { add = 1 }");
    let readers = [Problem::from_toml, Problem::from_json];
    for (text, read) in [toml.clone(), crate::as_json(&toml)].iter().zip(readers) {
        for (at, _) in text.char_indices() {
            let (head, tail) = text.split_at(at);
            for damaged in [head.into(), format!("{head}é{tail}"), format!("{head}\r{tail}")] {
                if let Err(error) = read(&damaged) {
                    assert!(error.annotated(false).starts_with("error: "));
                }
            }
        }
    }
}

#[test]
fn a_symbol_in_another_case_or_with_spaces_is_refused() {
    let file = "state = { at = 'camp' }
        goal = { at = 'wood' }
        actions = [
            { name = 'out', pre = { at = 'camp' }, effects = { at = 'wood' } },
            { name = 'back', pre = { at = 'wood' }, effects = { at = 'camp' } },
        ]";
    for (right, wrong) in
        [("'camp'", "§'Camp'"), ("'wood'", "§'wood '"), ("'camp' } }", "§'CAMP' } }")]
    {
        refuses(&file.replacen(right, wrong, 1), "only in letter case or spaces");
    }
    assert_eq!(crate::plan(&file.replace("wood", "Camp")), "out (cost 1)");
}

#[test]
fn what_a_paste_brings_along_is_named() {
    refuses("```toml§\nstate = {}", "Markdown fence");
    refuses("{\"state\": §// none yet\n{}}", "only TOML has comments");
}
