//! The keys that only an agent reads: an action's handling, and goals with their terms.

use goap_agent::{Aim, Handling};
use goap_cbr::Span;
use goap_core::{Condition, ModelError, Place, Value};

use super::{
    condition,
    scope::{Scope, each},
};
use crate::{
    file::{self, MAIN_GOAL, Scalar},
    mistake::{Checked, Mistake, Under},
};

const MAX_GOALS: usize = 1000;

/// How an agent treats one action.
#[derive(Clone, Debug)]
pub struct Handled {
    /// The action's place in the domain.
    pub action: usize,
    /// The place in `actions` of the entry that gave it.
    pub entry: usize,
    pub handling: Handling,
    pub finer: Vec<String>,
}

/// `None` for an action with none of these keys.
pub fn handling(
    scope: &mut Scope<'_>,
    written: &file::Action,
    entry: usize,
    action: usize,
) -> Checked<Option<Handled>> {
    let mut handling = Handling::new();
    if let Some(time) = &written.timeout {
        handling = handling.timeout(span(scope, time).under("timeout")?);
    }
    if let Some(time) = &written.settling_time {
        handling = handling.settling_time(span(scope, time).under("settling_time")?);
    }
    if let Some(given) = &written.uninterruptible
        && flag(scope, given).under("uninterruptible")?
    {
        handling = handling.uninterruptible();
    }
    if let Some(given) = &written.needs_approval
        && flag(scope, given).under("needs_approval")?
    {
        handling = handling.needs_approval();
    }
    let claims = each(&written.claims, |name| scope.text(name)).under("claims")?;
    let handling = claims.into_iter().fold(handling, Handling::claims);
    let finer = each(&written.finer, |name| scope.text(name)).under("finer")?;
    let is_plain = finer.is_empty() && handling == Handling::new();
    Ok((!is_plain).then_some(Handled { action, entry, handling, finer }))
}

fn span(scope: &mut Scope<'_>, time: &Scalar) -> Checked<Span> {
    scope.value(&time.0)?.to_string().parse().map_err(Mistake::new)
}

fn flag(scope: &mut Scope<'_>, given: &Scalar) -> Checked<bool> {
    match scope.value(&given.0)? {
        Value::Flag(flag) => Ok(flag),
        other => {
            Err(Mistake::new(format!("found {:?}, expected true or false", other.to_string())))
        }
    }
}

/// One aim for each entry of `goals`. `main` is the condition of the one without a name.
pub fn aims(goals: &[file::Goal], main: &Condition) -> Checked<Vec<Aim>> {
    if goals.len() > MAX_GOALS {
        return Err(Mistake::new(format!("there are more than {MAX_GOALS} goals")).in_key());
    }
    let check_and_lower = |(index, goal): (usize, &file::Goal)| {
        if goals[..index].iter().any(|earlier| earlier.name() == goal.name()) {
            let message = format!("two goals are named `{}`", goal.name());
            return Err(Mistake::new(message)).under("name").under(index);
        }
        aim(goal, main, None).under(index)
    };
    goals.iter().enumerate().map(check_and_lower).collect()
}

pub fn aim(goal: &file::Goal, main: &Condition, sought: Option<&ModelError>) -> Checked<Aim> {
    let condition = match (goal.name(), &goal.reach) {
        (MAIN_GOAL, None) => main.clone(),
        (MAIN_GOAL, Some(_)) => {
            let message = "a goal with `reach` needs a `name`, other than `goal`";
            return Err(Mistake::new(message).in_key()).under("reach");
        }
        (name, None) => {
            let message = format!("goal `{name}` needs `reach`, the condition to reach");
            return Err(Mistake::new(message)).under("name");
        }
        (_, Some(reach)) => goal_condition("reach", reach, sought)?,
    };
    let mut aim = Aim::new(goal.name(), condition).priority(goal.priority.unwrap_or(1.0));
    aim = goal.value.into_iter().fold(aim, Aim::value);
    aim = goal.budget.into_iter().fold(aim, Aim::budget);
    Ok(if goal.emergency { aim.emergency() } else { aim })
}

pub fn goal_condition(
    key: &str,
    written: &file::Condition,
    sought: Option<&ModelError>,
) -> Checked<Condition> {
    goal_in(&mut Scope::new(sought), key, written)
}

pub fn goal_in(scope: &mut Scope<'_>, key: &str, written: &file::Condition) -> Checked<Condition> {
    let is_here = |place: &Place| *place == Place::Goal;
    scope.section(key, is_here, |scope| condition::lower(scope, written))
}
