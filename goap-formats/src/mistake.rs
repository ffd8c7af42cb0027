//! Mistakes whose place is known as a path of keys. Lines and columns are worked out only once
//! something is wrong, so a correct file never pays for them.

use std::fmt::Display;

use goap_core::{Comparison, likely_meant};
use goap_sim::{PathStep, ScenarioError};

/// One step from a table or a list to something in it.
#[derive(Debug)]
pub enum Step {
    Key(String),
    Index(usize),
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.into())
    }
}

impl From<Comparison> for Step {
    fn from(key: Comparison) -> Self {
        Self::Key(key.to_string())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

#[derive(Debug)]
pub struct Mistake {
    pub message: String,
    /// The way to the mistake, innermost step first.
    pub path: Vec<Step>,
    /// Whether the innermost key is at fault, and not its value.
    pub in_key: bool,
}

impl Mistake {
    pub fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), path: Vec::new(), in_key: false }
    }

    pub fn in_key(self) -> Self {
        Self { in_key: true, ..self }
    }
}

impl From<ScenarioError> for Mistake {
    fn from(ScenarioError { message, path }: ScenarioError) -> Self {
        let path = path.into_iter().map(|step| match step {
            PathStep::Key(key) => Step::Key(key),
            PathStep::Index(index) => Step::Index(index),
        });
        Self { message, path: path.collect(), in_key: false }
    }
}

pub type Checked<T> = Result<T, Mistake>;

/// Extends a mistake's path as it is passed outward.
pub trait Under {
    fn under(self, step: impl Into<Step>) -> Self;
}

impl<T> Under for Checked<T> {
    fn under(self, step: impl Into<Step>) -> Self {
        self.map_err(|mut mistake| {
            mistake.path.push(step.into());
            mistake
        })
    }
}

/// Says that `word` is none of the known ones, and which was likely meant.
pub fn unknown(what: &str, word: &str, known: &[&str]) -> String {
    match likely_meant(word, known.iter().copied()) {
        Some(likely) => format!("unknown {what} `{word}`; did you mean `{likely}`?"),
        None if known.is_empty() => format!("unknown {what} `{word}`"),
        None => format!("unknown {what} `{word}`; expected `{}`", known.join("`, `")),
    }
}

/// Puts one of serde's messages in the words of files. Working on the text gives the likely word
/// for the sections that other crates own, too.
pub fn reword(message: &str) -> String {
    if message.contains("$__toml_private_datetime") {
        return "a date or a time is not a value here: put it in quotes".into();
    }
    for (prefix, what) in [("unknown field `", "key"), ("unknown variant `", "word")] {
        if let Some(rest) = message.strip_prefix(prefix)
            && let Some((word, known)) = rest.rsplit_once("`, expected ")
        {
            let known: Vec<_> = known.split('`').skip(1).step_by(2).collect();
            return unknown(what, word, &known);
        }
    }
    [
        ("missing field", "missing key"),
        ("invalid type: map", "found a table"),
        ("invalid type: sequence", "found a list"),
        ("invalid type:", "found"),
        ("expected a sequence", "expected a list"),
        ("expected a map", "expected a table"),
        ("expected f64", "expected a number"),
        ("cannot recurse further; max recursion depth met", "recursion limit exceeded"),
        ("recursion limit exceeded", "tables and lists are nested too deeply"),
    ]
    .iter()
    .fold(message.into(), |message: String, (serde, ours)| message.replacen(serde, ours, 1))
}
