use schemars::JsonSchema;
use serde::Deserialize;

use super::Condition;

/// The name of the goal that a file's `goal` states.
pub const MAIN_GOAL: &str = "goal";

/// A goal of an agent, with what it is worth.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a goal: a table with `name` and `reach`")]
pub struct Goal {
    /// Its name. Without one, this entry gives the terms of the file's `goal`.
    pub name: Option<String>,
    /// The condition to reach.
    pub reach: Option<Condition>,
    /// The unmet goal with the highest priority is pursued; 1 by default.
    pub priority: Option<f64>,
    /// What reaching it is worth, in units of cost.
    pub value: Option<f64>,
    /// The most that one episode may spend.
    pub budget: Option<f64>,
    /// It takes over from a lower priority without waiting for the action under way.
    #[serde(default)]
    pub emergency: bool,
}

impl Goal {
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(MAIN_GOAL)
    }
}
