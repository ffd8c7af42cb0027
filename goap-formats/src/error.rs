use std::{fmt, ops::Range};

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

/// How much of a line is quoted on each side of a mistake. Generated JSON can be one huge line.
const QUOTED_BYTES: usize = 200;

/// Why a file could not be loaded. It displays as one line; [`annotated`](Self::annotated) also
/// quotes the file.
#[derive(Clone, thiserror::Error)]
pub struct LoadError {
    file: String,
    message: String,
    excerpt: Option<Box<Excerpt>>,
}

/// A place in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
}

#[derive(Clone, Debug)]
struct Excerpt {
    position: Position,
    text: String,
    marked: Range<usize>,
}

impl Excerpt {
    fn new(text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |end| start + end);
        let from = text.floor_char_boundary(start.saturating_sub(QUOTED_BYTES).max(line_start));
        let to = text.floor_char_boundary(line_end.min(start + QUOTED_BYTES));
        Self {
            position: Position {
                line: text[..start].matches('\n').count() + 1,
                column: text[line_start..start].chars().count() + 1,
            },
            text: text[from..to].into(),
            marked: start - from..text.ceil_char_boundary(span.end.clamp(start, to)) - from,
        }
    }
}

impl LoadError {
    pub(crate) fn new(file: &str, message: impl fmt::Display) -> Self {
        Self { file: file.into(), message: message.to_string(), excerpt: None }
    }

    /// Points at these bytes of the file's text.
    pub(crate) fn at(mut self, text: &str, span: Option<Range<usize>>) -> Self {
        self.excerpt = span.map(|span| Box::new(Excerpt::new(text, span)));
        self
    }

    /// The file's name.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where the mistake is, unless it concerns the whole file.
    pub fn position(&self) -> Option<Position> {
        self.excerpt.as_ref().map(|excerpt| excerpt.position)
    }

    /// The message, the place and the line with the mistake marked, as compilers print them.
    pub fn annotated(&self, coloured: bool) -> String {
        let title = Level::ERROR.primary_title(&self.message);
        let origin = Origin::path(&self.file);
        let group = match self.excerpt.as_deref() {
            None => title.element(origin),
            Some(Excerpt { position, text, marked }) => {
                let snippet = Snippet::source(text)
                    .line_start(position.line)
                    .annotation(AnnotationKind::Primary.span(marked.clone()));
                // A snippet works out the column itself, which is wrong once its line is cut.
                if text[..marked.start].chars().count() + 1 == position.column {
                    title.element(snippet.path(&self.file))
                } else {
                    let origin = origin.line(position.line).char_column(position.column);
                    title.element(origin).element(snippet)
                }
            }
        };
        if coloured { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

/// The message, since this is what a `main` that returns the error prints.
impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, message, .. } = self;
        match self.position() {
            Some(Position { line, column }) => write!(f, "{file}:{line}:{column}: {message}"),
            None => write!(f, "{file}: {message}"),
        }
    }
}
