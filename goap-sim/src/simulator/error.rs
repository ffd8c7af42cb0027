use crate::ScenarioError;

/// Why a simulation could not be run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SimulationError {
    /// The scenario holds a mistake.
    #[error(transparent)]
    Scenario(#[from] ScenarioError),
    /// The playbook has no aim.
    #[error("there is nothing to simulate: the playbook has no aim")]
    NoAim,
    /// The goal cannot be reached even if every step works.
    #[error("there is nothing to simulate, since there is no plan: {0}")]
    NoPlan(String),
    /// The search for a first plan stopped short.
    #[error(
        "there is nothing to simulate, since no plan was found: {0}; raise `max_effort` in `[agent]`"
    )]
    Limit(String),
    /// The agent refused something.
    #[error(transparent)]
    Agent(#[from] goap_agent::AgentError),
    /// A cost function misbehaved, or a number left its range.
    #[error(transparent)]
    Plan(#[from] goap_core::PlanError),
    /// A value does not fit the domain.
    #[error(transparent)]
    Model(#[from] goap_core::ModelError),
    /// The learner's settings hold a mistake.
    #[error(transparent)]
    Learning(#[from] goap_enrich::SettingsError),
}
