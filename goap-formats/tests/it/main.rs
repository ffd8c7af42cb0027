//! Problem files, read through the public API.

mod agents;
mod files;
mod mistakes;
mod model;
mod pddl;
mod templates;

use goap_formats::Problem;

/// The same problem in JSON.
fn as_json(toml: &str) -> String {
    serde_json::to_string_pretty(&toml.parse::<toml::Table>().unwrap()).unwrap()
}

/// The cheapest plan, which must be the same in both syntaxes.
#[track_caller]
fn plan(toml: &str) -> String {
    let [from_toml, from_json] = [Problem::from_toml(toml), Problem::from_json(&as_json(toml))]
        .map(|problem| {
            let problem = problem.unwrap();
            problem.goal.plan(&problem.start).unwrap().to_string()
        });
    assert_eq!(from_toml, from_json);
    from_toml
}

/// Checks that the text is refused with these words, at the place marked `§`.
#[track_caller]
fn refuses(marked: &str, words: &str) {
    let (before, after) = marked.split_once('§').unwrap();
    let text = format!("{before}{after}");
    let read = if text.starts_with('{') { Problem::from_json } else { Problem::from_toml };
    let error = read(&text).unwrap_err();
    assert!(error.message().contains(words), "{error}");
    let line = before.split('\n').count();
    let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
    let position = error.position().map(|at| (at.line, at.column));
    assert_eq!(position, Some((line, column)), "{}", error.annotated(false));
}
