use serde::{Deserialize, Serialize};

/// How the children of a node run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Execution {
    /// Each when the one before has finished.
    #[default]
    Sequential,
    /// All at once.
    Parallel,
}

/// A task tree. A node without children is a step, which a worker runs; the others are groups.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PlanNode {
    /// Unique in the tree. A step keeps its id from one revision to the next.
    pub id: String,
    /// What to do.
    pub description: String,
    /// The role of the worker that runs the step. A group's is ignored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assignee: Option<String>,
    /// The domain's action that the step carries out, if the task has a goal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    /// The tools that it means to use.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tools: Vec<String>,
    /// How the children run.
    #[serde(skip_serializing_if = "is_default")]
    pub execution: Execution,
    /// The parts of a group.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<PlanNode>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl PlanNode {
    /// A step for the worker with this role.
    pub fn step(
        id: impl Into<String>,
        assignee: impl Into<String>,
        description: impl Into<String>,
    ) -> Self {
        let (id, assignee, description) = (id.into(), Some(assignee.into()), description.into());
        Self { id, description, assignee, ..Self::default() }
    }

    /// A group whose children run one after another.
    pub fn sequence(id: impl Into<String>, children: impl IntoIterator<Item = Self>) -> Self {
        Self { id: id.into(), children: children.into_iter().collect(), ..Self::default() }
    }

    /// A group whose children run at once.
    pub fn parallel(id: impl Into<String>, children: impl IntoIterator<Item = Self>) -> Self {
        Self { execution: Execution::Parallel, ..Self::sequence(id, children) }
    }

    /// The step, carrying out this action of the domain.
    #[must_use]
    pub fn with_action(self, action: impl Into<String>) -> Self {
        Self { action: Some(action.into()), ..self }
    }

    /// The step, using these tools.
    #[must_use]
    pub fn with_tools(self, tools: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { tools: tools.into_iter().map(Into::into).collect(), ..self }
    }

    /// The steps, from left to right.
    pub fn steps(&self) -> impl Iterator<Item = &Self> {
        let mut stack = vec![self];
        let nodes = std::iter::from_fn(move || {
            stack.pop().inspect(|node| stack.extend(node.children.iter().rev()))
        });
        nodes.filter(|node| node.children.is_empty() && node.assignee.is_some())
    }

    /// The assignee, or an empty string.
    pub fn role(&self) -> &str {
        self.assignee.as_deref().unwrap_or_default()
    }
}
