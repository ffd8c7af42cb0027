use goap_cbr::{Context, Feature, Name, Time};
use goap_core::{ActionId, ActionRef, FactId, FactKey, Host, PlanError, State, Value};
use serde::{Deserialize, Serialize};

use crate::{
    AgentError, Aim, Ending, Order, PartialOrder, Playbook, Reason, Remember, Report, Workspace,
    aim::{Pursuit, Standing, check_priority},
    belief::Belief,
    episode::{Approval, Doubt, Episode, Phase},
    error::ensure_cost,
    turn::{Signal, Suspended, Turn},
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

#[derive(Clone, Debug)]
pub(crate) struct Mind {
    pub belief: Belief,
    pub context: Context,
    pub pursuits: Vec<Pursuit>,
    pub episode: Option<Box<Episode>>,
    /// The state when the action under way started.
    pub before: Option<Box<State>>,
    pub terms: Option<Box<Terms>>,
    pub suspended: Vec<Suspended>,
    /// Before this time, and unless the host says something, there is nothing to decide.
    pub quiet_until: Option<Time>,
}

/// What the host has laid down for this agent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub forbidden: Vec<ActionId>,
    pub unavailable: Vec<ActionId>,
    pub costs: Vec<(ActionId, f64)>,
    pub oracle: Option<(usize, f64)>,
}

