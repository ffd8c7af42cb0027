use goap_cbr::{Context, Feature, Name};
use goap_core::{Goal, State};

/// The feature that holds the embedding of a task's description.
pub(crate) const MEANING: &str = "task";

/// What a run is for.
#[derive(Clone, Debug)]
#[must_use]
pub struct Task {
    pub(crate) description: String,
    pub(crate) goal: Option<(Goal, State)>,
    pub(crate) context: Context,
    pub(crate) value: Option<f64>,
}

impl Task {
    /// A task in words.
    pub fn new(description: impl Into<String>) -> Self {
        Self { description: description.into(), goal: None, context: Context::new(), value: None }
    }

    /// Gives it a goal in a domain. Every step must then name an action, and every tree is
    /// replayed before it runs.
    pub fn goal(self, goal: &Goal, start: State) -> Self {
        Self { goal: Some((goal.clone(), start)), ..self }
    }

    /// Describes the circumstances, which success rates may depend on.
    pub fn feature(mut self, name: impl Into<Name>, value: impl Into<Feature>) -> Self {
        self.context.set(name, value);
        self
    }

    /// Gives the embedding of the description, as the feature `task`. Plans and evidence then
    /// carry over between tasks that mean the same.
    pub fn meaning(self, embedding: impl Into<Vec<f32>>) -> Self {
        self.feature(MEANING, Feature::embedding(embedding))
    }

    /// What finishing is worth, in the costs of steps. The run concedes when what is left is
    /// expected to cost more. A step with no action costs 1.
    pub fn value(self, value: impl Into<f64>) -> Self {
        Self { value: Some(value.into()), ..self }
    }

    /// The task in words.
    pub fn description(&self) -> &str {
        &self.description
    }
}
