//! How an agent treats each action.

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use goap_cbr::{Context, Name, Span};
use goap_core::{ActionId, Domain};

use crate::AgentError;

/// How an agent treats one action while it runs, and when it fails.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Handling {
    timeout: Option<Span>,
    settling_time: Option<Span>,
    uninterruptible: bool,
    needs_approval: bool,
    finer: Vec<String>,
    claims: Vec<Name>,
}

impl Handling {
    /// No timeout, no settling time, interruptible, no finer actions and no claims.
    pub fn new() -> Self {
        Self::default()
    }

    /// After this long, a `Duration` or so many [`Span::ticks`], the action is stopped, and counts
    /// as failed.
    pub fn timeout(mut self, timeout: impl Into<Span>) -> Self {
        self.timeout = Some(timeout.into());
        self
    }

    /// How long after a reported success the sensors may take to show its effects.
    pub fn settling_time(mut self, time: impl Into<Span>) -> Self {
        self.settling_time = Some(time.into());
        self
    }

    /// Nothing but its timeout stops it.
    pub fn uninterruptible(mut self) -> Self {
        self.uninterruptible = true;
        self
    }

    /// Each attempt waits for approval, whatever its declared risk. PDDL has no way to declare one.
    pub fn needs_approval(mut self) -> Self {
        self.needs_approval = true;
        self
    }

    /// Actions, or whole schemas, that reach its effects another way. The agent holds them back
    /// until this action fails, or until there is no plan without them.
    pub fn finer(mut self, actions: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.finer.extend(actions.into_iter().map(Into::into));
        self
    }

    /// It holds this scarce resource while it runs. Among the agents of one
    /// [`Scheduler`](crate::Scheduler), only so many can at once: one, unless that is told otherwise.
    pub fn claims(mut self, resource: impl Into<Name>) -> Self {
        self.claims.push(resource.into());
        self
    }
}

/// A [`Handling`], resolved.
#[derive(Clone, Debug, Default)]
pub(crate) struct Play {
    pub name: Name,
    pub timeout: Option<Span>,
    pub settling_time: Option<Span>,
    pub uninterruptible: bool,
    pub needs_approval: bool,
    /// In order of id, and shared by the instances of a schema.
    pub finer: Arc<[ActionId]>,
    pub claims: Vec<Name>,
    /// 0 unless it is a finer action of another.
    pub depth: u32,
    /// The features of an attempt, once they have been needed.
    pub arguments: OnceLock<Context>,
}

impl Play {
    fn add(&mut self, handling: &Handling, finer: &Arc<[ActionId]>) {
        self.timeout = handling.timeout.or(self.timeout);
        self.settling_time = handling.settling_time.or(self.settling_time);
        self.uninterruptible |= handling.uninterruptible;
        self.needs_approval |= handling.needs_approval;
        if self.finer.is_empty() {
            self.finer = Arc::clone(finer);
        } else if !finer.is_empty() {
            self.finer = in_order([&self.finer[..], finer].concat());
        }
        self.claims.extend_from_slice(&handling.claims);
        self.claims.sort_unstable();
        self.claims.dedup();
    }
}

pub(crate) fn plays(
    domain: &Domain,
    handlings: &[(String, Handling)],
) -> Result<Vec<Play>, AgentError> {
    let mut plays: Vec<_> = domain
        .actions()
        .map(|action| Play { name: action.name().into(), ..Play::default() })
        .collect();
    if handlings.is_empty() {
        return Ok(plays);
    }
    let mut schemas: BTreeMap<_, Vec<_>> = BTreeMap::new();
    domain
        .actions()
        .for_each(|action| schemas.entry(action.schema()).or_default().push(action.id()));
    let find = |name: &str| match schemas.get(name) {
        Some(instances) => Ok(instances.clone()),
        None => domain.action(name).map(|action| vec![action.id()]),
    };
    for (name, handling) in handlings {
        let finer: Vec<_> =
            handling.finer.iter().map(|name| find(name)).collect::<Result<_, _>>()?;
        let finer = in_order(finer.concat());
        for action in find(name)? {
            plays[action.index()].add(handling, &finer);
        }
    }
    set_depths(&mut plays)?;
    Ok(plays)
}

fn in_order(mut actions: Vec<ActionId>) -> Arc<[ActionId]> {
    actions.sort_unstable();
    actions.dedup();
    actions.into()
}

fn set_depths(plays: &mut [Play]) -> Result<(), AgentError> {
    // Levels are peeled off from the coarsest, so an action gets the least depth that it has.
    let mut parents = vec![0_usize; plays.len()];
    plays.iter().flat_map(|play| play.finer.iter()).for_each(|action| parents[action.index()] += 1);
    let mut ready: Vec<_> = (0..plays.len()).filter(|&action| parents[action] == 0).collect();
    while let Some(action) = ready.pop() {
        let depth = plays[action].depth + 1;
        for finer in Arc::clone(&plays[action].finer).iter().map(|finer| finer.index()) {
            let known = &mut plays[finer].depth;
            *known = if *known == 0 { depth } else { depth.min(*known) };
            parents[finer] -= 1;
            ready.extend((parents[finer] == 0).then_some(finer));
        }
    }
    match plays.iter().zip(parents).find(|(play, parents)| *parents > 0 && !play.finer.is_empty()) {
        Some((play, _)) => Err(AgentError::CircularDecomposition(play.name.to_string())),
        None => Ok(()),
    }
}
