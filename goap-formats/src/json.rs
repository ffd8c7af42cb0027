//! JSON, read strictly: a repeated key is an error, and a misspelt one gets the likely word.

use std::{borrow::Cow, fmt, ops::Range};

use foldhash::HashSet;
use serde::{
    Deserialize,
    de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor},
};

use crate::mistake::reword;

/// What is wrong with a JSON text.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
    pub(crate) span: Range<usize>,
}

/// Reads one JSON value.
///
/// # Errors
/// The text is not JSON, repeats a key in an object, or does not fit the type.
pub fn from_str<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Error> {
    UniqueKeys(&mut Vec::new())
        .deserialize(&mut serde_json::Deserializer::from_str(text))
        .and_then(|()| serde_json::from_str(text))
        .map_err(|error| Error::new(&error, text))
}

impl Error {
    fn new(error: &serde_json::Error, text: &str) -> Self {
        let (line, column) = (error.line(), error.column());
        let lines_before = text.split_inclusive('\n').take(line.saturating_sub(1));
        let end = text.ceil_char_boundary(lines_before.map(str::len).sum::<usize>() + column);
        let message = error.to_string();
        let place = format!(" at line {line} column {column}");
        Self {
            message: reword(message.strip_suffix(&place).unwrap_or(&message)),
            span: if error.is_data() {
                last_token(&text[..end])
            } else {
                end.saturating_sub(1)..end
            },
        }
    }
}

/// The parser reports how far it had read, which is just past the key or value at fault.
fn last_token(read: &str) -> Range<usize> {
    let read = read.trim_end();
    let start = match read.strip_suffix('"') {
        Some(string) => string.rfind('"').unwrap_or(0),
        None => read.trim_end_matches(|c: char| c.is_alphanumeric() || "+-.".contains(c)).len(),
    };
    start.min(read.len().saturating_sub(1))..read.len()
}

/// Walks a value to refuse repeated keys, of which `serde_json` would keep the last in silence.
/// It holds the first few keys of each open object, so that small objects allocate nothing.
struct UniqueKeys<'a, 'de>(&'a mut Vec<Cow<'de, str>>);

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> DeserializeSeed<'de> for UniqueKeys<'_, 'de> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! accept {
    ($($visit:ident($($value:ty)?)),*) => {$(
        fn $visit<E>(self $(, _: $value)?) -> Result<(), E> {
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for UniqueKeys<'_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    accept!(visit_unit(), visit_bool(bool), visit_str(&str));
    accept!(visit_i64(i64), visit_u64(u64), visit_f64(f64));

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(UniqueKeys(self.0))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        const SCANNED: usize = 16;
        let first = self.0.len();
        let mut later = HashSet::default();
        while let Some(Key(key)) = entries.next_key()? {
            if self.0[first..].contains(&key) || later.contains(&key) {
                return Err(de::Error::custom(format!("duplicate key `{key}`")));
            }
            if self.0.len() - first < SCANNED {
                self.0.push(key);
            } else {
                later.insert(key);
            }
            entries.next_value_seed(UniqueKeys(self.0))?;
        }
        self.0.truncate(first);
        Ok(())
    }
}
