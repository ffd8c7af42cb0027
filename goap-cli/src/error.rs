use std::io;

use goap_core::{ModelError, PlanError};
use goap_enrich::SettingsError;
use goap_formats::{LoadError, json};

/// Why a command or a request failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The arguments or the request make no sense.
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Json(#[from] json::Error),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Plan(#[from] PlanError),
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error(transparent)]
    Agent(#[from] goap_agent::AgentError),
    #[error(transparent)]
    Goals(#[from] goap_formats::GoalsError),
    #[error("cannot read standard input: {0}")]
    Input(io::Error),
    #[error("cannot write to standard output: {0}")]
    Output(io::Error),
}

impl Error {
    pub fn usage(error: &clap::Error) -> Self {
        Self::Usage(error.to_string().trim_start_matches("error: ").trim_end().into())
    }
}
