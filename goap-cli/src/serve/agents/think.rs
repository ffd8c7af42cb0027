//! Ticks an agent until it has something to say, within the time limit.

use std::time::{Duration, Instant};

use goap_agent::{Agent, AgentError, Ending, Event, Order, Reason, Remember, Summary, Workspace};
use goap_cbr::{Outcome, Time};

use crate::report::out_of_time;

/// The effort of one slice, for each second of the limit. An agent that runs out of a slice may
/// settle for a plan in hand, so slices are as long as they can be while the limit is noticed in
/// good time: a few hundredths of it.
const SLICE_EFFORT: f64 = 1e5;

pub enum Conclusion {
    Start,
    Stop,
    Wait,
    Idle,
    Ended(Ending),
    /// The agent could not decide, for this reason.
    GivenUp(Option<Reason>, String),
}

/// What the ticks of one request gave.
pub struct Thought {
    pub conclusion: Conclusion,
    pub events: Vec<Event>,
    /// Of the last episode that ended.
    pub summary: Option<Box<Summary>>,
}

pub struct Thinker<'a, M> {
    pub memory: &'a mut M,
    pub workspace: &'a mut Workspace,
    pub now: Time,
}

impl<M: Remember> Thinker<'_, M> {
    pub fn think(&mut self, agent: &mut Agent, limit: Duration) -> Thought {
        let (started, slice) = (Instant::now(), (limit.as_secs_f64() * SLICE_EFFORT).ceil() as u64);
        let (mut events, mut summary) = (Vec::new(), None);
        let conclusion = loop {
            self.workspace.allow(slice);
            let order = agent.tick(self.now, self.memory, self.workspace);
            events.extend_from_slice(self.workspace.events());
            match order {
                Ok(Order::Start(_)) => break Conclusion::Start,
                Ok(Order::Stop(_)) => break Conclusion::Stop,
                Ok(Order::Wait | Order::Escalate(_)) => break Conclusion::Wait,
                Ok(Order::Idle) => break Conclusion::Idle,
                Ok(Order::Ended(ended)) => match summary.insert(ended).ending {
                    // It made way for another goal, whose first step the host wants now.
                    Ending::Abandoned => {}
                    ending => break Conclusion::Ended(ending),
                },
                Ok(Order::Thinking) if started.elapsed() < limit => {}
                Ok(Order::Thinking) => {
                    if agent.action().is_some() || started.elapsed() / 2 >= limit {
                        break Conclusion::GivenUp(Some(Reason::SearchLimit), out_of_time(limit));
                    }
                    // Each other goal gets a slice, so that one hard goal does not starve the rest.
                    agent.give_up_search(&out_of_time(limit));
                }
                Err(error) => break Conclusion::GivenUp(None, error.to_string()),
            }
        };
        if !matches!(conclusion, Conclusion::GivenUp(..)) {
            return Thought { conclusion, events, summary };
        }
        // The host is still busy with that action, and the agent thinks on at the next request.
        if agent.action().is_some() {
            return Thought { conclusion: Conclusion::Wait, events, summary };
        }
        Thought { conclusion, events, summary: self.wind_up(agent).ok().flatten() }
    }

    /// Ends the episode at once, so that the memory gets what it still held back.
    pub fn wind_up(&mut self, agent: &mut Agent) -> Result<Option<Box<Summary>>, AgentError> {
        let mut summary = None;
        if agent.aim().is_some() {
            agent.cancel();
            if agent.action().is_some() {
                agent.report(Outcome::Cancelled)?;
            }
            self.workspace.allow(0);
            if let Ok(Order::Ended(ended)) = agent.tick(self.now, self.memory, self.workspace) {
                summary = Some(ended);
            }
        }
        agent.restart(&agent.state().clone())?;
        Ok(summary)
    }
}
