//! Times as people and programs write them. One log has one order of day and month.

use goap_cbr::Time;
use jiff::civil::{self, Date, DateTime};
use jiff::fmt::{rfc2822, strtime};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::{DateOrder, ImportOptions, TimeUnit};
use crate::error::Error;

const DAY_FIRST: [&str; 2] = ["%d %m %y", "%d %m %Y"];
const MONTH_FIRST: [&str; 2] = ["%m %d %y", "%m %d %Y"];
const CERTAIN: [&str; 7] =
    ["%d %b %y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%A %B %d %Y", "%A %d %B %Y"];
const CLOCKS: [&str; 4] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S%.f%p", "%I:%M%p"];
/// The numbers that a spreadsheet gives to the days of 1990 to 2060.
const SPREADSHEET_DAYS: std::ops::Range<f64> = 32_874.0..58_441.0;

pub(super) struct Times {
    order: Option<DateOrder>,
    unit: Option<TimeUnit>,
    zone: TimeZone,
}

impl Times {
    pub(super) fn new(options: &ImportOptions) -> Result<Self, Error> {
        let zone = options.time_zone.as_deref().map_or(Ok(TimeZone::UTC), TimeZone::get);
        let zone = zone.map_err(|error| Error::Options(error.to_string()))?;
        Ok(Self { order: options.date_order, unit: options.time_unit, zone })
    }

    /// Learns the order of day and month from a time that can be read in only one way.
    pub(super) fn survey(&mut self, text: &str) {
        if self.order.is_none() {
            let day = words(split(text).0);
            self.order = match (date(&day, &DAY_FIRST), date(&day, &MONTH_FIRST)) {
                (Some(_), None) => Some(DateOrder::DayFirst),
                (None, Some(_)) => Some(DateOrder::MonthFirst),
                // Nobody puts the month first in a date with dots.
                (Some(_), Some(_)) if split(text).0.contains('.') => Some(DateOrder::DayFirst),
                _ => None,
            };
        }
    }

    pub(super) fn read(&mut self, text: &str) -> Result<Time, String> {
        let unreadable = || format!("`{text}` is not a time such as 2026-01-31 09:30:00");
        if let Ok(time) = text.parse::<Timestamp>() {
            return Ok(time.into());
        }
        let (text, zone) = match text.strip_suffix(" UTC") {
            Some(text) => (text, TimeZone::UTC),
            None => (text, self.zone.clone()),
        };
        let local = if let Ok(local) = text.parse::<DateTime>()
            && (self.unit.is_none() || text.contains(['-', 'T']))
        {
            local
        } else if let Ok(number) = text.replace(',', ".").parse::<f64>() {
            return self.count(text, number);
        } else if let Ok(time) = rfc2822::parse(text) {
            return Ok(time.timestamp().into());
        } else {
            self.survey(text);
            let (day, clock) = split(text);
            let day = self.day(&words(day), text)?.ok_or_else(unreadable)?;
            day.to_datetime(time_of_day(clock).ok_or_else(unreadable)?)
        };
        zone.to_timestamp(local).map(Time::from).map_err(|_| unreadable())
    }

    fn day(&self, day: &str, text: &str) -> Result<Option<Date>, String> {
        if day.find(' ') == Some(4) && day.starts_with(|first: char| first.is_ascii_digit()) {
            return Ok(date(day, &["%Y %m %d"]));
        }
        match (self.order, date(day, &DAY_FIRST), date(day, &MONTH_FIRST)) {
            (_, None, None) => Ok(date(day, &CERTAIN)),
            (Some(DateOrder::DayFirst), Some(day), _)
            | (Some(DateOrder::MonthFirst), _, Some(day)) => Ok(Some(day)),
            (None, one, other) if one == other => Ok(one),
            (None, ..) => Err(format!(
                "`{text}` could have the day or the month first; give the `date-order`"
            )),
            _ => Err(format!("`{text}` has day and month in another order than the rest")),
        }
    }

    fn count(&mut self, text: &str, number: f64) -> Result<Time, String> {
        let unclear = |hint: &str| format!("the time `{text}` {hint}; give the `time-unit`");
        if self.unit.is_none() && SPREADSHEET_DAYS.contains(&number) {
            return Err(unclear("could count seconds or a spreadsheet's days"));
        }
        let micros = match self.unit.get_or_insert(TimeUnit::Seconds) {
            TimeUnit::Seconds => number * 1e6,
            TimeUnit::Milliseconds => number * 1e3,
            TimeUnit::Microseconds => number,
            TimeUnit::Nanoseconds => number / 1e3,
            TimeUnit::Days => {
                let since = SignedDuration::from_secs((number * 86_400.0).round() as i64);
                let local = civil::date(1899, 12, 30).at(0, 0, 0, 0).checked_add(since);
                let time = local.and_then(|local| self.zone.to_timestamp(local));
                time.map_or(f64::NAN, |time| time.as_microsecond() as f64)
            }
        };
        if !(0.0..2.5e17).contains(&micros) || !number.is_finite() {
            return Err(unclear("is out of range"));
        }
        Ok(Time::from_micros(micros.round() as i64))
    }
}

/// The date and the time of day.
fn split(text: &str) -> (&str, &str) {
    let Some(colon) = text.find(':') else { return (text, "") };
    let day = text[..colon].trim_end_matches(|last: char| last.is_ascii_digit());
    (day.trim_end_matches('T'), &text[day.len()..])
}

/// The parts of a date, with one space between them.
fn words(day: &str) -> String {
    let words = day.split(|between: char| !between.is_alphanumeric());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn date(day: &str, formats: &[&str]) -> Option<Date> {
    formats.iter().find_map(|format| strtime::parse(format, day).ok()?.to_date().ok())
}

fn time_of_day(clock: &str) -> Option<civil::Time> {
    if clock.is_empty() {
        return Some(civil::Time::midnight());
    }
    let clock = clock.replace(char::is_whitespace, "").replace(',', ".");
    CLOCKS.iter().find_map(|format| strtime::parse(format, &clock).ok()?.to_time().ok())
}