impl Agent {
    /// An agent with the playbook's aims, which takes the world to be as the domain declares it.
    pub fn new(playbook: &Playbook) -> Self {
        let mind = Mind {
            belief: Belief::new(playbook.domain().initial_state()),
            context: Context::new(),
            pursuits: playbook.0.aims.iter().cloned().map(Pursuit::new).collect(),
            episode: None,
            before: None,
            terms: None,
            suspended: Vec::new(),
            quiet_until: None,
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
        let now = now.into();
        workspace.events.clear();
        let signal = if self.wants_tick(now) {
            Turn::take(&self.playbook.0, &mut self.mind, memory, workspace, now, host)?
        } else if self.mind.episode.is_some() {
            Signal::Wait
        } else {
            Signal::Idle
        };
        self.mind.belief.age();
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
        self.mind.quiet_until.is_none_or(|until| now.into() >= until)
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
        self.mind.quiet_until = None;
        Ok(())
    }

    /// Lets the escalated step run, once.
    ///
    /// # Errors
    /// No step is waiting for approval.
    pub fn approve(&mut self) -> Result<(), AgentError> {
        let (episode, action) = self.mind.answer_escalation()?;
        episode.approval = Some(Approval::Given(action));
        Ok(())
    }

    /// Rules the escalated step's action out for the rest of the episode. It counts against nothing.
    ///
    /// # Errors
    /// No step is waiting for approval.
    pub fn refuse(&mut self) -> Result<(), AgentError> {
        let (episode, action) = self.mind.answer_escalation()?;
        episode.approval = None;
        episode.refused.push(action);
        episode.doubt(Doubt::Changed(Reason::Refused));
        Ok(())
    }

    /// Calls off the episode, if there is one. Its aim is left alone until
    /// [`restart`](Self::restart) or [`pursue`](Self::pursue).
    pub fn cancel(&mut self) {
        if let Some(episode) = &mut self.mind.episode {
            episode.ending = Some((Ending::Abandoned, Reason::Cancelled));
            for pursuit in
                self.mind.pursuits.iter_mut().filter(|pursuit| pursuit.aim.spec.name == episode.aim)
            {
                pursuit.standing = Standing::Dropped;
            }
            self.mind.quiet_until = None;
        }
    }

    /// Starts afresh in this state, with every aim open. An unfinished episode is dropped, and the
    /// host stops its action, which counts against nothing.
    ///
    /// # Errors
    /// The state is of another domain.
    pub fn restart(&mut self, state: &State) -> Result<(), AgentError> {
        if state.domain() != self.playbook.domain() {
            return Err(PlanError::OtherDomain.into());
        }
        let mind = &mut self.mind;
        mind.belief.state.clone_from(state);
        mind.belief.age();
        mind.pursuits.iter_mut().for_each(|pursuit| pursuit.standing = Standing::Open);
        mind.suspended.clear();
        (mind.episode, mind.before, mind.quiet_until) = (None, None, None);
        Ok(())
    }

    /// Gives this agent an aim, in place of any with the same name.
    ///
    /// # Errors
    /// The aim does not fit the domain.
    pub fn pursue(&mut self, aim: Aim) -> Result<(), AgentError> {
        let known = self
            .playbook
            .0
            .aims
            .iter()
            .chain(self.mind.pursuits.iter().map(|pursuit| &pursuit.aim));
        let known = known.into_iter().find(|known| known.spec == aim).cloned();
        let pursuit = Pursuit::new(known.map_or_else(|| aim.compile(self.playbook.domain()), Ok)?);
        let (mind, spec) = (&mut self.mind, &pursuit.aim.spec);
        match mind.pursuits.iter_mut().find(|old| old.aim.spec.name == spec.name) {
            Some(old) => {
                let episode = mind.episode.as_mut().filter(|episode| episode.aim == spec.name);
                if let Some(episode) = episode.filter(|_| old.aim.spec.condition != spec.condition)
                {
                    episode.ending = Some((Ending::Abandoned, Reason::Cancelled));
                }
                *old = pursuit;
            }
            None => mind.pursuits.push(pursuit),
        }
        mind.quiet_until = None;
        Ok(())
    }

    /// Changes an aim's priority, or utility. At 0 or below it is not pursued.
    ///
    /// # Errors
    /// The agent has no such aim, or the priority is not finite.
    pub fn set_priority(&mut self, aim: &str, priority: f64) -> Result<(), AgentError> {
        check_priority(priority)?;
        let pursuit = self.mind.pursuits.iter_mut().find(|pursuit| pursuit.aim.spec.name == aim);
        let pursuit = pursuit.ok_or_else(|| AgentError::UnknownAim(aim.into()))?;
        if std::mem::replace(&mut pursuit.priority, priority) != priority {
            self.mind.quiet_until = None;
        }
        Ok(())
    }

    /// Sets a feature of the circumstances, such as the weather, that outcomes may depend on.
    pub fn set_feature(&mut self, name: impl Into<Name>, value: impl Into<Feature>) {
        self.mind.context.set(name, value);
    }

    /// Replaces all such features.
    pub fn set_context(&mut self, context: Context) {
        self.mind.context = context;
    }

    /// Rules these actions out, in place of those ruled out before.
    ///
    /// # Errors
    /// An id is not of this domain.
    pub fn set_forbidden(&mut self, actions: &[ActionId]) -> Result<(), AgentError> {
        self.set_terms(actions.iter().copied(), actions, |terms| &mut terms.forbidden)
    }

    /// Says which actions cannot start just now, as when another agent holds what they need. The
    /// agent takes another step of its plan first, or plans without them, or else waits.
    ///
    /// # Errors
    /// An id is not of this domain.
    pub fn set_unavailable(&mut self, actions: &[ActionId]) -> Result<(), AgentError> {
        self.set_terms(actions.iter().copied(), actions, |terms| &mut terms.unavailable)
    }

    /// Says what one attempt at each of these actions costs, in place of what is declared.
    ///
    /// # Errors
    /// An id is not of this domain, or a cost is negative or not finite.
    pub fn set_costs(&mut self, costs: &[(ActionId, f64)]) -> Result<(), AgentError> {
        costs.iter().try_for_each(|&(_, cost)| ensure_cost("a cost", cost))?;
        self.set_terms(costs.iter().map(|&(action, _)| action), costs, |terms| &mut terms.costs)
    }

    fn set_terms<T: Clone + PartialEq>(
        &mut self,
        mut actions: impl Iterator<Item = ActionId>,
        list: &[T],
        part: fn(&mut Terms) -> &mut Vec<T>,
    ) -> Result<(), AgentError> {
        actions.try_for_each(|action| self.playbook.0.action(action).map(drop))?;
        if self.mind.terms.is_none() && list.is_empty() {
            return Ok(());
        }
        let old = part(self.mind.terms.get_or_insert_default());
        if old != list {
            list.clone_into(old);
            self.mind.suspended.clear();
            self.mind.pursuits.iter_mut().for_each(Pursuit::wake);
            self.mind.unsettle();
        }
        Ok(())
    }

    /// For experiments only: the steps and the cost of the truly best plan, as the baseline of PEI
    /// in the next episode. Otherwise the baseline is the agent's own first plan.
    pub fn set_oracle_baseline(&mut self, steps: usize, cost: f64) {
        self.mind.terms.get_or_insert_default().oracle = Some((steps, cost.max(0.0)));
    }

    /// Counts a breach of the host's own rules against this episode's quality factor.
    pub fn note_violation(&mut self) {
        self.mind.episode.iter_mut().for_each(|episode| episode.meter.violation());
    }
}

/// What the agent knows and is doing.
impl Agent {
    /// Its playbook.
    pub fn playbook(&self) -> &Playbook {
        &self.playbook
    }

