use std::path::Path;

use goap_core::{Flaw, ModelError, State, Value};
use serde::Deserialize;

use crate::{
    LoadError,
    file::{Scalar, Table},
    mistake::Mistake,
    source::Source,
    syntax::find_in_json,
};

/// Values for some of a domain's facts, read from an object. `null` makes a fact unknown.
#[derive(Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Facts(Table<String, Scalar>);

impl Facts {
    /// Each fact's name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Value<'static>)> {
        self.0.0.iter().map(|(name, value)| (name.as_str(), value.0.clone()))
    }

    /// Gives these facts their values in the state.
    ///
    /// # Errors
    /// A fact is undeclared, or its value does not suit it. The facts before it are set by then.
    pub fn apply(self, state: &mut State) -> Result<(), ModelError> {
        self.0.0.into_iter().try_for_each(|(name, value)| state.set(&name, value.0).map(drop))
    }
}

/// Reads one state from each line of a JSON Lines file. Facts that a line leaves out are as in
/// `base`, and blank lines are skipped.
///
/// # Errors
/// The file cannot be read or is empty, or a line is not an object of the domain's facts.
pub fn load_states(path: impl AsRef<Path>, base: &State) -> Result<Vec<State>, LoadError> {
    load_lines(path.as_ref(), |facts| {
        let mut state = base.clone();
        facts.apply(&mut state).map_err(|error| Mistake {
            path: error.fact().into_iter().map(Into::into).collect(),
            in_key: matches!(error.flaw(), Flaw::UndeclaredFact { .. }),
            message: error.to_string(),
        })?;
        Ok(state)
    })
}

pub(crate) fn load_lines<T>(
    path: &Path,
    mut take: impl FnMut(Facts) -> Result<T, Mistake>,
) -> Result<Vec<T>, LoadError> {
    let source = Source::read(path)?;
    let read = |line: &str| {
        let facts: Facts = source.json_line(line)?;
        take(facts).map_err(|mistake| {
            let found = find_in_json(&source, line, &mistake.path);
            source.error(&mistake.message, found.map(|found| found.span(&mistake)))
        })
    };
    if source.text.trim().is_empty() {
        return Err(source.error("the file has no states", None));
    }
    source.text.lines().filter(|line| !line.trim().is_empty()).map(read).collect()
}
