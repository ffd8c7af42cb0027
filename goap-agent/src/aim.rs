use std::sync::Arc;

use goap_cbr::{Name, Time};
use goap_core::{Condition, Domain, Goal};
use serde::{Deserialize, Serialize};

use crate::{
    AgentError, Reason,
    error::{ensure, ensure_cost},
};

/// A goal as an agent holds it: a condition with a name, a priority and what it is worth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Aim {
    pub(crate) name: Name,
    pub(crate) condition: Condition,
    pub(crate) priority: f64,
    pub(crate) value: Option<f64>,
    pub(crate) budget: Option<f64>,
    pub(crate) emergency: bool,
}

impl Aim {
    /// An aim with a priority of 1, and no stated value or budget.
    pub fn new(name: impl Into<Name>, condition: impl Into<Condition>) -> Self {
        let (name, condition) = (name.into(), condition.into());
        Self { name, condition, priority: 1.0, value: None, budget: None, emergency: false }
    }

    /// The unmet aim with the highest priority is pursued, and one at 0 or below is not. For a
    /// utility that changes, see [`Agent::set_priority`](crate::Agent::set_priority).
    pub fn priority(mut self, priority: impl Into<f64>) -> Self {
        self.priority = priority.into();
        self
    }

    /// What reaching it is worth, in units of cost. The agent concedes rather than expect to
    /// spend more than that from where it stands.
    pub fn value(mut self, value: impl Into<f64>) -> Self {
        self.value = Some(value.into());
        self
    }

    /// The most that one episode may spend.
    pub fn budget(mut self, budget: impl Into<f64>) -> Self {
        self.budget = Some(budget.into());
        self
    }

    /// It takes over from an equal or lower priority at once, without waiting for the action under
    /// way, unless that is uninterruptible.
    pub fn emergency(mut self) -> Self {
        self.emergency = true;
        self
    }

    pub(crate) fn compile(self, domain: &Domain) -> Result<Arc<CompiledAim>, AgentError> {
        check_priority(self.priority)?;
        ensure_cost("a goal's value", self.value.unwrap_or(0.0))?;
        ensure_cost("a goal's budget", self.budget.unwrap_or(0.0))?;
        let goal = domain.goal(self.condition.clone())?;
        Ok(Arc::new(CompiledAim { key: self.condition.to_string().into(), spec: self, goal }))
    }
}

pub(crate) fn check_priority(priority: f64) -> Result<(), AgentError> {
    ensure(priority.is_finite(), "a goal's priority", priority, "finite")
}

#[derive(Debug)]
pub(crate) struct CompiledAim {
    pub spec: Aim,
    pub goal: Goal,
    /// Plans are remembered by what they reach, whatever the aim is called.
    pub key: Name,
}

/// One agent's stand on one aim.
#[derive(Clone, Debug)]
pub(crate) struct Pursuit {
    pub aim: Arc<CompiledAim>,
    pub priority: f64,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Standing {
    Open,
    /// It had no plan. It opens when something that bears on it changes.
    Blocked {
        reason: Reason,
    },
    /// It had no plan worth following. It opens on such a change too, or else in time.
    Deferred {
        reason: Reason,
        until: Time,
    },
    /// It was tried and given up. Once stirred by a change it is tried again, but before its time
    /// only if no other aim wants the agent: it could starve them by failing over and over.
    Resting {
        reason: Reason,
        until: Time,
        stirred: bool,
    },
    /// The host called it off.
    Dropped,
}

impl Pursuit {
    pub fn new(aim: Arc<CompiledAim>) -> Self {
        Self { priority: aim.spec.priority, aim, standing: Standing::Open }
    }

    /// Something that bears on it has changed.
    pub fn wake(&mut self) {
        match &mut self.standing {
            Standing::Blocked { .. } | Standing::Deferred { .. } => self.standing = Standing::Open,
            Standing::Resting { stirred, .. } => *stirred = true,
            Standing::Open | Standing::Dropped => {}
        }
    }

    /// When it opens again by itself.
    pub fn reopens(&self) -> Option<Time> {
        match self.standing {
            Standing::Deferred { until, .. } | Standing::Resting { until, .. } => Some(until),
            Standing::Open | Standing::Blocked { .. } | Standing::Dropped => None,
        }
    }
}
