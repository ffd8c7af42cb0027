mod aims;
mod save;
mod scheduled;
mod terms;
mod view;

use goap_cbr::Time;
use goap_core::{ActionId, FactKey, Host, PlanError, State, Value};
pub use save::SavedAgent;
pub(crate) use scheduled::Urgency;

use crate::{
    AgentError, Order, Playbook, Reason, Remember, Report, Workspace,
    aim::Pursuit,
    belief::Belief,
    episode::{Approval, Doubt, Episode},
    error::ensure_cost,
    features::Features,
    mind::{Attention, Mind, never},
    turn::{Setting, Signal, Turn},
};

/// One agent: what it believes, what it wants, and how far it has got.
///
/// Each round, [`report`](Self::report) an action that is over, [`sense`](Self::sense) the world
/// as it is after that, and [`tick`](Self::tick).
#[derive(Clone, Debug)]
pub struct Agent {
    pub(crate) playbook: Playbook,
    pub(crate) mind: Mind,
}

impl Agent {
    /// An agent with the playbook's aims, which takes the world to be as the domain declares it.
    pub fn new(playbook: &Playbook) -> Self {
        let mind = Mind {
            belief: Belief::new(playbook.domain().initial_state()),
            features: Features::default(),
            pursuits: playbook.0.aims.iter().cloned().map(Pursuit::new).collect(),
            episode: None,
            before: None,
            terms: None,
            suspended: Box::default(),
            attention: Attention::Now,
        };
        Self { playbook: playbook.clone(), mind }
    }

    /// Takes in what happened since the last tick, and says what to do. With nothing to decide it
    /// returns at once, and allocates nothing.
    ///
    /// # Errors
    /// A cost function misbehaves, or a number leaves its range. The agent can be ticked again.
    #[inline]
    pub fn tick(
        &mut self,
        now: impl Into<Time>,
        memory: &mut impl Remember,
        workspace: &mut Workspace,
    ) -> Result<Order<'_>, AgentError> {
        self.tick_with(now, memory, workspace, Host::new())
    }

    /// As [`tick`](Self::tick), lending data to cost functions, or a veto.
    ///
    /// # Errors
    /// As for `tick`.
    #[inline]
    pub fn tick_with(
        &mut self,
        now: impl Into<Time>,
        memory: &mut impl Remember,
        workspace: &mut Workspace,
        host: Host<'_>,
    ) -> Result<Order<'_>, AgentError> {
        let signal = self.signal(now.into(), memory, workspace, Setting { host, sharing: None })?;
        self.order(signal)
    }

    #[inline]
    pub(crate) fn signal(
        &mut self,
        now: Time,
        memory: &mut impl Remember,
        workspace: &mut Workspace,
        setting: Setting<'_>,
    ) -> Result<Signal, AgentError> {
        workspace.events.clear();
        let signal = if self.wants_tick(now) {
            Turn::take(&self.playbook.0, &mut self.mind, memory, workspace, now, setting)?
        } else if self.mind.episode.is_some() {
            Signal::Wait
        } else {
            Signal::Idle
        };
        self.mind.belief.age();
        Ok(signal)
    }

    #[inline]
    pub(crate) fn order(&self, signal: Signal) -> Result<Order<'_>, AgentError> {
        let action = |id| self.playbook.0.action(id);
        Ok(match signal {
            Signal::Idle => Order::Idle,
            Signal::Wait => Order::Wait,
            Signal::Thinking => Order::Thinking,
            Signal::Start(id) => Order::Start(action(id)?),
            Signal::Stop(id) => Order::Stop(action(id)?),
            Signal::Escalate(id) => Order::Escalate(action(id)?),
            Signal::Ended(summary) => Order::Ended(summary),
        })
    }

    /// Whether a tick at this time would have anything to decide.
    #[inline]
    pub fn wants_tick(&self, now: impl Into<Time>) -> bool {
        self.next_tick().is_some_and(|time| time <= now.into())
    }

    /// When it next wants a tick if it is told nothing, as when an action times out: the
    /// earliest time there is for at once, and `None` for never. A host that sleeps can wake then.
    #[inline]
    pub fn next_tick(&self) -> Option<Time> {
        match self.mind.attention {
            Attention::Now | Attention::Queued => Some(Time::from_micros(i64::MIN)),
            Attention::Later { at, .. } => (at < never()).then_some(at),
        }
    }

    /// Tells the agent a fact's present value. Giving the same value again costs next to nothing.
    ///
    /// # Errors
    /// The domain has no such fact, or the value does not fit it.
    #[inline]
    pub fn sense<'a>(
        &mut self,
        fact: impl FactKey,
        value: impl Into<Value<'a>>,
    ) -> Result<(), AgentError> {
        let fact = fact.find(self.playbook.domain())?;
        if self.mind.belief.sense(fact, value.into())? {
            self.mind.notice(fact);
        }
        Ok(())
    }

    /// As [`sense`](Self::sense) for every fact, and quicker, for a host that keeps a whole state.
    ///
    /// # Errors
    /// The state is of another domain.
    pub fn sense_all(&mut self, world: &State) -> Result<(), AgentError> {
        if world.domain() != self.playbook.domain() {
            return Err(PlanError::OtherDomain.into());
        }
        if world != self.state() {
            self.mind.notice_change(|goal, belief| {
                belief.differences(world).any(|fact| goal.depends_on(fact))
            });
            self.mind.belief.state.clone_from(world);
        }
        self.mind.belief.mark_all();
        Ok(())
    }

    /// Says how the action under way ended. After a success, the agent takes the action's effects
    /// for granted, except on facts that are sensed before the next tick.
    ///
    /// # Errors
    /// No action is under way, its outcome is already reported, or the cost is negative or not finite.
    pub fn report(&mut self, report: impl Into<Report>) -> Result<(), AgentError> {
        let report = report.into();
        ensure_cost("a reported cost", report.cost.unwrap_or(0.0))?;
        let step = self.mind.episode.as_mut().and_then(|episode| episode.under_way.as_mut());
        step.filter(|step| step.report.is_none()).ok_or(AgentError::NothingUnderWay)?.report =
            Some(report);
        self.mind.attention = Attention::Now;
        Ok(())
    }

    /// Lets the escalated step run, once.
    ///
    /// # Errors
    /// No step is waiting for approval.
    pub fn approve(&mut self) -> Result<(), AgentError> {
        let (episode, action) = self.answer_escalation()?;
        episode.approval = Some(Approval::Given(action));
        Ok(())
    }

    /// Rules the escalated step's action out for the rest of the episode. It counts against nothing.
    ///
    /// # Errors
    /// No step is waiting for approval.
    pub fn refuse(&mut self) -> Result<(), AgentError> {
        let (episode, action) = self.answer_escalation()?;
        episode.approval = None;
        episode.refused.push(action);
        episode.doubt(Doubt::Changed(Reason::Refused));
        Ok(())
    }

    fn answer_escalation(&mut self) -> Result<(&mut Episode, ActionId), AgentError> {
        let episode = self.mind.episode.as_deref_mut().ok_or(AgentError::NothingToApprove)?;
        let Some(Approval::Asked(action)) = episode.approval else {
            return Err(AgentError::NothingToApprove);
        };
        self.mind.attention = Attention::Now;
        Ok((episode, action))
    }
}
