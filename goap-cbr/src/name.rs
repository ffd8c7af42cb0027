use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::hash;

/// The name of an action, a feature or a symbol.
///
/// Cloning never allocates, nor does making a name of up to 23 bytes.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "SmolStr", into = "SmolStr")]
pub struct Name {
    fingerprint: u64,
    text: SmolStr,
}

impl Name {
    /// The name as text.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// A hash of the text that is the same on every platform.
    #[inline]
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }
}

impl From<SmolStr> for Name {
    fn from(text: SmolStr) -> Self {
        Self { fingerprint: hash::of_text(&text), text }
    }
}

impl From<Name> for SmolStr {
    fn from(name: Name) -> Self {
        name.text
    }
}

macro_rules! name_from {
    ($($text:ty),*) => {$(
        impl From<$text> for Name {
            fn from(text: $text) -> Self {
                SmolStr::from(text).into()
            }
        }
    )*};
}
name_from!(&str, String, &String, Arc<str>);

impl From<&Name> for Name {
    #[inline]
    fn from(name: &Name) -> Self {
        name.clone()
    }
}

impl Deref for Name {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.text
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        &self.text
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint && self.text == other.text
    }
}

impl Eq for Name {}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.text == *other
    }
}

impl Ord for Name {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        // Most names differ at once, which spares the call to `memcmp`.
        let (own, other) = (self.as_bytes(), other.as_bytes());
        own.first().cmp(&other.first()).then_with(|| own.cmp(other))
    }
}

impl PartialOrd for Name {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}
