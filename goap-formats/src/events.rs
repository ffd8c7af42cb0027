use std::path::Path;

use goap_agent::Event;
use serde::{Deserialize, de::IgnoredAny};

use crate::{LoadError, source::Source};

/// As much of a line as tells a reply from an event.
#[derive(Deserialize)]
#[serde(expecting = "a decision event, or a reply with `events`")]
struct Line {
    #[serde(default)]
    agent: String,
    events: Option<Vec<Event>>,
    status: Option<IgnoredAny>,
}

/// Reads decision events from a JSON Lines file, and visits each with the name of its agent, which
/// may be empty. A line is one event, or an object with a list of `events`; either can name an
/// `agent`. Blank lines are skipped, and so are replies that have a `status` but no events.
///
/// # Errors
/// The file cannot be read, or a line is none of those.
pub fn load_events(
    path: impl AsRef<Path>,
    mut visit: impl FnMut(&str, Event),
) -> Result<(), LoadError> {
    let source = Source::read(path.as_ref())?;
    for text in source.text.lines().filter(|line| !line.trim().is_empty()) {
        let line: Line = source.json_line(text)?;
        match (line.events, line.status) {
            (Some(events), _) => events.into_iter().for_each(|event| visit(&line.agent, event)),
            (None, None) => visit(&line.agent, source.json_line(text)?),
            (None, Some(_)) => {}
        }
    }
    Ok(())
}
