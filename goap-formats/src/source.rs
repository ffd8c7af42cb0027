use std::{fmt::Display, fs::File, io::Read, ops::Range, path::Path};

use serde::Deserialize;

use crate::{LoadError, json};

/// The size of the largest file that is read: 64 MiB.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// The text of a file, and its name for messages.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self, LoadError> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| LoadError::new(&name, format!("cannot read the file: {error}")))?;
        Self::decode(name, &bytes)
    }

    pub fn decode(name: String, bytes: &[u8]) -> Result<Self, LoadError> {
        if bytes.len() > MAX_FILE_BYTES {
            let message = format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20);
            return Err(LoadError::new(&name, message));
        }
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let source = Self { name, text: text.into_owned() };
        if malformed {
            let span = source.text.find(char::REPLACEMENT_CHARACTER).map(|at| at..at + 1);
            return Err(source.error("this is not UTF-8 text: save the file as UTF-8", span));
        }
        Ok(source)
    }

    pub fn error(&self, message: impl Display, span: Option<Range<usize>>) -> LoadError {
        LoadError::new(&self.name, message).at(&self.text, span)
    }

    /// Reads the JSON on one line of the text.
    pub fn json_line<'a, T: Deserialize<'a>>(&self, line: &'a str) -> Result<T, LoadError> {
        json::from_str(line).map_err(|error| {
            let start = self.span_of(line).start;
            self.error(&error, Some(start + error.span.start..start + error.span.end))
        })
    }

    /// The bytes that a slice of the text covers.
    pub fn span_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }
}
