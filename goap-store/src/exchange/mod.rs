//! Import and export: JSON Lines with a line for each case, and CSV with a row for each attempt.

mod cell;
mod csv_export;
mod csv_import;
mod header;
mod jsonl;
mod numbers;
mod options;
mod sheet;
mod times;

use std::io::Read;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use goap_cbr::{Case, CaseRef, LogIds, Time};
use serde::Serialize;

pub use options::{Column, DateOrder, DecimalMark, ImportOptions, TimeUnit};

use crate::addition::{Addition, NOBODY};
use crate::codec::Packed;
use crate::error::{Error, Result};
use crate::store::Store;

/// The longest line of JSON or row of CSV that is read.
const MAX_LINE: u64 = 16 << 20;
const TOO_LONG: &str = "this is longer than the limit of 16 MiB for one line";
const NOT_UTF8: &str = "this is not UTF-8; save the log as UTF-8, or give its `encoding`, such as \
                        windows-1252";

/// What an export wrote.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Exported {
    /// The cases written.
    pub cases: u64,
    /// The compacted cases, which exist only as a summary and cannot be written.
    pub left_out: u64,
}

fn decoded<R: Read>(log: R, options: &ImportOptions) -> Result<impl Read + use<R>> {
    let named = |label: &str| {
        let unknown = || Error::Options(format!("`{label}` is not a known encoding"));
        Encoding::for_label(label.as_bytes()).ok_or_else(unknown)
    };
    let encoding = options.encoding.as_deref().map(named).transpose()?;
    Ok(DecodeReaderBytesBuilder::new()
        .encoding(encoding)
        .utf8_passthru(true)
        .strip_bom(true)
        .bom_override(true)
        .build(log))
}

fn at_line(line: u64) -> impl Fn(String) -> Error {
    move |cause| Error::Log { line, cause }
}

/// Adds the cases of one log.
struct Import<'a> {
    addition: Addition<'a>,
    ids: LogIds,
    now: Time,
    /// The latest time among the cases that came with an id.
    latest: i64,
}

impl<'a> Import<'a> {
    fn begin(store: &'a Store) -> Result<Self> {
        let (ids, now) = (LogIds::new(), std::time::SystemTime::now().into());
        Ok(Self { addition: Addition::begin(store)?, ids, now, latest: i64::MIN })
    }

    fn add(&mut self, mut case: Case, dated: bool, line: u64) -> Result<()> {
        // An export is in order already, even where its clock jumped back. Any other log is
        // learned in order of time, as it may be sorted any way.
        let exported = case.id.is_some();
        // The id comes first, so that it does not depend on when the log is imported.
        let id = self.ids.assign(&mut case);
        if !dated {
            case.at = self.now;
        }
        let packed = Packed::new(id, CaseRef::from(&case))?;
        if exported {
            self.latest = self.latest.max(packed.at);
        }
        let rank = if exported { self.latest } else { packed.at };
        let new = self.addition.add(&packed, rank, NOBODY)?;
        if exported && !new && self.addition.contradicts(&packed)? {
            return Err(at_line(line)(format!(
                "case {id} stands earlier in the log with other contents; keep the rows of a case \
                 together"
            )));
        }
        Ok(())
    }
}
