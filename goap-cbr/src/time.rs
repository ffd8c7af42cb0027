use std::fmt;
use std::str::FromStr;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const MICROS_PER_SECOND: i64 = 1_000_000;

/// A moment on the caller's clock, to the microsecond.
///
/// It converts from a [`SystemTime`], a [`jiff::Timestamp`] or a [`Duration`] since the start, and is
/// written as RFC 3339. For a count of ticks, see [`from_ticks`](Self::from_ticks).
/// Moments outside the years 1970 ± 7,900 are moved to the nearer end of that range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(i64);

/// Text that is not a time.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not a time such as 2026-01-31T09:30:00Z: {cause}")]
pub struct TimeError {
    text: String,
    cause: String,
}

impl Time {
    const LIMIT: i64 = 250_000_000_000 * MICROS_PER_SECOND;

    /// Microseconds since 1970, or since any other fixed start.
    #[inline]
    pub fn from_micros(micros: i64) -> Self {
        Self(micros.clamp(-Self::LIMIT, Self::LIMIT))
    }

    /// A count of ticks. A tick stands for one second wherever a setting gives a duration.
    pub fn from_ticks(ticks: u64) -> Self {
        Duration::from_secs(ticks).into()
    }

    /// Microseconds since the clock's start.
    pub fn micros(self) -> i64 {
        self.0
    }

    /// Seconds (or ticks) since `earlier`; zero if that is in fact later.
    pub fn seconds_since(self, earlier: Self) -> f64 {
        (self.0 - earlier.0).max(0) as f64 / MICROS_PER_SECOND as f64
    }
}

/// The time elapsed since the clock's start, as game engines give it.
impl From<Duration> for Time {
    fn from(elapsed: Duration) -> Self {
        Self::from_micros(elapsed.as_micros().try_into().unwrap_or(i64::MAX))
    }
}

impl From<SystemTime> for Time {
    fn from(time: SystemTime) -> Self {
        match time.duration_since(UNIX_EPOCH) {
            Ok(after) => after.into(),
            Err(before) => Self(-Self::from(before.duration()).0),
        }
    }
}

impl From<Timestamp> for Time {
    fn from(time: Timestamp) -> Self {
        Self::from_micros(time.as_microsecond())
    }
}

impl From<Time> for Timestamp {
    fn from(time: Time) -> Self {
        // `Time::LIMIT` lies inside jiff's range.
        Self::from_microsecond(time.0).unwrap_or_default()
    }
}

impl std::ops::Add<Duration> for Time {
    type Output = Self;

    fn add(self, later: Duration) -> Self {
        Self::from_micros(self.0 + Self::from(later).0)
    }
}

impl FromStr for Time {
    type Err = TimeError;

    fn from_str(text: &str) -> Result<Self, TimeError> {
        let error = |cause: jiff::Error| TimeError { text: text.into(), cause: cause.to_string() };
        text.parse::<Timestamp>().map(Self::from).map_err(error)
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Timestamp::from(*self).fmt(f)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            serializer.serialize_i64(self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(TimeVisitor)
        } else {
            i64::deserialize(deserializer).map(Self::from_micros)
        }
    }
}

struct TimeVisitor;

impl de::Visitor<'_> for TimeVisitor {
    type Value = Time;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a time such as \"2026-01-31T09:30:00Z\", or a whole number of ticks")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Time, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_u64<E: de::Error>(self, ticks: u64) -> Result<Time, E> {
        let time = Time::from_ticks(ticks);
        if time.0 == Time::LIMIT {
            return Err(E::custom(format_args!(
                "{ticks} is too many ticks or seconds; is it a time in milliseconds?"
            )));
        }
        Ok(time)
    }

    fn visit_i64<E: de::Error>(self, ticks: i64) -> Result<Time, E> {
        let negative = |_| E::invalid_value(de::Unexpected::Signed(ticks), &Self);
        self.visit_u64(ticks.try_into().map_err(negative)?)
    }
}
