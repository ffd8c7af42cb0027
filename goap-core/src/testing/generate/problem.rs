use std::fmt;

use super::{
    actions::Toll,
    world::{Entry, World},
};
use crate::{
    Action, ActionId, ActionRef, Condition, Goal, Host, ModelError, Multipliers, Query, State,
};

/// A random domain and goal, with queries to put to them. Its `Debug` form lists all of it.
#[derive(Clone)]
pub struct Problem {
    goal: Goal,
    starts: Vec<State>,
    multipliers: Multipliers,
    disabled: Vec<ActionId>,
    entries: Vec<Entry>,
    invariant: Condition,
}

impl Problem {
    /// The parts of the world are dealt to the groups of `kept` in turn.
    pub(super) fn new(world: &World, kept: &[bool]) -> Result<Self, ModelError> {
        let mut kept = kept.iter().copied().cycle();
        let mut keep = || kept.next().unwrap_or(true);
        let is_learning = keep();
        let mut changes: Vec<_> = world.starts.iter().filter(|_| keep()).collect();
        changes.extend(world.starts.first().filter(|_| changes.is_empty()));
        let invariant = Condition::all(world.invariants.iter().filter(|_| keep()).cloned());
        let entries: Vec<_> = world.entries.iter().filter(|_| keep()).cloned().collect();

        let actions = entries.iter().map(|entry| entry.action.clone());
        let domain = world.facts.clone().actions(actions).invariant(invariant.clone()).build()?;
        let (mut multipliers, mut disabled) = (Multipliers::new(&domain), Vec::new());
        for (action, entry) in domain.actions().zip(&entries) {
            if is_learning {
                multipliers.set(action.id(), entry.learned.0)?;
                multipliers.set_cost_scale(action.id(), entry.learned.1)?;
            }
            disabled.extend(entry.is_disabled.then_some(action.id()));
        }
        let starts = changes.into_iter().map(|changes| {
            let start = domain.initial_state();
            changes.iter().try_fold(start, |state, (fact, value)| state.with(fact, value.clone()))
        });
        let (goal, starts) = (domain.goal(world.goal.clone())?, starts.collect::<Result<_, _>>()?);
        Ok(Self { goal, starts, multipliers, disabled, entries, invariant })
    }

    /// The goal, and through it the domain.
    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    /// Visits the query from each start state, complete with its learned costs, switched-off
    /// actions, veto and data.
    ///
    /// # Errors
    /// The first error of `visit`.
    pub fn for_each_query<T, E>(
        &self,
        mut visit: impl FnMut(Query<'_>) -> Result<T, E>,
    ) -> Result<Vec<T>, E> {
        let veto = |action: ActionRef<'_>| self.entries[action.id().index()].is_vetoed;
        let mut host = Host::new().data(&Toll(0.5));
        if self.entries.iter().any(|entry| entry.is_vetoed) {
            host = host.veto(&veto);
        }
        let is_learning = self.multipliers != Multipliers::new(self.goal.domain());
        let queries = self.starts.iter().map(|start| {
            let query = self.goal.query(start).disabled(&self.disabled).host(host);
            if is_learning { query.multipliers(&self.multipliers) } else { query }
        });
        queries.map(&mut visit).collect()
    }
}

impl fmt::Debug for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\ngoal: {}\ninvariant: {}", self.goal.condition(), self.invariant)?;
        for start in &self.starts {
            let values: Vec<_> = start.iter().map(|(k, value)| format!("{k}={value}")).collect();
            writeln!(f, "start: {}", values.join(" "))?;
        }
        for (action, entry) in self.goal.domain().actions().zip(&self.entries) {
            write_action(f, &entry.action)?;
            let learned = self.multipliers.of(action.id());
            write!(f, "; multiplier {}, scale {}", learned.multiplier, learned.scale)?;
            f.write_str(if entry.is_disabled { "; disabled" } else { "" })?;
            f.write_str(if entry.is_vetoed { "; vetoed\n" } else { "\n" })?;
        }
        Ok(())
    }
}

fn write_action(f: &mut fmt::Formatter<'_>, action: &Action) -> fmt::Result {
    let terms = &action.terms;
    write!(f, "{}: requires {}", terms.name, action.precondition)?;
    for effect in &action.effects {
        write!(f, "; {:?} {} {}", effect.verb, effect.fact, effect.operand)?;
        if effect.when != Condition::default() {
            write!(f, " when {}", effect.when)?;
        }
    }
    write!(f, "; cost {}, benefit {}, failure {}", terms.cost, terms.benefit, terms.failure_cost)?;
    for (condition, penalty) in &action.preferences {
        write!(f, "; {penalty} more unless {condition}")?;
    }
    for (condition, extra) in &action.surcharges {
        write!(f, "; {extra} more when {condition}")?;
    }
    for (fact, origin, rate) in &action.rates {
        write!(f, "; {rate} × |{fact} − {origin}|")?;
    }
    action.cost_function.iter().try_for_each(|function| write!(f, "; {function:?}"))
}
