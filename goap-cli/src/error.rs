use std::{
    io,
    path::{Path, PathBuf},
};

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
    Sense(#[from] goap_formats::pddl::SenseError),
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
    #[error(transparent)]
    Simulation(#[from] goap_sim::SimulationError),
    #[cfg(feature = "llm")]
    #[error(transparent)]
    Llm(#[from] goap_tasks::llm::Error),
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, goap_store::Error),
    #[error("cannot read standard input: {0}")]
    Input(io::Error),
    #[error("cannot write to standard output: {0}")]
    Output(io::Error),
}

/// Names the memory file or the log that an error is about.
pub fn in_file<E: Into<goap_store::Error>>(path: &Path) -> impl Fn(E) -> Error {
    move |error| Error::File(path.into(), error.into())
}

impl Error {
    pub fn usage(error: &clap::Error) -> Self {
        Self::Usage(error.to_string().trim_start_matches("error: ").trim_end().into())
    }
}
