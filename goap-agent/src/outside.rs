//! For code that plans or records without an agent, and must agree with one.

use goap_cbr::Context;
use goap_core::{ActionId, ActionRef, State};

use crate::{Playbook, situation::describe_arguments};

impl Playbook {
    /// The features that an agent records and plans with in this state, given the host's own.
    pub fn situation(&self, state: &State, host: &Context) -> Context {
        let mut situation = Context::new();
        self.0.describe(state, host.iter(), &mut situation);
        situation
    }

    /// Adds the features that an agent gives each attempt at this action: its arguments.
    #[doc(hidden)]
    pub fn describe_attempt(action: ActionRef<'_>, features: &mut Context) {
        describe_arguments(action, features);
    }

    /// The finer actions below [`max_depth`](crate::Settings::max_depth), which are never used.
    #[doc(hidden)]
    pub fn too_deep(&self) -> Vec<ActionId> {
        let is_too_deep = |&action: &_| self.0.play(action).depth > self.0.settings.max_depth;
        self.0.held_back.iter().copied().filter(is_too_deep).collect()
    }
}
