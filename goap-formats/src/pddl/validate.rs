//! Checks a plan in the competition's format.

use std::path::Path;

use serde::Serialize;

use super::{
    Task,
    syntax::{Node, Parsed, parse},
};
use crate::{LoadError, source::Source};

/// Whether a plan works. It is found by running the actions as they are written, without grounding.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Validation {
    /// Every step can run, and the goal then holds.
    Valid {
        /// What the plan costs.
        cost: f64,
        /// The number of steps.
        length: usize,
    },
    /// It does not work.
    Invalid {
        /// The first step that cannot run, from 1. `None` if all can, but the goal is missed.
        step: Option<usize>,
        /// What is not as it must be.
        reason: String,
    },
}

impl Task {
    /// Checks a plan, written as one `(action object …)` a line.
    ///
    /// # Errors
    /// The text is not a list of this task's actions.
    pub fn validate(&self, plan: &str) -> Result<Validation, LoadError> {
        self.validate_source(&Source::decode("<plan>".into(), plan.as_bytes())?)
    }

    /// As [`validate`](Self::validate), for a file.
    ///
    /// # Errors
    /// As for `validate`, or the file cannot be read.
    pub fn validate_file(&self, plan: impl AsRef<Path>) -> Result<Validation, LoadError> {
        self.validate_source(&Source::read(plan.as_ref())?)
    }

    fn validate_source(&self, plan: &Source) -> Result<Validation, LoadError> {
        let [domain, problem] = &self.0.files;
        self.follow(&plan.text).map_err(|fault| fault.locate([domain, problem, plan]))
    }

    fn follow(&self, plan: &str) -> Parsed<Validation> {
        let mut replay = self.replay(self.0.init.clone());
        let (mut cost, mut length) = (0.0, 0);
        for node in parse(plan, 2)?.iter().filter(|node| !is_timing(node)) {
            let step = replay.step(node)?;
            (cost, length) = (cost + step.cost, length + 1);
            if let Some(objection) = step.objection {
                let words = node.as_list().into_iter().flatten().filter_map(Node::as_word);
                let name = words.collect::<Vec<_>>().join(" ");
                let reason = format!("step {length}, ({name}), cannot run: {objection}");
                return Ok(Validation::Invalid { step: Some(length), reason });
            }
        }
        Ok(replay.unmet_goal()?.map_or(Validation::Valid { cost, length }, |unmet| {
            Validation::Invalid { step: None, reason: format!("the goal is not met: {unmet}") }
        }))
    }
}

/// Temporal planners write `0.000: (move a b) [5.000]`.
fn is_timing(node: &Node<'_>) -> bool {
    let is_part = |character: char| character.is_ascii_digit() || ".:[]".contains(character);
    node.as_word().is_some_and(|word| word.chars().all(is_part))
}
