//! All of an agent that changes.

use goap_cbr::{Name, Time};
use goap_core::{ActionId, FactId, Goal, State};
use serde::{Deserialize, Serialize};

use crate::{
    Reason,
    aim::Pursuit,
    belief::Belief,
    episode::{Doubt, Episode},
    features::Features,
    turn::Suspended,
};

const MAX_SUSPENDED: usize = 16;

#[derive(Clone, Debug)]
pub struct Mind {
    pub belief: Belief,
    pub features: Features,
    pub pursuits: Box<[Pursuit]>,
    pub episode: Option<Box<Episode>>,
    /// The state when the action under way started.
    pub before: Option<Box<State>>,
    pub terms: Option<Box<Terms>>,
    pub suspended: Box<[Suspended]>,
    pub attention: Attention,
}

/// When there is something to decide, unless the host says more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attention {
    Now,
    /// Now, and a scheduler has seen how urgently.
    Queued,
    Later {
        /// The last time there is stands for never, which keeps agents small.
        at: Time,
        /// Its running action claims a resource, or else its next one does.
        has_stake: bool,
    },
}

#[inline]
pub fn never() -> Time {
    Time::from_micros(i64::MAX)
}

/// What the host has laid down for this agent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    pub forbidden: Vec<ActionId>,
    pub unavailable: Vec<ActionId>,
    pub costs: Vec<(ActionId, f64)>,
    pub oracle: Option<(usize, f64)>,
}

/// Changes the length of a list that is boxed to keep agents small.
pub fn edit<T>(list: &mut Box<[T]>, change: impl FnOnce(&mut Vec<T>)) {
    let mut items = std::mem::take(list).into_vec();
    change(&mut items);
    *list = items.into();
}

impl Mind {
    /// Follows up a fact that has changed.
    pub fn notice(&mut self, fact: FactId) {
        self.notice_change(|goal, _| goal.depends_on(fact));
    }

    /// Follows up a change. `bears_on` is given each goal, and the present belief.
    #[inline]
    pub fn notice_change(&mut self, bears_on: impl Fn(&Goal, &State) -> bool) {
        let (mut matters, mut matters_now) = (false, false);
        let is_affected = |pursuit: &&mut Pursuit| bears_on(&pursuit.aim.goal, &self.belief.state);
        for pursuit in self.pursuits.iter_mut().filter(is_affected) {
            pursuit.wake();
            matters = true;
            matters_now |=
                self.episode.as_ref().is_some_and(|episode| episode.aim == pursuit.aim.spec.name);
        }
        if matters {
            self.attention = Attention::Now;
            self.suspended.iter_mut().for_each(|search| search.outdated = true);
        }
        if let Some(episode) = self.episode.as_mut().filter(|_| matters_now) {
            episode.unchecked = true;
        }
    }

    /// The costs or the rules have changed, so that plans and searches are in doubt.
    pub fn rethink(&mut self) {
        // Those among other actions than are allowed now may never be asked for again.
        let surplus = self.suspended.len().saturating_sub(MAX_SUSPENDED);
        edit(&mut self.suspended, |all| drop(all.drain(..surplus)));
        self.suspended.iter_mut().for_each(Suspended::reprice);
        self.pursuits.iter_mut().for_each(Pursuit::wake);
        self.attention = Attention::Now;
        if let Some(episode) = &mut self.episode {
            episode.unchecked = true;
            episode.doubt(Doubt::Changed(Reason::WorldChanged));
        }
    }

    /// What was learned may price the plan otherwise now. A running action is left in peace.
    pub fn notice_features(&mut self) {
        if let Some(episode) = &mut self.episode {
            episode.doubt(Doubt::Changed(Reason::WorldChanged));
            if episode.under_way.is_none() {
                self.attention = Attention::Now;
            }
        }
    }

    pub fn is_unavailable(&self, action: ActionId) -> bool {
        self.terms.as_ref().is_some_and(|terms| terms.unavailable.contains(&action))
    }

    pub fn pursuit(&self, aim: &Name) -> Option<&Pursuit> {
        self.pursuits.iter().find(|pursuit| pursuit.aim.spec.name == *aim)
    }

    pub fn pursuit_mut(&mut self, aim: &Name) -> Option<&mut Pursuit> {
        self.pursuits.iter_mut().find(|pursuit| pursuit.aim.spec.name == *aim)
    }
}
