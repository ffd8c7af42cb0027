use std::time::Duration;

/// Why a model gave no answer. None of these holds the key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The URL or the key cannot be used. Nothing was sent.
    #[error("{0}")]
    Setup(&'static str),
    /// The connection failed or broke.
    #[error("cannot reach the endpoint: {0}")]
    Connection(String),
    /// No whole reply came in this time.
    #[error("the endpoint gave no reply within {} s", .0.as_secs_f64())]
    Timeout(Duration),
    /// The server answered with this HTTP status and explanation.
    #[error("the endpoint answered {0}: {1}")]
    Status(u16, String),
    /// The reply is longer than this many bytes.
    #[error("the endpoint's reply is larger than {} MiB", .0 >> 20)]
    Oversized(u64),
    /// The reply does not follow the protocol.
    #[error("the endpoint's reply is not an OpenAI-compatible one: {0}")]
    Unexpected(&'static str),
    /// The model would not answer.
    #[error("the model refused: {0}")]
    Refused(String),
    /// The reply was cut off, with this many tokens allowed.
    #[error("the model's reply was cut off, at {0} tokens or at the end of its context")]
    Truncated(u32),
    /// The model said nothing.
    #[error("the model's reply was empty")]
    Empty,
    /// The reply does not fit the schema or the domain.
    #[error("the model's reply was unusable: {0}")]
    Unusable(String),
    /// The model found no goal in the words.
    #[error("the model found no way to say that with this domain's facts")]
    NoGoal,
}

impl Error {
    /// Whether the model might do better if it were told.
    pub(super) fn is_models_slip(&self) -> bool {
        matches!(self, Self::Truncated(_) | Self::Empty | Self::Unusable(_))
    }

    /// Whether the same request might work later.
    pub(super) fn may_pass(&self) -> bool {
        matches!(self, Self::Connection(_) | Self::Timeout(_) | Self::Status(408 | 429 | 500.., _))
    }
}
