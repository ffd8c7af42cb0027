//! One tick that has something to decide.
//!
//! A search can run out of allowance anywhere, and the tick is then run again later. So nothing is
//! changed before the searches that it depends on are done.

mod choose;
mod chores;
mod execute;
mod finish;
mod ladder;
mod layout;
mod record;
mod search;
mod step;
mod watch;
mod weigh;

use std::sync::Arc;

use chores::Chore;
use goap_cbr::{Name, Span, Time};
use goap_core::{ActionId, Host, Planner};
pub use search::Suspended;

use crate::{
    AgentError, Decision, Event, Figures, Reason, Remember, Summary, Workspace,
    aim::{CompiledAim, Pursuit, Standing},
    episode::{Doubt, Episode},
    mind::{Attention, Mind, never},
    playbook::Pages,
    route::Route,
    workspace::{Desk, Effort},
};

/// An [`Order`](crate::Order) that borrows nothing.
pub enum Signal {
    Idle,
    Wait,
    Thinking,
    Start(ActionId),
    Stop(ActionId),
    Escalate(ActionId),
    Ended(Box<Summary>),
}

/// What a tick borrows from outside.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub host: Host<'a>,
    pub sharing: Option<Sharing<'a>>,
}

/// The terms of a tick that shares its frame with others.
#[derive(Clone, Copy)]
pub struct Sharing<'a> {
    pub is_taken: &'a dyn Fn(&Name) -> bool,
    /// More allowance comes soon, so a search is worth waiting for even with a plan in hand.
    pub is_patient: bool,
}

/// Why a tick stops short.
pub enum Halt {
    OutOfTime,
    Error(AgentError),
}

impl<E: Into<AgentError>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

#[expect(clippy::struct_excessive_bools, reason = "independent notes on this tick")]
pub struct Turn<'a> {
    book: &'a Pages,
    mind: &'a mut Mind,
    memory: &'a mut dyn Remember,
    planner: &'a mut Planner,
    allowance: &'a mut u64,
    effort: &'a mut Effort,
    events: &'a mut Vec<Event>,
    desk: &'a mut Desk,
    now: Time,
    host: Host<'a>,
    sharing: Option<Sharing<'a>>,
    /// The desk's situation and enrichment are up to date.
    described: bool,
    enriched: bool,
    /// An answer was used that was found for a state or for costs that have changed since.
    used_outdated: bool,
    /// The tick began with some allowance.
    may_search: bool,
}

impl<'a> Turn<'a> {
    pub fn take(
        book: &'a Pages,
        mind: &'a mut Mind,
        memory: &'a mut dyn Remember,
        workspace: &'a mut Workspace,
        now: Time,
        Setting { host, sharing }: Setting<'a>,
    ) -> Result<Signal, AgentError> {
        workspace.open_desk(&book.domain);
        let Workspace { planner, allowance, effort, events, desks } = workspace;
        let (desk, may_search) = (&mut desks[0], *allowance > 0);
        let mut turn = Self {
            book,
            mind,
            memory,
            planner,
            allowance,
            effort,
            events,
            desk,
            now,
            host,
            sharing,
            may_search,
            described: false,
            enriched: false,
            used_outdated: false,
        };
        turn.mind.attention = Attention::Now;
        turn.charge(Chore::Turn);
        let result = turn.decide();
        if !matches!(result, Err(Halt::OutOfTime)) {
            turn.mind.suspended = Box::default();
        }
        match result {
            Ok(signal) => {
                turn.rest_after(&signal);
                Ok(signal)
            }
            Err(Halt::OutOfTime) => Ok(Signal::Thinking),
            Err(Halt::Error(error)) => Err(error),
        }
    }

    fn decide(&mut self) -> Result<Signal, Halt> {
        self.reopen_aims();
        if self.mind.episode.is_none() {
            self.mind.episode = self.begin()?;
        }
        // Taken out, so that it can be borrowed apart from the rest.
        let Some(mut episode) = self.mind.episode.take() else { return Ok(Signal::Idle) };
        let aim = self.mind.pursuit(&episode.aim).map(|pursuit| Arc::clone(&pursuit.aim));
        let aim = aim.ok_or_else(|| AgentError::UnknownAim(episode.aim.to_string()))?;
        let result = self.go_on(&mut episode, &aim);
        match (result, episode.ending) {
            (Ok(None), Some((ending, reason))) => {
                Ok(Signal::Ended(self.finish(*episode, ending, reason).into()))
            }
            (result, _) => {
                self.mind.episode = Some(episode);
                result.map(|signal| signal.unwrap_or(Signal::Wait))
            }
        }
    }