    /// What it takes the world to be.
    pub fn state(&self) -> &State {
        &self.mind.belief.state
    }

    /// The name of the aim that it is pursuing.
    pub fn aim(&self) -> Option<&str> {
        self.mind.episode.as_ref().map(|episode| episode.aim.as_str())
    }

    /// Whether every aim with a priority above 0 is met.
    pub fn is_satisfied(&self) -> bool {
        self.mind
            .pursuits
            .iter()
            .all(|pursuit| pursuit.priority <= 0.0 || pursuit.aim.goal.is_met(self.state()))
    }

    /// The action that has been started, and not yet reported on.
    pub fn action(&self) -> Option<ActionRef<'_>> {
        let step =
            self.mind.episode.as_ref()?.under_way.as_ref().filter(|step| step.report.is_none())?;
        self.playbook.domain().get(step.leg.action)
    }

    /// Whether that action has been told to stop.
    pub fn is_stopping(&self) -> bool {
        let step = self.mind.episode.as_ref().and_then(|episode| episode.under_way.as_ref());
        step.is_some_and(|step| matches!(step.phase, Phase::Stopping { .. }))
    }

    /// The step that waits for approval.
    pub fn escalated(&self) -> Option<ActionRef<'_>> {
        match self.mind.episode.as_ref()?.approval? {
            Approval::Asked(action) => self.playbook.domain().get(action),
            Approval::Given(_) => None,
        }
    }

    /// The steps that are not yet started, in order.
    pub fn plan(&self) -> impl Iterator<Item = ActionRef<'_>> {
        let actions = self.mind.episode.iter().flat_map(|episode| episode.route.actions());
        actions.filter_map(|action| self.playbook.domain().get(action))
    }

    /// The PEI that it steers by: min(1, baseline ÷ (spent + cost to go)) × the quality factor,
    /// since the plan was last reconsidered. Between episodes it is 1.
    pub fn pei(&self) -> f64 {
        self.mind.episode.as_ref().map_or(1.0, |episode| episode.pei())
    }

    /// The action under way and the rest of the plan, ordered only where they must be.
    ///
    /// # Errors
    /// A step would take a number out of its range.
    pub fn partial_order(&self) -> Result<PartialOrder, AgentError> {
        let start =
            self.mind.before.as_deref().filter(|_| self.action().is_some()).unwrap_or(self.state());
        Ok(PartialOrder::new(
            start,
            self.action().into_iter().chain(self.plan()).map(ActionRef::id),
        )?)
    }
}

impl Mind {
    /// Follows up a fact that has changed.
    pub fn notice(&mut self, fact: FactId) {
        let (mut matters, mut matters_now) = (false, false);
        for pursuit in self.pursuits.iter_mut().filter(|pursuit| pursuit.aim.goal.depends_on(fact))
        {
            pursuit.wake();
            matters = true;
            matters_now |=
                self.episode.as_ref().is_some_and(|episode| episode.aim == pursuit.aim.spec.name);
        }
        if matters {
            self.quiet_until = None;
            self.suspended.iter_mut().for_each(|search| search.outdated = true);
        }
        if let Some(episode) = self.episode.as_mut().filter(|_| matters_now) {
            episode.unchecked = true;
        }
    }

    /// The plan must be looked at again, whatever the facts.
    pub fn unsettle(&mut self) {
        self.quiet_until = None;
        if let Some(episode) = &mut self.episode {
            episode.unchecked = true;
            episode.doubt(Doubt::Changed(Reason::WorldChanged));
        }
    }

    fn answer_escalation(&mut self) -> Result<(&mut Episode, ActionId), AgentError> {
        let episode = self.episode.as_deref_mut().ok_or(AgentError::NothingToApprove)?;
        let Some(Approval::Asked(action)) = episode.approval else {
            return Err(AgentError::NothingToApprove);
        };
        self.quiet_until = None;
        Ok((episode, action))
    }
}
