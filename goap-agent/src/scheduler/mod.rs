//! Many agents under one budget a frame.

mod budget;
mod claims;
mod frame;
mod queue;

use std::hash::Hash;

pub use budget::Budget;
use claims::Claims;
pub use frame::{Frame, Slot};
use goap_cbr::{Name, Time};
use queue::Queue;

use crate::{Agent, AgentError, Event, Order, Remember, Workspace, agent::Urgency};

/// Shares one budget a frame among many agents, and keeps their claims on scarce resources.
///
/// The host owns the agents, and knows each by a key of type `K`. With the agents in a slice and
/// one memory, [`run`](Self::run) is a whole frame. Otherwise, go through a [`frame`](Self::frame).
///
/// ```
/// use goap_agent::{Agent, Aim, Budget, Memory, Order, Playbook, Scheduler};
/// use goap_cbr::Time;
/// use goap_core::{Action, Domain, fact};
///
/// let domain = Domain::builder().fact("fed", false).action(Action::new("eat").sets("fed", true)).build()?;
/// let playbook = Playbook::builder(&domain).aim(Aim::new("dine", fact("fed"))).build()?;
/// let mut agents = vec![Agent::new(&playbook); 1000];
/// let (mut scheduler, mut memory) = (Scheduler::new(), Memory::default());
///
/// for frame in 0..20 {
///     let (now, mut started) = (Time::from_ticks(frame), Vec::new());
///     scheduler.run(now, Budget::effort(5000), &mut agents, &mut memory, |index, order, _| {
///         if let Order::Start(_) = order {
///             started.push(index);
///         }
///     })?;
///     for index in started {
///         agents[index].report(true)?;
///     }
/// }
/// assert!(agents.iter().all(Agent::is_satisfied));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Scheduler<K = usize> {
    queue: Queue<K>,
    claims: Claims<K>,
    workspace: Workspace,
    /// How many frames have begun.
    frames: u64,
    /// The length of the slice that was last [run](Self::run).
    places: usize,
}

impl<K: Copy + Eq + Hash> Scheduler<K> {
    /// A scheduler with nobody waiting.
    pub fn new() -> Self {
        let (queue, claims, workspace) = (Queue::new(), Claims::new(), Workspace::new());
        Self { queue, claims, workspace, frames: 0, places: 0 }
    }

    /// Begins a frame. Have it [`watch`](Frame::watch) the agents, and then give out turns.
    pub fn frame<'a>(&'a mut self, now: impl Into<Time>, budget: Budget<'a>) -> Frame<'a, K> {
        self.frames += 1;
        self.queue.trim();
        self.claims.trim();
        Frame::new(self, now.into(), budget)
    }

    /// Forgets an agent that is gone, and frees whatever it held.
    pub fn remove(&mut self, key: K) {
        self.queue.leave(key);
        self.claims.hold(key, &[]);
        self.claims.wait(key, &[], Urgency::default());
    }

    /// Lets this many agents hold a [claimed](crate::Handling::claims) resource at once. Those who
    /// hold it already keep it until their actions end.
    pub fn set_capacity(&mut self, resource: impl Into<Name>, capacity: usize) {
        self.claims.set_capacity(&resource.into(), capacity);
    }

    /// The agents that hold a resource, in the order in which they took it.
    pub fn holders(&self, resource: &str) -> impl Iterator<Item = K> {
        self.claims.holders(resource)
    }

    /// How many agents are queued for a turn.
    pub fn waiting(&self) -> usize {
        self.queue.len()
    }

    /// The counts of work done, and the events of the last turn.
    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }
}

impl Scheduler {
    /// One frame for agents that share a memory, and are known by their places in the slice.
    /// `obey` is given the place, the order and the events of each turn. Between frames, agents may
    /// come, go and change places.
    ///
    /// # Errors
    /// The first error of any [tick](Agent::tick). The other agents still have their turns.
    pub fn run(
        &mut self,
        now: impl Into<Time>,
        budget: Budget<'_>,
        agents: &mut [Agent],
        memory: &mut impl Remember,
        mut obey: impl FnMut(usize, Order<'_>, &[Event]),
    ) -> Result<(), AgentError> {
        let vacated = agents.len()..std::mem::replace(&mut self.places, agents.len());
        vacated.for_each(|place| self.remove(place));
        let (mut frame, mut result) = (self.frame(now, budget), Ok(()));
        agents.iter_mut().enumerate().for_each(|(key, agent)| frame.watch(key, agent));
        while let Some(slot) = frame.next_slot() {
            let key = slot.key();
            let Some(agent) = agents.get_mut(key) else {
                slot.dismiss();
                continue;
            };
            match slot.tick(agent, memory) {
                Ok(order) => obey(key, order, frame.events()),
                Err(error) => result = result.and(Err(error)),
            }
        }
        result
    }
}

fn is_roomy(len: usize, capacity: usize) -> bool {
    capacity > 256 + 8 * len
}

impl<K: Copy + Eq + Hash> Default for Scheduler<K> {
    fn default() -> Self {
        Self::new()
    }
}
