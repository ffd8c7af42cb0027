use goap_core::{ModelError, PlanError};

/// A mistake in setting up or driving an agent.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum AgentError {
    /// A name or a value does not fit the domain.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// Planning failed.
    #[error(transparent)]
    Plan(#[from] PlanError),
    /// A number is outside what is allowed.
    #[error("{name} is {given:?}, but must be {allowed}")]
    OutOfBounds {
        /// What the number is.
        name: &'static str,
        /// Its value.
        given: f64,
        /// The allowed values, in words.
        allowed: &'static str,
    },
    /// Two aims share a name.
    #[error("two goals are named `{0}`")]
    RepeatedAim(String),
    /// No aim has this name.
    #[error("no goal is named `{0}`")]
    UnknownAim(String),
    /// Following finer actions from this one leads back to it.
    #[error("`{0}` is among its own finer actions")]
    CircularDecomposition(String),
    /// An outcome was reported with no action under way.
    #[error("no action is under way")]
    NothingUnderWay,
    /// An approval or a refusal was given with no step waiting for one.
    #[error("no step is waiting for approval")]
    NothingToApprove,
    /// A saved agent cannot be read by this version.
    #[error("the saved agent has format {0}, which this version does not know")]
    UnknownFormat(u32),
}

pub(crate) fn ensure(
    ok: bool,
    name: &'static str,
    given: f64,
    allowed: &'static str,
) -> Result<(), AgentError> {
    if ok { Ok(()) } else { Err(AgentError::OutOfBounds { name, given, allowed }) }
}

pub(crate) fn ensure_cost(name: &'static str, given: f64) -> Result<(), AgentError> {
    ensure((0.0..=1e100).contains(&given), name, given, "from 0 to 1e100")
}
