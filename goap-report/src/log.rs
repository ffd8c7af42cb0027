//! The decision events of a real run, sorted into episodes.

use std::collections::HashMap;

use goap_agent::{Decision, Event};

/// The episodes of a real run, in the order in which they began.
#[derive(Clone, Debug, Default)]
pub struct Log {
    pub(crate) episodes: Vec<Episode>,
    /// Each agent's unfinished episode.
    open: HashMap<String, usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Episode {
    pub agent: String,
    /// Never empty.
    pub events: Vec<Event>,
}

/// A log lacks the episode that was to be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoEpisode {
    /// It has none at all.
    #[error("the log has no decision events")]
    Empty,
    /// It has only this many.
    #[error("the log's episodes are numbered from 1 to {0}")]
    OutOfRange(usize),
}

impl Log {
    /// Adds an agent's next event. The events of several agents may interleave.
    pub fn push(&mut self, agent: &str, event: Event) {
        let open = self.open.get(agent).copied().filter(|&open| {
            event.decision != Decision::Plan && self.episodes[open].events[0].goal == event.goal
        });
        let is_last = ends(&event);
        if let Some(open) = open {
            self.episodes[open].events.push(event);
            if is_last {
                self.open.remove(agent);
            }
        } else {
            // Another goal can be found to have no plan while this episode goes on.
            if !is_last {
                self.open.insert(agent.into(), self.episodes.len());
            }
            self.episodes.push(Episode { agent: agent.into(), events: vec![event] });
        }
    }
}

fn ends(event: &Event) -> bool {
    matches!(event.decision, Decision::Done | Decision::Concede | Decision::Abandon)
}

/// Whether the event tells of an attempt that worked or failed, and which.
pub(crate) fn worked(event: &Event) -> Option<bool> {
    event.figures.outcome.filter(|_| event.decision == Decision::Observe)?.succeeded()
}

impl Episode {
    /// The event that ended it.
    pub fn ending(&self) -> Option<&Event> {
        self.events.last().filter(|event| ends(event))
    }

    pub fn is_done(&self) -> bool {
        self.ending().is_some_and(|event| event.decision == Decision::Done)
    }

    pub fn cost(&self) -> f64 {
        let attempts = self.events.iter().filter(|event| event.decision == Decision::Observe);
        attempts.filter_map(|event| event.figures.cost).sum()
    }

    pub fn count(&self, decision: Decision) -> usize {
        self.events.iter().filter(|event| event.decision == decision).count()
    }

    /// Its first plan.
    pub fn plan(&self) -> Option<&Event> {
        self.events.first().filter(|event| !event.figures.steps.is_empty())
    }
}
