//! Columns of text, aligned for a terminal.

use std::fmt;

use unicode_width::UnicodeWidthStr;

/// A cell wider than this pushes the rest of its own row along, and leaves the other rows alone.
const MAX_WIDTH: usize = 60;
const MAX_DECIMALS: usize = 3;

pub struct Column {
    /// The heading, then the rows.
    cells: Vec<String>,
    aligned_right: bool,
}

impl Column {
    pub fn left(heading: &str, cells: impl IntoIterator<Item = String>) -> Self {
        Self { cells: [heading.into()].into_iter().chain(cells).collect(), aligned_right: false }
    }

    pub fn right(heading: &str, cells: impl IntoIterator<Item = String>) -> Self {
        Self { aligned_right: true, ..Self::left(heading, cells) }
    }

    /// Numbers with as many decimals as the most precise of them needs.
    pub fn numbers(heading: &str, numbers: &[f64]) -> Self {
        let decimals = numbers.iter().map(|&number| decimals(number)).max().unwrap_or(0);
        Self::right(heading, numbers.iter().map(|&number| with_decimals(number, decimals)))
    }
}

/// Columns of equal length.
pub struct Table(pub Vec<Column>);

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widest = |column: &Column| {
            column.cells.iter().map(|cell| cell.width()).max().unwrap_or(0).min(MAX_WIDTH)
        };
        let widths: Vec<_> = self.0.iter().map(widest).collect();
        for row in 0..self.0.first().map_or(0, |column| column.cells.len()) {
            for (column, width) in self.0.iter().zip(&widths) {
                let cell = &column.cells[row];
                let padding = width.saturating_sub(cell.width());
                let (before, after) =
                    if column.aligned_right { (padding, 0) } else { (0, padding) };
                write!(f, "  {:before$}{cell}{:after$}", "", "")?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

/// The number, rounded for reading.
pub fn rounded(number: f64) -> String {
    with_decimals(number, decimals(number))
}

/// `1 step`, `2 steps`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn decimals(number: f64) -> usize {
    let text = format!("{number:.MAX_DECIMALS$}");
    MAX_DECIMALS - (text.len() - text.trim_end_matches('0').len())
}

fn with_decimals(number: f64, decimals: usize) -> String {
    if number == 0.0 || (1e-3..1e15).contains(&number.abs()) {
        format!("{number:.decimals$}")
    } else {
        format!("{number:.2e}")
    }
}
