//! Numbers as people write them. One log has one decimal mark.

use super::DecimalMark;

pub(super) struct Numbers {
    pub(super) mark: Option<DecimalMark>,
}

impl Numbers {
    /// Learns the decimal mark from a cell that can be read in only one way.
    pub(super) fn survey(&mut self, cell: &str) {
        if self.mark.is_none() {
            self.mark = match readings(cell) {
                [Some(_), None] => Some(DecimalMark::Point),
                [None, Some(_)] => Some(DecimalMark::Comma),
                _ => None,
            };
        }
    }

    /// The cell's number, or `None` if it holds something else.
    pub(super) fn read(&mut self, cell: &str) -> Result<Option<f64>, String> {
        if !cell.starts_with(|first: char| first.is_ascii_digit() || "+-−.,(".contains(first)) {
            return Ok(None);
        }
        self.survey(cell);
        if let Some(number) = self.mark.and_then(|mark| parse(cell, mark)) {
            return Ok(Some(number));
        }
        match readings(cell) {
            [point, comma] if point == comma => Ok(point),
            [Some(point), Some(comma)] => Err(format!(
                "`{cell}` could be {point} or {comma}; give the `decimal-mark`, point or comma"
            )),
            _ => Err(format!("`{cell}` has another decimal mark than the rest of the log")),
        }
    }
}

fn readings(cell: &str) -> [Option<f64>; 2] {
    [DecimalMark::Point, DecimalMark::Comma].map(|mark| parse(cell, mark))
}

fn parse(cell: &str, mark: DecimalMark) -> Option<f64> {
    if let Some(share) = cell.strip_suffix('%') {
        return parse_plain(share.trim_end(), mark).map(|percent| percent / 100.0);
    }
    // Accountants write a negative number as (3.5) or 3.5-.
    let bracketed = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    match bracketed.or_else(|| cell.strip_suffix('-')) {
        Some(debt) => parse_plain(debt, mark).filter(|debt| *debt >= 0.0).map(|debt| -debt),
        None => parse_plain(cell, mark),
    }
}

/// Whether a cell is an amount of money, or a number with a short unit such as `12 kg`.
pub(super) fn has_unit(cell: &str) -> bool {
    let number = match cell.rsplit_once([' ', '\u{a0}']) {
        Some((number, unit)) if unit.chars().count() <= 3 => number,
        _ => cell.trim_matches(['$', '€', '£', '¥', ' ']),
    };
    number.len() < cell.len() && readings(number) != [None, None]
}

fn parse_plain(cell: &str, mark: DecimalMark) -> Option<f64> {
    let (decimal, group) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let (sign, digits) = match cell.strip_prefix(['-', '−']) {
        Some(digits) => (-1.0, digits),
        None => (1.0, cell.strip_prefix('+').unwrap_or(cell)),
    };
    let (whole, rest) = digits.split_at(digits.find([decimal, 'e', 'E']).unwrap_or(digits.len()));
    let all_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    // A leading zero marks a code such as 007.
    if whole.len() > 1 && whole.starts_with('0') {
        return None;
    }
    let number: f64 = if all_digits(whole) && mark == DecimalMark::Point {
        digits.parse().ok()?
    } else {
        let separators = [group, ' ', '\u{a0}', '\u{202f}', '\'', '’'];
        let mut groups = whole.split(separators);
        let first = groups.next().filter(|first| all_digits(first))?;
        if !groups.all(|next| (1..=3).contains(&first.len()) && next.len() == 3 && all_digits(next))
        {
            return None;
        }
        (whole.replace(separators, "") + &rest.replace(decimal, ".")).parse().ok()?
    };
    number.is_finite().then_some(sign * number)
}
