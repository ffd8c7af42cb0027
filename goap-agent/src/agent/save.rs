//! An agent as data, by names rather than ids, so that it outlives its domain.

use std::collections::BTreeMap;

use goap_cbr::Name;
use goap_core::{ActionId, Condition, Domain, State, Value};
use serde::{Deserialize, Serialize};

use crate::{
    Agent, AgentError, Aim, Playbook, Reason,
    aim::{Pursuit, Standing},
    belief::{Belief, Sensed},
    episode::Episode,
    features::Features,
    mind::{Terms, edit},
};

const FORMAT: u32 = 1;

type Facts = BTreeMap<String, Value<'static>>;

/// An agent at any point, even in the middle of an action. It needs a self-describing format,
/// such as JSON, RON or CBOR. What it has learned is in its [`Memory`](crate::Memory), not here.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedAgent {
    format: u32,
    state: Facts,
    sensed: BTreeMap<String, Sensed>,
    before: Option<Facts>,
    context: Features,
    aims: Vec<SavedAim>,
    episode: Option<Episode>,
    terms: Option<Terms>,
    /// The names behind the ids in `episode` and `terms`.
    actions: Vec<(ActionId, Name)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedAim {
    aim: Aim,
    /// It was the playbook's, so a new playbook's aim of that name replaces it.
    shared: bool,
    priority: f64,
    standing: Standing,
}

fn facts(state: &State) -> Facts {
    state.iter().map(|(name, value)| (name.into(), value.into_owned())).collect()
}

/// Facts that the domain has lost, or that changed their kind, are left out.
fn restore(facts: &Facts, playbook: &Playbook) -> State {
    let mut state = playbook.domain().initial_state();
    for fact in playbook.domain().facts() {
        if let Some(value) = facts.get(playbook.domain().fact_name(fact)) {
            state.set(fact, value.clone()).ok();
        }
    }
    state
}

impl Terms {
    /// Keeps the actions for which `visit` says so.
    fn retain_actions(&mut self, mut visit: impl FnMut(&mut ActionId) -> bool) {
        self.forbidden.retain_mut(&mut visit);
        self.unavailable.retain_mut(&mut visit);
        self.costs.retain_mut(|(action, _)| visit(action));
    }
}

impl Agent {
    /// The agent as data that serde can write.
    pub fn save(&self) -> SavedAgent {
        let (mind, book) = (&self.mind, &self.playbook.0);
        let (mut episode, mut terms) =
            (mind.episode.as_deref().cloned(), mind.terms.as_deref().cloned());
        let mut actions = BTreeMap::new();
        let mut note = |action: &mut ActionId| {
            actions.insert(*action, book.play(*action).name.clone());
            true
        };
        if let Some(episode) = &mut episode {
            episode.retain_actions(&mut note);
        }
        if let Some(terms) = &mut terms {
            terms.retain_actions(&mut note);
        }
        let sensed = book
            .domain
            .facts()
            .map(|fact| (book.domain.fact_name(fact).to_owned(), mind.belief.sensed(fact)));
        let aims = mind.pursuits.iter().map(|pursuit| SavedAim {
            aim: pursuit.aim.spec.clone(),
            shared: book.aims.iter().any(|aim| aim.spec == pursuit.aim.spec),
            priority: pursuit.priority,
            standing: pursuit.standing,
        });
        SavedAgent {
            format: FORMAT,
            state: facts(self.state()),
            sensed: sensed.filter(|(_, sensed)| *sensed != Sensed::Never).collect(),
            before: mind.before.as_deref().map(facts),
            context: mind.features.clone(),
            aims: aims.collect(),
            episode,
            terms,
            actions: actions.into_iter().collect(),
        }
    }

