//! Goals written as in a problem file, for readers of other things, such as requests.

use goap_agent::Aim;
use goap_core::Condition;
use serde::Deserialize;

use crate::{
    file::{self, MAIN_GOAL},
    lower,
};

/// A condition, written like a file's `goal`. Its names are checked when it is compiled.
#[derive(Debug, Deserialize)]
#[serde(try_from = "file::Condition")]
#[doc(hidden)]
pub struct WrittenCondition(pub Condition);

impl TryFrom<file::Condition> for WrittenCondition {
    type Error = String;

    fn try_from(written: file::Condition) -> Result<Self, String> {
        lower::goal_condition("goal", &written, None).map(Self).map_err(|mistake| mistake.message)
    }
}

/// A list of goals, written like a file's `goals`.
#[derive(Debug, Default, Deserialize)]
#[serde(transparent)]
#[doc(hidden)]
pub struct WrittenGoals(Vec<file::Goal>);

/// What is wrong with a list of goals.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct GoalsError(String);

impl WrittenGoals {
    /// Their aims, and one for `new` if the list does not give its terms. An entry without a name
    /// is about `new`, or else about `current`.
    ///
    /// # Errors
    /// An entry is malformed, or two have the same name.
    pub fn aims(
        &self,
        new: Option<&Condition>,
        current: &Condition,
    ) -> Result<Vec<Aim>, GoalsError> {
        let aims = lower::aims(&self.0, new.unwrap_or(current));
        let mut aims = aims.map_err(|mistake| GoalsError(mistake.message))?;
        if self.0.iter().all(|goal| goal.name() != MAIN_GOAL) {
            aims.extend(new.map(|new| Aim::new(MAIN_GOAL, new.clone())));
        }
        Ok(aims)
    }
}
