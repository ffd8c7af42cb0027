use std::collections::BTreeMap;

use goap_cbr::Outcome;

/// What a column of a CSV log holds, if not a feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Column {
    /// The action's name. Required.
    Action,
    /// How the attempt ended. Required.
    Outcome,
    /// When it happened.
    At,
    /// The day, where the time of day has a column of its own.
    Date,
    /// A label that neighbouring rows of one case share.
    Case,
    /// The observed cost.
    Cost,
    /// The cost that the plan declared.
    DeclaredCost,
    /// The number of failures in a row before this attempt.
    Retry,
}

impl Column {
    /// Every kind of column.
    pub const ALL: [Self; 8] = [
        Self::Action,
        Self::Outcome,
        Self::At,
        Self::Date,
        Self::Case,
        Self::Cost,
        Self::DeclaredCost,
        Self::Retry,
    ];

    /// The headings that mean this column unless another is chosen, the usual one first.
    pub fn headings(self) -> &'static [&'static str] {
        match self {
            Self::Action => &["action"],
            Self::Outcome => &["outcome", "result", "success", "succeeded", "status"],
            Self::At => &["at", "timestamp", "datetime", "date_time", "time"],
            Self::Date => &["date"],
            Self::Case => &["case"],
            Self::Cost => &["cost"],
            Self::DeclaredCost => &["declared_cost"],
            Self::Retry => &["retry"],
        }
    }
}

/// How to read a date such as 01/02/2026.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// As 1 February.
    DayFirst,
    /// As January 2.
    MonthFirst,
}

/// What stands before the decimals of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

/// What a time that is a plain number counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeUnit {
    /// Seconds since 1970, or ticks.
    Seconds,
    /// Milliseconds since 1970.
    Milliseconds,
    /// Microseconds since 1970.
    Microseconds,
    /// Nanoseconds since 1970.
    Nanoseconds,
    /// Days as spreadsheets count them, from the end of 1899.
    Days,
}

/// How to read a log. What is left out is taken from the log where that is certain, and is an
/// error where it is not.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// The headings of a CSV log's columns, where they are not the usual ones.
    pub columns: BTreeMap<Column, String>,
    /// The headings of columns to leave out. Any other column is a feature of the context.
    pub ignore: Vec<String>,
    /// A CSV log's own words for outcomes, such as `0` for success.
    pub outcomes: BTreeMap<String, Outcome>,
    /// Whether the day or the month comes first.
    pub date_order: Option<DateOrder>,
    /// The decimal mark.
    pub decimal_mark: Option<DecimalMark>,
    /// The unit of times that are plain numbers.
    pub time_unit: Option<TimeUnit>,
    /// The zone of times that give none, such as `Europe/Oslo`. Left out, it is UTC.
    pub time_zone: Option<String>,
    /// The encoding, such as `windows-1252`. Left out, it is UTF-8, or what a byte-order mark says.
    pub encoding: Option<String>,
}
