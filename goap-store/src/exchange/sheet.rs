//! The rows of a CSV log, each with the number of its line as an editor shows it. The numbers of
//! the `csv` crate lag after a blank line or a carriage return.

use std::collections::VecDeque;
use std::io::{self, Read};

use csv::{ByteRecord, ReaderBuilder};

use super::{MAX_LINE, TOO_LONG, at_line};
use crate::error::Result;

pub(super) struct Sheet<R>(csv::Reader<Lines<R>>);

struct Lines<R> {
    log: R,
    offset: u64,
    line: u64,
    last: u8,
    /// The offset and the number of each line that is not blank, from the current row on.
    starts: VecDeque<(u64, u64)>,
    /// Stops a row that never ends, as after a stray quote, from filling the memory.
    limit: u64,
}

impl<R: Read> Sheet<R> {
    pub(super) fn new(log: R, delimiter: u8) -> Self {
        let lines =
            Lines { log, offset: 0, line: 0, last: b'\n', starts: VecDeque::new(), limit: 0 };
        let mut builder = ReaderBuilder::new();
        Self(builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(lines))
    }

    /// Reads the next row, if there is one, and returns its line.
    pub(super) fn read(&mut self, row: &mut ByteRecord) -> Result<Option<u64>> {
        let start = self.0.position().byte();
        self.0.get_mut().limit = start + MAX_LINE;
        let found = self.0.read_byte_record(row);
        let lines = self.0.get_mut();
        while lines.starts.pop_front_if(|(offset, _)| *offset < start).is_some() {}
        let line = lines.starts.front().map_or(lines.line, |(_, line)| *line);
        Ok(found.map_err(|error| at_line(line)(error.to_string()))?.then_some(line))
    }

    /// The rows, up to any that cannot be read.
    pub(super) fn rows(mut self) -> impl Iterator<Item = (u64, ByteRecord)> {
        std::iter::from_fn(move || {
            let mut row = ByteRecord::new();
            Some((self.read(&mut row).ok()??, row))
        })
    }
}

impl<R: Read> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.offset > self.limit {
            return Err(io::Error::other(TOO_LONG));
        }
        let count = self.log.read(buffer)?;
        for (offset, &byte) in (self.offset..).zip(&buffer[..count]) {
            if self.last == b'\n' || self.last == b'\r' && byte != b'\n' {
                self.line += 1;
                if !matches!(byte, b'\r' | b'\n') {
                    self.starts.push_back((offset, self.line));
                }
            }
            self.last = byte;
        }
        self.offset += count as u64;
        Ok(count)
    }
}
