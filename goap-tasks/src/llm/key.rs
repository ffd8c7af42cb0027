use std::fmt;

use serde_json::Value;
use ureq::http::HeaderValue;

use super::Error;

const STRUCK: &str = "[key]";
/// Local servers are often given a word such as `none`, which a sound reply may hold too.
const SHORTEST_SECRET: usize = 8;

/// An API key. It cannot be printed or serialised.
#[derive(Clone)]
pub struct Key(String);

impl Key {
    /// The key, unless the text is blank.
    pub fn new(text: &str) -> Option<Self> {
        Some(Self(text.trim().into())).filter(|key| !key.0.is_empty())
    }

    pub(super) fn header(&self) -> Result<HeaderValue, Error> {
        // At this level, ureq's parser logs every byte that is sent.
        if log::log_enabled!(target: "ureq_proto::util", log::Level::Trace) {
            return Err(Error::Setup(
                "the key would be logged: set the log level of `ureq_proto` to debug or less",
            ));
        }
        let mut header = HeaderValue::try_from(format!("Bearer {}", self.0))
            .map_err(|_| Error::Setup("the key holds a character that no header may"))?;
        header.set_sensitive(true);
        Ok(header)
    }

    pub(super) fn strike(&self, text: &str) -> String {
        text.replace(&self.0, STRUCK)
    }

    /// A server may echo the key, and a model's words go on to workers and the memory.
    pub(super) fn strike_from(&self, value: &mut Value) {
        match value {
            Value::String(text) if self.0.len() >= SHORTEST_SECRET => *text = self.strike(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.strike_from(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.strike_from(field)),
            _ => {}
        }
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(STRUCK)
    }
}
