//! What differs between TOML and JSON: parsing, and finding the text that a path leads to.

use std::{ops::Range, path::Path};

use serde_json::value::RawValue;
use toml::de::{DeTable, DeValue};

use crate::{
    LoadError,
    file::{ProblemFile, Table},
    json,
    mistake::{Mistake, Step, reword},
    source::Source,
};

/// The TOML parser holds the whole document, at up to a hundred times the size of its text.
const MAX_TOML_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug)]
pub enum Syntax {
    Toml,
    Json,
}

impl Syntax {
    /// Where the name does not tell, as with a pipe, the text does: TOML never starts with `{`.
    pub fn of(path: &Path, text: &str) -> Self {
        match path.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("toml") => Self::Toml,
            Some(extension) if extension.eq_ignore_ascii_case("json") => Self::Json,
            _ if text.trim_start().starts_with('{') => Self::Json,
            _ => Self::Toml,
        }
    }

    pub fn parse(self, source: &Source) -> Result<ProblemFile, LoadError> {
        if source.text.trim().is_empty() {
            return Err(source.error("the file is empty", None));
        }
        let parsed = match self {
            Self::Toml if source.text.len() > MAX_TOML_BYTES => {
                let limit = MAX_TOML_BYTES >> 20;
                Err((format!("the file is larger than {limit} MiB: use templates, or JSON"), None))
            }
            Self::Toml => toml::from_str(&source.text)
                .map_err(|error| (reword(error.message()), error.span())),
            Self::Json => {
                json::from_str(&source.text).map_err(|error| (error.to_string(), Some(error.span)))
            }
        };
        parsed.map_err(|(message, span)| {
            let hint = span.as_ref().map_or("", |span| look_alike(&source.text, span.start));
            source.error(message + hint, span)
        })
    }

    pub fn locate(self, source: &Source, mistake: &Mistake) -> LoadError {
        let found = match self {
            Self::Toml => find_in_toml(&source.text, &mistake.path),
            Self::Json => find_in_json(source, &source.text, &mistake.path),
        };
        source.error(&mistake.message, found.map(|found| found.span(mistake)))
    }
}

/// Names something on this line that text pasted from a page brings along, and eyes miss.
fn look_alike(text: &str, at: usize) -> &'static str {
    let (before, after) = text.split_at(text.floor_char_boundary(at));
    let line = before.rsplit('\n').take(1).chain(after.lines().take(1));
    match after.trim_start() {
        rest if rest.starts_with("//") => return " (only TOML has comments, which start with `#`)",
        _ if line.clone().any(|part| part.starts_with("```")) => {
            return " (this line is a Markdown fence: remove it)";
        }
        _ => {}
    }
    let hint = line.flat_map(str::chars).find_map(|character| match character {
        '\u{a0}' => Some(" (this line has a no-break space)"),
        '‘' | '’' | '“' | '”' => Some(" (this line has curly quotes)"),
        _ => None,
    });
    hint.unwrap_or_default()
}

/// An entry of a table, or an item of a list, which stands as its own key.
pub struct Found {
    key: Range<usize>,
    value: Range<usize>,
}

impl Found {
    pub fn span(self, mistake: &Mistake) -> Range<usize> {
        if mistake.in_key { self.key } else { self.value }
    }
}

/// Follows the path as far as it leads.
fn find_in_toml(text: &str, path: &[Step]) -> Option<Found> {
    let root = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
    let steps = path.iter().rev().scan(&root, |parent, step| {
        let (key, value) = match step {
            Step::Key(name) => {
                let (key, value) = parent.as_table()?.get_key_value(name.as_str())?;
                (key.span(), value)
            }
            Step::Index(index) => parent.get(*index).map(|item| (item.span(), item))?,
        };
        *parent = value.get_ref();
        Some(Found { key, value: value.span() })
    });
    steps.last()
}

/// Follows the path as far as it leads from `root`, a slice of the source.
pub fn find_in_json(source: &Source, root: &str, path: &[Step]) -> Option<Found> {
    let steps = path.iter().rev().scan(root, |parent, step| {
        let (key, value) = match step {
            Step::Key(name) => {
                let Table::<&RawValue, &RawValue>(entries) = serde_json::from_str(parent).ok()?;
                entries.into_iter().find(|(key, _)| {
                    serde_json::from_str::<String>(key.get()).is_ok_and(|key| key == *name)
                })?
            }
            Step::Index(index) => {
                let items: Vec<&RawValue> = serde_json::from_str(parent).ok()?;
                items.get(*index).map(|&item| (item, item))?
            }
        };
        *parent = value.get();
        Some(Found { key: source.span_of(key.get()), value: source.span_of(value.get()) })
    });
    steps.last()
}