    /// Goes on from a save. The playbook may have changed since: the plan is then checked, and
    /// mended if need be. If the aim or the action under way no longer exists, the episode is
    /// dropped, and [`action`](Self::action) gives `None`.
    ///
    /// # Errors
    /// The save is of a later format, or one of the agent's own aims does not fit the domain.
    pub fn resume(playbook: &Playbook, saved: &SavedAgent) -> Result<Self, AgentError> {
        if saved.format != FORMAT {
            return Err(AgentError::UnknownFormat(saved.format));
        }
        let (mut agent, domain) = (Self::new(playbook), playbook.domain());
        let mind = &mut agent.mind;
        mind.belief = Belief::new(restore(&saved.state, playbook));
        for fact in domain.facts() {
            mind.belief.mark(
                fact,
                saved.sensed.get(domain.fact_name(fact)).copied().unwrap_or(Sensed::Never),
            );
        }
        mind.features = saved.context.clone();
        for old in &saved.aims {
            let mut index =
                mind.pursuits.iter().position(|pursuit| pursuit.aim.spec.name == old.aim.name);
            if !old.shared {
                let own = Pursuit::new(old.aim.clone().compile(domain)?);
                match index {
                    Some(index) => mind.pursuits[index] = own,
                    None => edit(&mut mind.pursuits, |all| all.push(own)),
                }
                index = index.or(Some(mind.pursuits.len() - 1));
            }
            if let Some(pursuit) = index.map(|index| &mut mind.pursuits[index]) {
                // The domain may offer a plan now that it did not then.
                pursuit.standing = match old.standing {
                    Standing::Blocked { reason: Reason::NoPlan } => Standing::Open,
                    standing => standing,
                };
                pursuit.priority =
                    if old.priority == old.aim.priority { pursuit.priority } else { old.priority };
            }
        }

        let known = saved
            .actions
            .iter()
            .filter_map(|(old, name)| Some((*old, domain.action(name).ok()?.id())));
        let known: BTreeMap<_, _> = known.collect();
        let mut relink =
            |action: &mut ActionId| known.get(action).map(|new| *action = *new).is_some();
        mind.terms = saved.terms.clone().map(Box::new);
        mind.terms.iter_mut().for_each(|terms| terms.retain_actions(&mut relink));
        let goes_on = |episode: &Episode| {
            mind.pursuits.iter().any(|pursuit| pursuit.aim.spec.name == episode.aim)
                && episode
                    .under_way
                    .as_ref()
                    .is_none_or(|step| known.contains_key(&step.leg.action))
        };
        if let Some(mut episode) = saved.episode.clone().filter(goes_on) {
            episode.retain_actions(&mut relink);
            episode.unverified = true;
            mind.before = saved.before.as_ref().map(|before| Box::new(restore(before, playbook)));
            mind.episode = Some(Box::new(episode));
        }
        Ok(agent)
    }

    /// Moves the agent to another playbook, as [`resume`](Self::resume) would.
    ///
    /// # Errors
    /// As for `resume`; the agent is then unchanged.
    pub fn adopt(&mut self, playbook: &Playbook) -> Result<(), AgentError> {
        *self = Self::moved_to(playbook, &self.save())?;
        Ok(())
    }

    fn moved_to(playbook: &Playbook, saved: &SavedAgent) -> Result<Self, AgentError> {
        let mut agent = Self::resume(playbook, saved)?;
        agent.mind.rethink();
        Ok(agent)
    }

    /// This agent in a new compilation of a PDDL task, whose goal was worded as `old`.
    ///
    /// # Errors
    /// Another aim, or a handling, does not fit the domain.
    #[doc(hidden)]
    pub fn recompiled(
        &self,
        domain: &Domain,
        old: &Condition,
        new: &Condition,
    ) -> Result<Self, AgentError> {
        let (mut playbook, mut saved) = (self.playbook.rebuild(domain), self.save());
        let aims = saved.aims.iter_mut().map(|saved| &mut saved.aim).chain(playbook.aims_mut());
        aims.filter(|aim| aim.condition == *old).for_each(|aim| aim.condition = new.clone());
        Self::moved_to(&playbook.build()?, &saved)
    }
}
