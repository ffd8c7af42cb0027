//! Finds the header of a CSV log, and what each column holds.

use std::collections::{BTreeMap, BTreeSet};

use csv::ByteRecord;
use goap_cbr::Name;

use super::sheet::Sheet;
use super::{Column, ImportOptions, NOT_UTF8, at_line, cell};
use crate::error::Result;

/// Before the heading of a feature of one attempt.
pub(super) const OF_ATTEMPT: &str = "attempt.";
/// Before the heading of a feature of the context that could be taken for another column.
pub(super) const OF_CONTEXT: &str = "context.";
/// How many rows of titles may stand above the header.
const TITLE_ROWS: usize = 50;

pub(super) struct Header {
    pub(super) delimiter: u8,
    /// The number of rows before the first attempt.
    pub(super) rows: usize,
    pub(super) headings: Vec<String>,
    pub(super) columns: BTreeMap<Column, usize>,
    /// In order of name.
    pub(super) context: Vec<(Name, usize)>,
    pub(super) attempt: Vec<(Name, usize)>,
}

/// A heading without regard to letter case and to what stands between its words.
fn folded(heading: &str) -> String {
    heading.trim().to_lowercase().replace([' ', '-'], "_")
}

pub(super) fn context_heading(feature: &str) -> String {
    let folded = folded(feature);
    let taken = Column::ALL.iter().any(|column| column.headings().contains(&&*folded));
    let unclear = taken
        || feature.is_empty()
        || [OF_ATTEMPT, OF_CONTEXT].iter().any(|p| feature.starts_with(p));
    format!("{}{feature}", if unclear { OF_CONTEXT } else { "" })
}

fn find(column: Column, headings: &[String], options: &ImportOptions) -> Option<usize> {
    let position = |name: &str| headings.iter().position(|own| folded(own) == folded(name));
    if let Some(chosen) = options.columns.get(&column) {
        return position(chosen);
    }
    let is_free = |name: &&&str| {
        !options.columns.values().chain(&options.ignore).any(|taken| folded(taken) == **name)
    };
    column.headings().iter().filter(is_free).find_map(|name| position(name))
}

impl Header {
    /// The header is the first row, under any delimiter, that names an action and an outcome.
    pub(super) fn find(start: &[u8], options: &ImportOptions) -> Result<Self> {
        let mut widest = (1, Vec::new());
        for delimiter in *b",;\t|" {
            let rows = Sheet::new(start, delimiter).rows();
            for (index, (line, row)) in rows.take(TITLE_ROWS).enumerate() {
                let headings = headings(&row);
                let named = |column| find(column, &headings, options).is_some();
                if named(Column::Action) && named(Column::Outcome) {
                    str::from_utf8(row.as_slice()).map_err(|_| at_line(line)(NOT_UTF8.into()))?;
                    return Self::new(delimiter, index + 1, headings, options)
                        .map_err(at_line(line));
                }
                let headings: Vec<_> = headings.into_iter().filter(|h| !h.is_empty()).collect();
                if headings.len() > widest.1.len() {
                    widest = (line, headings);
                }
            }
        }
        let (line, headings) = widest;
        let lacking = [Column::Action, Column::Outcome].into_iter();
        let mut lacking = lacking.filter(|column| find(*column, &headings, options).is_none());
        Err(at_line(line)(missing(lacking.next().unwrap_or(Column::Action), &headings, options)))
    }

    fn new(
        delimiter: u8,
        rows: usize,
        headings: Vec<String>,
        options: &ImportOptions,
    ) -> Result<Self, String> {
        let mut columns = BTreeMap::new();
        for column in Column::ALL {
            match find(column, &headings, options) {
                Some(index) => _ = columns.insert(column, index),
                None if options.columns.contains_key(&column) => {
                    return Err(missing(column, &headings, options));
                }
                None => {}
            }
        }
        let ignored: BTreeSet<_> = options.ignore.iter().map(|name| folded(name)).collect();
        if let Some(name) = ignored.iter().find(|n| !headings.iter().any(|h| folded(h) == **n)) {
            return Err(format!("there is no column `{name}` to ignore"));
        }
        let (mut context, mut attempt) = (BTreeMap::new(), BTreeMap::new());
        for (index, heading) in headings.iter().enumerate() {
            let same = columns.values().find(|own| folded(&headings[**own]) == folded(heading));
            if heading.is_empty() || same == Some(&index) || ignored.contains(&folded(heading)) {
                continue;
            }
            let earlier = match heading.strip_prefix(OF_ATTEMPT) {
                Some(name) => attempt.insert(Name::from(name), index),
                None => context
                    .insert(Name::from(heading.strip_prefix(OF_CONTEXT).unwrap_or(heading)), index),
            };
            if earlier.is_some() || same.is_some() {
                return Err(format!("two columns are headed `{heading}`"));
            }
        }
        let [context, attempt] = [context, attempt].map(Vec::from_iter);
        Ok(Self { delimiter, rows, headings, columns, context, attempt })
    }
}

fn headings(row: &ByteRecord) -> Vec<String> {
    row.iter().map(|heading| cell::text(&String::from_utf8_lossy(heading)).into()).collect()
}

fn missing(column: Column, headings: &[String], options: &ImportOptions) -> String {
    let usual = column.headings()[0];
    let sought = options.columns.get(&column).map_or(usual, String::as_str);
    let found: Vec<_> = headings.iter().take(20).map(|h| format!("`{h:.40}`")).collect();
    if found.is_empty() {
        return "the log is empty".into();
    }
    format!(
        "no column is headed `{sought}`; name the `column` for it, as in `{usual}=HEADING`. The \
         headings are {}",
        found.join(", ")
    )
}
