//! Printing that never panics, as `println!` does on a closed pipe or a full disk.

use std::{
    fmt::Display,
    io::{self, ErrorKind, Write},
};

use serde::Serialize;

use crate::{error::Error, report::Failure};

/// The exit codes.
#[derive(Clone, Copy)]
pub enum Exit {
    Success = 0,
    NoPlan = 1,
    Error = 2,
    Limit = 3,
}

/// Whether anyone still reads the output. A reader that has had enough, such as `head`, is no error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pipe {
    Open,
    Closed,
}

/// Prints the text, and ends the line.
pub fn text(text: impl Display) -> Result<Pipe, Error> {
    send(&mut io::stdout().lock(), format!("{text}\n").as_bytes())
}

/// Prints the value as one line of JSON.
pub fn json(value: &impl Serialize) -> Result<Pipe, Error> {
    json_to(&mut io::stdout().lock(), value)
}

pub fn json_to(output: &mut impl Write, value: &impl Serialize) -> Result<Pipe, Error> {
    let mut line = Vec::with_capacity(1024);
    serde_json::to_writer(&mut line, value).map_err(|error| Error::Output(error.into()))?;
    line.push(b'\n');
    send(output, &line)
}

/// Prints the value as JSON or else the text, with notes on how the files were read.
pub fn noted(
    as_json: bool,
    value: &impl Serialize,
    describe: impl FnOnce() -> String,
    notes: &[String],
) -> Result<Pipe, Error> {
    #[derive(Serialize)]
    struct Noted<'a, T> {
        #[serde(flatten)]
        value: T,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        notes: &'a [String],
    }
    if as_json {
        return json(&Noted { value, notes });
    }
    text(notes.iter().fold(describe(), |text, note| text + "\n" + &printable(note)))
}

fn send(output: &mut impl Write, lines: &[u8]) -> Result<Pipe, Error> {
    match output.write_all(lines).and_then(|()| output.flush()) {
        Ok(()) => Ok(Pipe::Open),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(Pipe::Closed),
        Err(error) => Err(Error::Output(error)),
    }
}

pub fn error(error: &Error, as_json: bool) {
    if as_json && json(&Failure::from(error)).is_ok() {
        return;
    }
    let message = match error {
        Error::Load(error) => error.annotated(true),
        _ => format!("error: {}", printable(&error.to_string())),
    };
    aside(&message);
}

/// Prints a line on standard error.
pub fn aside(message: &str) {
    // There is nowhere left to report a failure to report.
    _ = writeln!(anstream::stderr(), "{message}");
}

/// The text with control characters spelt out, so that a name from a file cannot steer the terminal.
pub fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && character != '\n' {
            printable.extend(character.escape_debug());
        } else {
            printable.push(character);
        }
    }
    printable
}
