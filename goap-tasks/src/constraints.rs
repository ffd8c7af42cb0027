use std::{collections::BTreeSet, fmt, sync::Arc};

use crate::PlanNode;

type Rule<T> = Arc<dyn Fn(&PlanNode) -> T + Send + Sync>;

/// What a tree may do. By default: any registered role, any tool, 64 levels and 100,000 steps.
#[derive(Clone)]
#[must_use]
pub struct Constraints {
    roles: Option<BTreeSet<String>>,
    pub(crate) tools: Option<BTreeSet<String>>,
    pub(crate) max_depth: usize,
    pub(crate) max_steps: usize,
    pub(crate) approvals: Vec<Rule<bool>>,
    pub(crate) validators: Vec<Rule<Result<(), String>>>,
}

impl fmt::Debug for Constraints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Constraints")
            .field("roles", &self.roles)
            .field("tools", &self.tools)
            .field("max_depth", &self.max_depth)
            .field("max_steps", &self.max_steps)
            .finish_non_exhaustive()
    }
}

impl Default for Constraints {
    fn default() -> Self {
        Self {
            roles: None,
            tools: None,
            max_depth: 64,
            max_steps: 100_000,
            approvals: Vec::new(),
            validators: Vec::new(),
        }
    }
}

impl Constraints {
    /// Allows only these roles.
    pub fn roles(self, roles: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { roles: Some(roles.into_iter().map(Into::into).collect()), ..self }
    }

    /// Allows only these tools, in a tree and in [`Job::check_tool`](crate::Job::check_tool).
    pub fn tools(self, tools: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { tools: Some(tools.into_iter().map(Into::into).collect()), ..self }
    }

    /// The most levels of a tree. A lone step is one level.
    pub fn max_depth(self, max_depth: usize) -> Self {
        Self { max_depth, ..self }
    }

    /// The most steps of a run: those that have finished, and those that a tree still holds.
    pub fn max_steps(self, max_steps: usize) -> Self {
        Self { max_steps, ..self }
    }

    /// Each attempt at these steps waits for the [approver](crate::Runner::approver). So does one
    /// at an action whose declared risk is above 0.8.
    pub fn needs_approval(
        mut self,
        applies: impl Fn(&PlanNode) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.approvals.push(Arc::new(applies));
        self
    }

    /// Adds a check of each whole tree. The planner hears its objection.
    pub fn validate(
        mut self,
        check: impl Fn(&PlanNode) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        self.validators.push(Arc::new(check));
        self
    }

    pub(crate) fn allows_role(&self, role: &str) -> bool {
        self.roles.as_ref().is_none_or(|roles| roles.contains(role))
    }

    pub(crate) fn check_tool(&self, tool: &str) -> Result<(), String> {
        match &self.tools {
            Some(tools) if !tools.contains(tool) => {
                Err(format!("the tool {tool:?} is not among the allowed ones, {tools:?}"))
            }
            _ => Ok(()),
        }
    }
}
