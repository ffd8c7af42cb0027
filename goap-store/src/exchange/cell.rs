//! How text and features stand in the cells of a spreadsheet.

use std::borrow::Cow;

use goap_cbr::Feature;

use super::numbers::{Numbers, has_unit};

/// Stands before a case's id, so that no spreadsheet takes its digits for a number.
pub(super) const ID_PREFIX: &str = "id:";

const BLANKS: [&str; 9] = ["", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null"];

pub(super) fn is_any(cell: &str, words: &[&str]) -> bool {
    words.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// Whether a cell says that there is no value.
pub(super) fn is_blank(cell: &str) -> bool {
    is_any(cell, &BLANKS)
}

fn flag(cell: &str) -> Option<bool> {
    is_any(cell, &["true", "false"]).then(|| cell.eq_ignore_ascii_case("true"))
}

/// Puts an apostrophe before any text that a spreadsheet, or an import, could take for a formula
/// or a value. A spreadsheet that splits at semicolons or tabs starts a cell after each of those.
pub(super) fn guard(text: &str) -> Cow<'_, str> {
    let plain = text.starts_with(char::is_alphabetic) && !is_blank(text) && flag(text).is_none();
    if plain && !text.contains(BREAKS) && !text.ends_with(char::is_whitespace) {
        return text.into();
    }
    let mut guarded = String::from("'");
    for piece in text.split_inclusive(BREAKS) {
        guarded.push_str(piece);
        if piece.ends_with(BREAKS) {
            guarded.push('\'');
        }
    }
    guarded.into()
}

const BREAKS: [char; 4] = [';', '\t', '\r', '\n'];

/// The text of a cell: trimmed, or exactly as it was before it was guarded.
pub(super) fn text(cell: &str) -> Cow<'_, str> {
    if !cell.trim_start().starts_with('\'') {
        return cell.trim().into();
    }
    let pieces = cell.trim_start().split_inclusive(BREAKS);
    pieces.map(|piece| piece.strip_prefix('\'').unwrap_or(piece)).collect()
}

pub(super) fn write_feature(feature: &Feature, cell: &mut Vec<u8>) -> serde_json::Result<()> {
    match feature {
        Feature::Symbol(symbol) => cell.extend(guard(symbol).as_bytes()),
        Feature::Set(_) => {
            // As in `guard`; the other breaks are escaped already.
            cell.extend(serde_json::to_string(feature)?.replace(';', "\\u003b").as_bytes());
        }
        other => serde_json::to_writer(cell, other)?,
    }
    Ok(())
}

pub(super) fn read_feature(cell: &str, numbers: &mut Numbers) -> Result<Option<Feature>, String> {
    let trimmed = cell.trim();
    if is_blank(trimmed) {
        return Ok(None);
    }
    let list = || trimmed.starts_with('[').then(|| serde_json::from_str(trimmed).ok()).flatten();
    let value = numbers.read(trimmed)?.map(Feature::from);
    let value = value.or_else(|| flag(trimmed).map(Feature::from)).or_else(list);
    if value.is_none() && has_unit(trimmed) {
        return Err(format!(
            "`{trimmed}` has a unit; move that to the heading, or start the cell with an \
             apostrophe if it is a name"
        ));
    }
    if trimmed.starts_with('#') && trimmed.ends_with(['!', '?']) {
        return Err(format!(
            "`{trimmed:.40}` is a spreadsheet's error; correct it or leave it empty"
        ));
    }
    Ok(Some(value.unwrap_or_else(|| Feature::from(&*text(cell)))))
}