    /// `None` once the episode is to end, and nothing is under way.
    fn go_on(&mut self, episode: &mut Episode, aim: &CompiledAim) -> Result<Option<Signal>, Halt> {
        let broken = !self.book.domain.keeps_invariants(&self.mind.belief.state);
        if !std::mem::replace(&mut episode.breaks_invariant, broken) && broken {
            episode.meter.violation();
        }
        match self.execute(episode, aim)? {
            Some(signal) => Ok(Some(signal)),
            None => self.next_step(episode, aim),
        }
    }

    /// An aim that was given up starts with a clean slate once it is met, or its time has come.
    fn reopen_aims(&mut self) {
        let latest = self.after_cooldown();
        for pursuit in &mut self.mind.pursuits {
            let (Standing::Deferred { until, .. } | Standing::Resting { until, .. }) =
                &mut pursuit.standing
            else {
                continue;
            };
            // The clock may have been set back since.
            *until = latest.min(*until);
            if *until <= self.now || pursuit.aim.goal.is_met(&self.mind.belief.state) {
                pursuit.standing = Standing::Open;
            }
        }
    }

    fn rest_after(&mut self, signal: &Signal) {
        let is_settled = |pursuit: &Pursuit| {
            pursuit.standing == Standing::Open && pursuit.aim.goal.is_met(&self.mind.belief.state)
        };
        if self.used_outdated {
            self.mind.pursuits.iter_mut().for_each(Pursuit::wake);
            if let Some(episode) = &mut self.mind.episode {
                episode.doubt(Doubt::Changed(Reason::WorldChanged));
            }
        } else if !matches!(signal, Signal::Ended(_)) || self.mind.pursuits.iter().all(is_settled) {
            let step = self.mind.episode.as_ref().and_then(|episode| episode.under_way.as_ref());
            let alarms = self.mind.pursuits.iter().filter_map(Pursuit::reopens);
            let first = alarms.chain(step.and_then(|step| step.deadline)).min();
            let next = || self.mind.episode.as_ref()?.route.next();
            let claimant = step.map(|step| step.leg.action).or_else(next);
            let has_stake =
                claimant.is_some_and(|action| !self.book.play(action).claims.is_empty());
            self.mind.attention = Attention::Later { at: first.unwrap_or_else(never), has_stake };
        }
    }

    /// Never this very tick, or an aim could be given up and taken up again without end.
    fn after_cooldown(&self) -> Time {
        self.after(self.book.settings.cooldown)
            .max(Time::from_micros(self.now.micros().saturating_add(1)))
    }

    fn after(&self, span: Span) -> Time {
        Time::from_micros(self.now.micros().saturating_add((span.seconds() * 1e6).ceil() as i64))
    }

    /// Whether a plan in hand serves when a search runs out of allowance.
    fn is_hurried(&self) -> bool {
        self.sharing.is_none_or(|sharing| !sharing.is_patient)
    }

    fn names(&self, route: &Route) -> Vec<Name> {
        route.actions().map(|action| self.book.play(action).name.clone()).collect()
    }

    #[inline(always)]
    fn tell(
        &mut self,
        episode: &Episode,
        what: (Decision, Reason),
        action: Option<ActionId>,
        figures: Figures,
    ) {
        self.announce((&episode.aim, episode.pei()), what, action, figures);
    }

    #[inline(always)]
    fn announce(
        &mut self,
        (goal, pei): (&Name, f64),
        what: (Decision, Reason),
        action: Option<ActionId>,
        figures: Figures,
    ) {
        let (decision, reason) = what;
        let action = action.map(|action| self.book.play(action).name.clone());
        let event =
            Event { at: self.now, goal: goal.clone(), decision, reason, action, pei, figures };
        self.events.push(event);
        self.events.last().into_iter().for_each(trace);
    }
}

#[inline(never)]
fn trace(event: &Event) {
    let Event { goal, decision, action, pei, .. } = event;
    tracing::debug!(%goal, ?decision, action = action.as_deref(), pei, "{}", event.why());
}
