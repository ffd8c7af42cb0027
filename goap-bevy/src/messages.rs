use bevy_ecs::prelude::*;
use goap_agent::{AgentError, Order, Summary};
use goap_cbr::Name;

/// A brain has decided something that the game may have to act on.
#[derive(Message, Clone, Debug, PartialEq)]
pub struct Decided {
    /// The brain's entity. It may have been despawned since.
    pub entity: Entity,
    /// What is to be done.
    pub directive: Directive,
}

/// What a [`Decided`] message says. Actions go by name, which outlasts a change of playbook.
#[derive(Clone, Debug, PartialEq)]
pub enum Directive {
    /// Start this action, and [`report`](goap_agent::Agent::report) once when it is over.
    Start(Name),
    /// Drop this action. Only a [lingering](crate::GoapAppExt::add_lingering_action) one reports.
    Stop(Name),
    /// This step is risky: [`approve`](goap_agent::Agent::approve) or
    /// [`refuse`](goap_agent::Agent::refuse) it.
    Escalate(Name),
    /// An episode is over.
    Ended(Box<Summary>),
    /// The brain could not think, or could not take up a new playbook. It is also logged.
    Error(AgentError),
}

impl Directive {
    pub(crate) fn of(order: Order<'_>) -> Option<Self> {
        match order {
            Order::Idle | Order::Wait | Order::Thinking => None,
            Order::Start(action) => Some(Self::Start(action.name().into())),
            Order::Stop(action) => Some(Self::Stop(action.name().into())),
            Order::Escalate(action) => Some(Self::Escalate(action.name().into())),
            Order::Ended(summary) => Some(Self::Ended(summary)),
        }
    }

    pub(crate) fn logged(entity: Entity, error: AgentError) -> Self {
        tracing::warn!(%entity, "{error}");
        Self::Error(error)
    }
}

/// What a brain saw or decided, with its reason and numbers. It exists only in an app whose plugin
/// is [`explaining`](crate::GoapPlugin::explaining).
#[derive(Message, Clone, Debug)]
pub struct Explained {
    /// The brain's entity.
    pub entity: Entity,
    /// It prints as a sentence.
    pub event: goap_agent::Event,
}
