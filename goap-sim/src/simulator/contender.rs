//! The agents that are compared.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One of the agents that a simulation compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Contender {
    /// Plans on declared costs, and retries blindly.
    Static,
    /// Replans after each failure, and remembers nothing.
    Replan,
    /// Learns only between episodes.
    Episodic,
    /// Learns as it goes, and keeps every plan.
    Memory,
    /// As `Memory`, keeping only the plans that went well.
    MemoryFilter,
    /// As `Memory`, with PEI control.
    MemoryPei,
    /// The agent with the playbook's own settings.
    Full,
    /// As `Full`, told the length and the cost of the truly best plan.
    FullLmin,
    /// Plans on the true odds.
    Oracle,
}

impl Contender {
    /// All of them, from the simplest to the oracle.
    pub const ALL: [Self; 9] = [
        Self::Static,
        Self::Replan,
        Self::Episodic,
        Self::Memory,
        Self::MemoryFilter,
        Self::MemoryPei,
        Self::Full,
        Self::FullLmin,
        Self::Oracle,
    ];

    /// Its name in tables and in JSON.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// What it does, in a few words.
    pub fn description(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Static => ("static", "declared costs, retrying blindly"),
            Self::Replan => ("replan", "replans after a failure, with no memory"),
            Self::Episodic => ("episodic", "learns only between episodes"),
            Self::Memory => ("memory", "learns as it goes, and keeps every plan"),
            Self::MemoryFilter => ("memory_filter", "memory with the quality filter"),
            Self::MemoryPei => ("memory_pei", "memory with PEI control"),
            Self::Full => ("full", "memory, the quality filter and PEI control"),
            Self::FullLmin => ("full_lmin", "full, told the oracle's L_min"),
            Self::Oracle => ("oracle", "plans on the true odds"),
        }
    }
}

impl fmt::Display for Contender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
