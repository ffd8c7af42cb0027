//! The steps that an agent has left.

use goap_core::{ActionId, Plan};
use serde::{Deserialize, Serialize};

/// One step of a plan, as it was priced.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leg {
    pub action: ActionId,
    pub declared: f64,
    pub expected: f64,
    pub multiplier: f64,
}

/// Steps to the goal, the last one first. Each is kept with the declared cost from there on, which
/// every step asks for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Leg>", into = "Vec<Leg>")]
pub struct Route(Vec<(Leg, f64)>);

impl Route {
    pub fn of(plan: &Plan) -> Self {
        let legs = plan.steps().rev().map(|step| Leg {
            action: step.action.id(),
            declared: step.cost.declared(),
            expected: step.cost.total,
            multiplier: step.cost.multiplier,
        });
        legs.collect()
    }

    /// In the order in which they are to be taken.
    pub fn legs(&self) -> impl DoubleEndedIterator<Item = &Leg> + ExactSizeIterator + Clone {
        self.0.iter().rev().map(|(leg, _)| leg)
    }

    pub fn actions(&self) -> impl DoubleEndedIterator<Item = ActionId> + Clone {
        self.legs().map(|leg| leg.action)
    }

    pub fn next(&self) -> Option<ActionId> {
        self.actions().next()
    }

    pub fn take_next(&mut self) -> Option<Leg> {
        self.0.pop().map(|(leg, _)| leg)
    }

    pub fn put_first(&mut self, leg: Leg) {
        self.0.push((leg, self.declared() + leg.declared));
    }

    pub fn declared(&self) -> f64 {
        self.0.last().map_or(0.0, |&(_, to_go)| to_go)
    }

    pub fn expected(&self) -> f64 {
        self.0.iter().fold(0.0, |sum, (leg, _)| sum + leg.expected)
    }

    /// Keeps the actions for which `visit` says so.
    pub fn retain_actions(&mut self, mut visit: impl FnMut(&mut ActionId) -> bool) {
        let legs = self.legs().rev().copied();
        *self = legs.filter_map(|mut leg| visit(&mut leg.action).then_some(leg)).collect();
    }
}

/// From the last step to the first.
impl FromIterator<Leg> for Route {
    fn from_iter<I: IntoIterator<Item = Leg>>(legs: I) -> Self {
        let legs = legs.into_iter();
        let mut route = Self(Vec::with_capacity(legs.size_hint().0));
        legs.for_each(|leg| route.put_first(leg));
        route
    }
}

impl From<Vec<Leg>> for Route {
    fn from(legs: Vec<Leg>) -> Self {
        legs.into_iter().collect()
    }
}

impl From<Route> for Vec<Leg> {
    fn from(route: Route) -> Self {
        route.legs().rev().copied().collect()
    }
}
