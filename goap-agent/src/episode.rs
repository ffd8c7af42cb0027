//! The pursuit of one aim, from its first plan to its end.

use std::collections::BTreeSet;

use goap_cbr::{Case, Name, Time};
use goap_core::ActionId;
use serde::{Deserialize, Serialize};

use crate::{
    Ending, FailureClass, Reason, Recollection, Report, RetryOdds,
    features::Features,
    meter::Meter,
    route::{Leg, Route},
};

/// An action that has failed in this episode, and not worked since.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Trouble {
    pub action: ActionId,
    pub failures: u32,
    pub class: Option<FailureClass>,
    /// Its estimated success rate before the first of these failures.
    pub usual_rate: f64,
    /// The attempts that its next success is expected to take.
    pub attempts: f64,
    /// The chance that the very next one works.
    pub chance: f64,
    /// What this run of failures has shown, if the memory is not told as it goes.
    pub odds: Option<RetryOdds>,
}

/// The step that has been started. It is no longer part of the route.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnderWay {
    pub leg: Leg,
    pub phase: Phase,
    pub deadline: Option<Time>,
    pub report: Option<Report>,
    pub success_rate: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Running,
    Stopping { timed_out: bool },
    Settling,
}

/// What must be thought over before the next step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    #[default]
    None,
    Changed(Reason),
    Failed(ActionId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Approval {
    Asked(ActionId),
    Given(ActionId),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[expect(clippy::struct_excessive_bools, reason = "independent notes on the plan")]
pub struct Episode {
    pub aim: Name,
    pub route: Route,
    pub under_way: Option<UnderWay>,
    /// The host's features when the last step started.
    pub situation: Features,
    pub doubt: Doubt,
    /// The plan has not been checked since the world last changed.
    pub unchecked: bool,
    /// The plan has been weighed since the last step ended.
    pub vetted: bool,
    /// The plan was made for a domain that may have changed since.
    pub unverified: bool,
    /// The declared cost of the first plan.
    pub first_cost: f64,
    /// Attempts that were called off. They are bounded, or an episode could go on for ever.
    pub stops: u32,
    pub troubles: Vec<Trouble>,
    pub refused: Vec<ActionId>,
    /// Finer actions that it may use.
    pub opened: BTreeSet<ActionId>,
    pub approval: Option<Approval>,
    /// It ends like this as soon as nothing is under way.
    pub ending: Option<(Ending, Reason)>,
    pub breaks_invariant: bool,
    pub meter: Meter,
    /// Its first plan and its repairs, to be remembered if it goes well.
    pub harvest: Vec<Recollection>,
    /// Outcomes that wait for its end.
    pub unrecorded: Vec<Case>,
}

impl Episode {
    /// Keeps the doubt that says the most.
    pub fn doubt(&mut self, doubt: Doubt) {
        if matches!(self.doubt, Doubt::None | Doubt::Changed(Reason::WorldChanged))
            || matches!(doubt, Doubt::Failed(_))
        {
            self.doubt = doubt;
        }
    }

    pub fn trouble(&self, action: ActionId) -> Option<&Trouble> {
        self.troubles.iter().find(|trouble| trouble.action == action)
    }

    pub fn to_go(&self) -> f64 {
        self.route.declared() + self.under_way.as_ref().map_or(0.0, |step| step.leg.declared)
    }

    pub fn pei(&self) -> f64 {
        self.meter.pei(self.to_go())
    }

    /// Keeps the actions for which `visit` says so. The one under way must be among them.
    pub fn retain_actions(&mut self, mut visit: impl FnMut(&mut ActionId) -> bool) {
        self.under_way.take_if(|step| !visit(&mut step.leg.action));
        self.route.retain_actions(&mut visit);
        self.troubles.retain_mut(|trouble| visit(&mut trouble.action));
        self.refused.retain_mut(&mut visit);
        self.opened =
            self.opened.iter().copied().filter_map(|mut id| visit(&mut id).then_some(id)).collect();
        self.approval.take_if(|(Approval::Asked(action) | Approval::Given(action))| !visit(action));
        if let Doubt::Failed(action) = &mut self.doubt
            && !visit(action)
        {
            self.doubt = Doubt::Changed(Reason::WorldChanged);
        }
    }
}
