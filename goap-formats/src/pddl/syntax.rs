//! Text to nested lists of lower-case words.

use std::{borrow::Cow, fmt::Display, mem};

use crate::{LoadError, source::Source};

/// How deeply parentheses may nest.
const MAX_NESTING: usize = 60;
/// A node takes far more memory than its text, so the size of the file is no bound.
const MAX_NODES: usize = 8_000_000;

/// Some bytes of one of the files being read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    file: u8,
    start: u32,
    end: u32,
}

/// A mistake, or something unsupported, and its place.
#[derive(Debug)]
pub struct Fault {
    span: Span,
    pub message: String,
}

pub type Parsed<T> = Result<T, Fault>;

impl Span {
    pub fn fault(self, message: impl Display) -> Fault {
        Fault { span: self, message: message.to_string() }
    }

    pub fn text(self, files: &[Source]) -> &str {
        &files[usize::from(self.file)].text[self.start as usize..self.end as usize]
    }

    pub fn unsupported(self, what: impl Display) -> Fault {
        self.fault(format_args!("{what} are not supported"))
    }
}

impl Fault {
    pub fn locate<const N: usize>(self, files: [&Source; N]) -> LoadError {
        let Span { file, start, end } = self.span;
        files[usize::from(file)].error(self.message, Some(start as usize..end as usize))
    }
}

#[derive(Debug)]
pub struct Node<'a> {
    pub span: Span,
    shape: Shape<'a>,
}

#[derive(Debug)]
enum Shape<'a> {
    Word(Cow<'a, str>),
    List(Vec<Node<'a>>),
}

impl Node<'_> {
    pub fn as_word(&self) -> Option<&str> {
        match &self.shape {
            Shape::Word(word) => Some(word),
            Shape::List(_) => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Self]> {
        match &self.shape {
            Shape::Word(_) => None,
            Shape::List(items) => Some(items),
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        self.as_word()?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// The first word of a list, and the rest.
    pub fn as_form(&self) -> Option<(&str, &[Self])> {
        let (head, rest) = self.as_list()?.split_first()?;
        Some((head.as_word()?, rest))
    }

    pub fn is_empty_list(&self) -> bool {
        self.as_list().is_some_and(<[_]>::is_empty)
    }

    pub fn word(&self, what: &str) -> Parsed<&str> {
        self.as_word().ok_or_else(|| self.expected(what))
    }

    pub fn list(&self, what: &str) -> Parsed<&[Self]> {
        self.as_list().ok_or_else(|| self.expected(what))
    }

    pub fn form(&self, what: &str) -> Parsed<(&str, &[Self])> {
        self.as_form().ok_or_else(|| self.expected(what))
    }

    /// What follows the first word of a list, which must be exactly `N` things.
    pub fn operands<const N: usize>(&self) -> Parsed<&[Self; N]> {
        let (head, rest) = self.form("a list")?;
        rest.try_into().map_err(|_| self.miscounted(head, N, rest.len()))
    }

    pub fn miscounted(&self, name: &str, wanted: usize, found: usize) -> Fault {
        let plural = if wanted == 1 { "" } else { "s" };
        self.span.fault(format_args!("`{name}` takes {wanted} argument{plural}, but has {found}"))
    }

    pub fn expected(&self, what: &str) -> Fault {
        self.span.fault(match (self.as_word(), self.as_form()) {
            (Some(word), _) => format!("expected {what}, found `{word}`"),
            (_, Some((head, _))) => format!("expected {what}, found `({head} …)`"),
            _ => format!("expected {what}, found a list"),
        })
    }
}

/// Reads everything in the text. `file` is its position among the files given to [`Fault::locate`].
pub fn parse(text: &str, file: u8) -> Parsed<Vec<Node<'_>>> {
    let span = |start: usize, end: usize| Span { file, start: start as u32, end: end as u32 };
    let until = |from: usize, stop: fn(char) -> bool| {
        text[from..].find(stop).map_or(text.len(), |length| from + length)
    };
    // Where each open list starts, in the text and in `nodes`.
    let mut open = Vec::new();
    let mut nodes = Vec::new();
    let (mut next, mut nested) = (0, 0);
    while let Some(character) = text[next..].chars().next() {
        let after = next + character.len_utf8();
        let start = mem::replace(&mut next, after);
        if nested + nodes.len() > MAX_NODES {
            let message = format!("the file has more than {MAX_NODES} words and lists");
            return Err(span(start, next).fault(message));
        }
        match character {
            ';' => next = until(next, |character| matches!(character, '\n' | '\r')),
            '(' if open.len() == MAX_NESTING => {
                let message = format!("parentheses are nested more than {MAX_NESTING} deep");
                return Err(span(start, next).fault(message));
            }
            '(' => open.push((start, nodes.len())),
            ')' => {
                let stray = || span(start, next).fault("this `)` closes nothing");
                let (start, first) = open.pop().ok_or_else(stray)?;
                nested += nodes.len() - first;
                let shape = Shape::List(nodes.split_off(first));
                nodes.push(Node { span: span(start, next), shape });
            }
            _ if is_blank(character) => {}
            _ if character.is_control() => {
                let message = format!("the control character {character:?} is not part of PDDL");
                return Err(span(start, next).fault(message));
            }
            _ => {
                next = until(next, |next| {
                    is_blank(next) || next.is_control() || matches!(next, '(' | ')' | ';' | '?')
                });
                let shape = Shape::Word(lower_case(&text[start..next]));
                nodes.push(Node { span: span(start, next), shape });
            }
        }
    }
    match open.pop() {
        Some((start, _)) => Err(span(start, start + 1).fault("this `(` is never closed")),
        None => Ok(nodes),
    }
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{1a}' | '\u{200b}' | '\u{feff}')
}

fn lower_case(word: &str) -> Cow<'_, str> {
    if word.chars().any(char::is_uppercase) { word.to_lowercase().into() } else { word.into() }
}
