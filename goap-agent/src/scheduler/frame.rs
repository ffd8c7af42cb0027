use std::hash::Hash;

use goap_cbr::{Name, Time};
use goap_core::Host;

use super::{Budget, Scheduler, queue::Place};
use crate::{
    Agent, AgentError, Event, Order, Remember,
    mind::Attention,
    turn::{Setting, Sharing, Signal},
};

/// For how many frames a search goes on before a plan in hand, or a remembered one, may serve.
const PATIENCE: u64 = 3;

/// One frame of a [`Scheduler`].
#[derive(Debug)]
#[must_use]
pub struct Frame<'a, K> {
    scheduler: &'a mut Scheduler<K>,
    now: Time,
    budget: Budget<'a>,
    /// The budget's reading when the frame began.
    began: u128,
    /// The reading at which turns end, which is fixed at the first.
    end: Option<u128>,
}

/// One agent's turn. [`tick`](Self::tick) the agent, or [`dismiss`](Self::dismiss) it.
#[derive(Debug)]
#[must_use]
pub struct Slot<'a, K> {
    scheduler: &'a mut Scheduler<K>,
    now: Time,
    key: K,
    place: Place,
}

impl<'a, K: Copy + Eq + Hash> Frame<'a, K> {
    pub(super) fn new(scheduler: &'a mut Scheduler<K>, now: Time, budget: Budget<'a>) -> Self {
        let began = budget.read(scheduler.workspace.effort());
        Self { scheduler, now, budget, began, end: None }
    }

    /// Queues the agent if it has something to decide, and frees what it no longer holds. Call it
    /// before the first turn, for every agent. A large crowd can skip those that have had no turn
    /// and were told nothing since they were last watched, until their
    /// [`next_tick`](Agent::next_tick) comes.
    #[inline]
    pub fn watch(&mut self, key: K, agent: &mut Agent) {
        agent.pass_frame();
        if agent.wants_tick(self.now) || !self.knows_stake(key, agent) {
            self.enqueue(key, agent);
        }
    }

    /// It does not if the agent is a copy, has changed its key, or comes from another scheduler.
    #[inline]
    fn knows_stake(&self, key: K, agent: &Agent) -> bool {
        let has_stake = matches!(agent.mind.attention, Attention::Later { has_stake: true, .. });
        let own = if has_stake { [agent.held(), agent.awaited()] } else { [&[][..]; 2] };
        self.scheduler.claims.stake(key) == own
    }

    fn enqueue(&mut self, key: K, agent: &mut Agent) {
        let Scheduler { queue, claims, frames, .. } = &mut *self.scheduler;
        // The mark may be another scheduler's, or a copy's.
        if agent.mind.attention != Attention::Queued || !queue.contains(key) {
            agent.mind.attention = Attention::Queued;
            agent.warm_up();
            queue.join(key, agent.urgency(), *frames);
        }
        claims.hold(key, agent.held());
    }

    /// The next turn, unless the budget is spent or nobody is waiting. An agent whose search is
    /// long can have several turns in a frame.
    pub fn next_slot(&mut self) -> Option<Slot<'_, K>> {
        let Scheduler { queue, claims, workspace, frames, .. } = &mut *self.scheduler;
        claims.call_waiters(|key, urgency| queue.join(key, urgency, *frames));
        let reading = self.budget.read(workspace.effort());
        // Half is kept for turns, or a crowd too large to watch in time would never think.
        let size = self.budget.size();
        if reading >= *self.end.get_or_insert((self.began + size).max(reading + size.div_ceil(2))) {
            return None;
        }
        let (key, place) = queue.pop()?;
        workspace.allow(self.budget.slice());
        Some(Slot { scheduler: self.scheduler, now: self.now, key, place })
    }

    /// What the agent of the last turn saw and decided in it.
    pub fn events(&self) -> &[Event] {
        self.scheduler.workspace.events()
    }

    /// Takes those events, to keep without a copy.
    pub fn drain_events(&mut self) -> impl ExactSizeIterator<Item = Event> {
        self.scheduler.workspace.events.drain(..)
    }
}

impl<K: Copy + Eq + Hash> Slot<'_, K> {
    /// Whose turn it is.
    pub fn key(&self) -> K {
        self.key
    }

    /// For how many frames the agent has wanted this decision; 0 if only since this one.
    pub fn waited(&self) -> u64 {
        self.scheduler.frames.saturating_sub(self.place.since)
    }

    /// As [`Agent::tick`], with the agent's own memory or a shared one.
    ///
    /// # Errors
    /// As for `Agent::tick`.
    pub fn tick<'b>(
        self,
        agent: &'b mut Agent,
        memory: &mut impl Remember,
    ) -> Result<Order<'b>, AgentError> {
        self.tick_with(agent, memory, Host::new())
    }

    /// As [`tick`](Self::tick), lending data to cost functions, or a veto.
    ///
    /// # Errors
    /// As for `Agent::tick`.
    pub fn tick_with<'b>(
        self,
        agent: &'b mut Agent,
        memory: &mut impl Remember,
        host: Host<'_>,
    ) -> Result<Order<'b>, AgentError> {
        let Self { scheduler, now, key, mut place } = self;
        let Scheduler { queue, claims, workspace, frames, .. } = scheduler;
        let is_patient = *frames - *place.searching_since.get_or_insert(*frames) < PATIENCE;
        let is_taken = |resource: &Name| claims.is_taken(resource, key);
        let sharing = Some(Sharing { is_taken: &is_taken, is_patient });
        // It may have been called from a line, of which it knows nothing.
        agent.mind.attention = Attention::Now;
        let signal = agent.signal(now, memory, workspace, Setting { host, sharing });
        claims.hold(key, agent.held());
        match signal {
            Ok(Signal::Thinking) => queue.rejoin(key, place, is_patient),
            Ok(Signal::Wait) => claims.wait(key, agent.awaited(), place.urgency),
            _ => claims.wait(key, &[], place.urgency),
        }
        agent.order(signal?)
    }

    /// Says that the agent is gone, as [`Scheduler::remove`] does.
    pub fn dismiss(self) {
        self.scheduler.remove(self.key);
    }
}
