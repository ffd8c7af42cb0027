//! What an agent tells its host.

use goap_agent::{Agent, Decision, Ending, Event, Figures, Reason, Summary};
use goap_cbr::Name;
use serde::Serialize;

use super::think::{Conclusion, Thought};
use crate::order::StepOrder;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Act,
    Wait,
    Stop,
    Escalated,
    Done,
    Conceded,
    Cancelled,
    Idle,
}

#[derive(Serialize)]
pub struct AgentReply {
    status: Status,
    #[serde(skip_serializing_if = "String::is_empty")]
    agent: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    goal: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pending: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    decision: Option<Decision>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<Reason>,
    reason: String,
    pei: f64,
    #[serde(flatten)]
    account: Option<Account>,
    #[serde(skip_serializing_if = "Option::is_none")]
    numbers: Option<Figures>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    plan: Vec<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<StepOrder>,
    events: Vec<Event>,
}

/// The measures of a finished episode, beside its PEI.
#[derive(Serialize)]
struct Account {
    frr: Option<f64>,
    ti: f64,
    cost: f64,
    attempts: usize,
    failures: u32,
    revisions: u32,
}

impl Account {
    /// For an episode that ended before its first step.
    const BLANK: Self =
        Self { frr: None, ti: 5.0, cost: 0.0, attempts: 0, failures: 0, revisions: 0 };
}

impl From<&Summary> for Account {
    fn from(summary: &Summary) -> Self {
        let &Summary { frr, ti, cost, failures, revisions, .. } = summary;
        Self { frr, ti, cost, attempts: summary.attempts.len(), failures, revisions }
    }
}

impl AgentReply {
    /// `is_first` says that this answers a `start`.
    pub fn new(name: String, agent: &Agent, thought: Thought, is_first: bool) -> Self {
        let status = status(agent, &thought, is_first);
        let Thought { conclusion, events, summary } = thought;
        let is_over = matches!(status, Status::Done | Status::Conceded | Status::Cancelled);
        let summary = summary.filter(|_| is_over);
        let telling = most_telling(&events, status, agent);
        let (decision, cause, reason) = match (conclusion, telling, status) {
            (Conclusion::GivenUp(cause, reason), ..) => (Some(Decision::Concede), cause, reason),
            (_, Some(event), _) => {
                (Some(event.decision), Some(event.reason), event.why().to_string())
            }
            (.., Status::Done) => {
                (Some(Decision::Done), Some(Reason::GoalMet), Reason::GoalMet.to_string())
            }
            _ => (None, None, standing(agent).into()),
        };
        let running = agent.action().map(|action| Name::from(action.name()));
        let is_told = matches!(status, Status::Act | Status::Stop);
        let escalated = agent.escalated().map(|action| action.name().into());
        Self {
            status,
            agent: name,
            goal: agent.aim().map(Into::into).or_else(|| Some(telling?.goal.clone())),
            action: running.clone().filter(|_| is_told),
            pending: running.clone().filter(|_| !is_told).or(escalated),
            decision,
            cause,
            reason,
            pei: match (&summary, status) {
                (Some(summary), _) => summary.pei,
                (None, Status::Conceded) => 0.0,
                (None, _) => agent.pei(),
            },
            account: is_over.then(|| summary.as_deref().map_or(Account::BLANK, Account::from)),
            numbers: telling.map(|event| event.figures.clone()),
            plan: running.into_iter().chain(agent.plan().map(|step| step.name().into())).collect(),
            order: None,
            events,
        }
    }
}

fn status(agent: &Agent, thought: &Thought, is_first: bool) -> Status {
    let last = thought.events.last().map(|event| event.decision);
    match (&thought.conclusion, last) {
        (Conclusion::Start, _) => Status::Act,
        (Conclusion::Stop, _) => Status::Stop,
        (Conclusion::Wait, _) if agent.escalated().is_some() => Status::Escalated,
        (Conclusion::Wait, _) => Status::Wait,
        (Conclusion::Ended(Ending::Done), _) => Status::Done,
        (Conclusion::Idle, Some(Decision::Abandon)) => Status::Cancelled,
        (Conclusion::Idle, None) if is_first && agent.is_satisfied() => Status::Done,
        (Conclusion::Idle, None) => Status::Idle,
        (Conclusion::Ended(_) | Conclusion::GivenUp(..) | Conclusion::Idle, _) => Status::Conceded,
    }
}

/// The event that best explains a reply. A step starts in nearly every one, so a change of course
/// says more, and so does holding it in spite of a failure.
fn most_telling<'a>(events: &'a [Event], status: Status, agent: &Agent) -> Option<&'a Event> {
    if !matches!(status, Status::Act | Status::Wait) {
        return events.last();
    }
    let rank = |event: &&Event| match event.decision {
        Decision::Refine => Some(3),
        Decision::Persist => Some(2),
        Decision::Plan => Some(1),
        Decision::Act => Some(0),
        _ => None,
    };
    let own = events.iter().rev().take_while(|event| event.decision != Decision::Abandon);
    own.filter(|event| agent.aim() == Some(event.goal.as_str()) && rank(event).is_some())
        .max_by_key(rank)
}

/// Why nothing was decided.
fn standing(agent: &Agent) -> &'static str {
    match agent.action() {
        Some(_) if agent.is_stopping() => "the action has not stopped yet",
        Some(_) => "the action is under way",
        None if agent.escalated().is_some() => "the step waits for approval",
        None if agent.aim().is_some() => "an action's effects are settling, or it is unavailable",
        None => "each goal is met, has no plan, or was given up",
    }
}
