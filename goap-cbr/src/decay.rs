use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// How evidence loses weight with age.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Decay {
    /// It halves with each half-life.
    #[default]
    Exponential,
    /// It falls evenly, to a half after one half-life and to nothing after two.
    Linear,
    /// It counts in full for one half-life, and then not at all.
    Step,
}

impl Decay {
    /// The weight of evidence that is `seconds` old.
    pub fn weight(self, seconds: f64, half_life: Span) -> f64 {
        let half_lives = seconds / half_life.seconds();
        match self {
            Self::Exponential => libm::exp2(-half_lives),
            Self::Linear => (1.0 - half_lives / 2.0).max(0.0),
            Self::Step => f64::from(half_lives <= 1.0),
        }
    }
}

/// A positive length of time: `"30d"`, `"2h 30m"`, or a number of seconds or ticks.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Span(f64);

/// Text that is not a length of time.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "`{0}` is not a positive length of time, in weeks or smaller units: \
     write \"30d\", \"2h 30m\", or a number of seconds or ticks"
)]
pub struct SpanError(String);

impl Span {
    /// So many days of 24 hours.
    pub fn days(days: u32) -> Self {
        Self::ticks(u64::from(days) * 86_400)
    }

    /// So many ticks of a clock made with [`Time::from_ticks`](crate::Time::from_ticks).
    pub fn ticks(ticks: u64) -> Self {
        Duration::from_secs(ticks).into()
    }

    /// The length in seconds or ticks.
    pub fn seconds(self) -> f64 {
        self.0
    }

    fn positive(seconds: f64) -> Option<Self> {
        (seconds.is_finite() && seconds > 0.0).then_some(Self(seconds))
    }
}

/// The shortest span is a microsecond.
impl From<Duration> for Span {
    fn from(duration: Duration) -> Self {
        Self(duration.as_secs_f64().max(1e-6))
    }
}

impl FromStr for Span {
    type Err = SpanError;

    fn from_str(text: &str) -> Result<Self, SpanError> {
        let in_words = || {
            let days = jiff::SpanRelativeTo::days_are_24_hours();
            Some(text.parse::<jiff::Span>().ok()?.to_duration(days).ok()?.as_secs_f64())
        };
        let seconds = text.parse().ok().or_else(in_words);
        seconds.and_then(Self::positive).ok_or_else(|| SpanError(text.into()))
    }
}

impl Serialize for Span {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.0)
    }
}

impl<'de> Deserialize<'de> for Span {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(SpanVisitor)
        } else {
            deserializer.deserialize_f64(SpanVisitor)
        }
    }
}

struct SpanVisitor;

impl de::Visitor<'_> for SpanVisitor {
    type Value = Span;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a length of time such as \"30d\", or a number of seconds or ticks")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Span, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_f64<E: de::Error>(self, seconds: f64) -> Result<Span, E> {
        Span::positive(seconds).ok_or_else(|| E::custom(SpanError(seconds.to_string())))
    }

    fn visit_i64<E: de::Error>(self, seconds: i64) -> Result<Span, E> {
        self.visit_f64(seconds as f64)
    }

    fn visit_u64<E: de::Error>(self, seconds: u64) -> Result<Span, E> {
        self.visit_f64(seconds as f64)
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Span {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Span".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "description": "A length of time such as \"30d\", or a number of seconds or ticks.",
            "type": ["string", "number"],
            "exclusiveMinimum": 0,
        })
    }
}
