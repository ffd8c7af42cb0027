//! Says why there is no plan.

use std::{collections::VecDeque, fmt};

use serde::Serialize;

use super::{Reach, Unmet, unmet::listed};
use crate::{
    ActionRef, State,
    goal::Compiled,
    search::Losses,
    task::{AtomId, OpId},
};

/// Enough to show a chain of causes, and few enough to read.
const MAX_BLOCKERS: usize = 24;

/// The proof that a goal cannot be reached: the facts in the way, from the goal backwards.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Impossible {
    blockers: Vec<Blocker>,
}

/// One condition that stands in the way.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Blocker {
    /// The fact, as wanted and as it is in the start state.
    #[serde(flatten)]
    pub unmet: Unmet,
    /// The action that needs it; `None` for the goal or an invariant.
    pub needed_by: Option<String>,
    /// Why it stays unmet.
    pub cause: Cause,
    /// The actions that work toward it.
    pub providers: Vec<String>,
}

/// Why a [`Blocker`] stays unmet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// No action works toward it.
    NoProvider,
    /// Its providers are all switched off or vetoed.
    ProvidersOff,
    /// Its providers cannot run, for reasons that other blockers give.
    ProvidersBlocked,
    /// Its providers run, but cannot take the fact that far.
    ProvidersFallShort,
    /// The search tried every sequence of steps, and none meets it with the rest of the goal.
    Conflict,
    /// It is an invariant that the start state breaks.
    BrokenInvariant,
    /// It is an invariant that ruled some steps out.
    Invariant,
}

impl Impossible {
    /// The facts in the way. There are none only if the goal is a choice among no alternatives.
    pub fn blockers(&self) -> &[Blocker] {
        &self.blockers
    }

    #[cold]
    pub(crate) fn new(
        goal: &Compiled,
        start: &State,
        reach: &Reach,
        costs: &[f64],
        losses: Losses,
    ) -> Self {
        let (task, strangers) = (&goal.task, &goal.strangers);
        let invariant = &task.domain.0.invariant;
        let bare = |unmet, cause| Blocker { unmet, needed_by: None, cause, providers: Vec::new() };
        let mut blockers = Vec::new();
        if !invariant.holds(start) {
            let broken = Unmet::all(invariant, start, strangers).into_iter();
            blockers.extend(broken.map(|unmet| bare(unmet, Cause::BrokenInvariant)));
        } else if reach.reaches_goal(task) {
            goal.formula.for_each_test(&mut |test| {
                let atom = task.tests.iter().position(|known| known == test);
                let providers = atom
                    .map(|atom| names(goal, task.achievers(atom as AtomId)))
                    .unwrap_or_default();
                if blockers.len() < MAX_BLOCKERS {
                    blockers.push(Blocker {
                        providers,
                        ..bare(Unmet::new(test, start, strangers), Cause::Conflict)
                    });
                }
            });
            if losses.broke_invariant {
                invariant.for_each_test(&mut |test| {
                    blockers.push(bare(Unmet::new(test, start, strangers), Cause::Invariant));
                });
            }
        } else {
            blockers = trace_back(goal, start, reach, costs);
        }
        Self { blockers }
    }
}

fn names(goal: &Compiled, ops: impl Iterator<Item = OpId>) -> Vec<String> {
    let mut actions: Vec<_> = ops.map(|op| goal.task.operator(op).action).collect();
    actions.dedup();
    actions
        .into_iter()
        .map(|action| ActionRef::new(&goal.task.domain, action).name().into())
        .collect()
}

/// Follows unreachable atoms from the goal to what their achievers lack.
fn trace_back(goal: &Compiled, start: &State, reach: &Reach, costs: &[f64]) -> Vec<Blocker> {
    let task = &goal.task;
    let wanted = task
        .goals
        .iter()
        .flat_map(|clause| &clause.atoms)
        .filter(|&&atom| !reach.atoms[atom as usize]);
    let mut queue: VecDeque<(AtomId, Option<OpId>)> = wanted.map(|&atom| (atom, None)).collect();
    let mut seen = vec![false; task.atoms.len()];
    let mut blockers = Vec::new();
    while let Some((atom, needed_by)) = queue.pop_front() {
        if std::mem::replace(&mut seen[atom as usize], true) {
            continue;
        }
        let mut cause =
            task.achievers(atom).next().map_or(Cause::NoProvider, |_| Cause::ProvidersOff);
        for op in task.achievers(atom).filter(|&op| costs[op as usize].is_finite()) {
            let operator = task.operator(op);
            let mut guards =
                operator.impacts.iter().filter(|impact| impact.var == task.atom(atom).var);
            let missing = (reach.first_missing(&operator.precondition.atoms))
                .or_else(|| guards.find_map(|impact| reach.first_missing(&impact.guard)));
            queue.extend(missing.map(|missing| (missing, Some(op))));
            if cause != Cause::ProvidersBlocked {
                cause = missing.map_or(Cause::ProvidersFallShort, |_| Cause::ProvidersBlocked);
            }
        }
        // The middle of a long chain says less than its root, so room is kept for roots.
        let room = if cause == Cause::ProvidersBlocked { MAX_BLOCKERS / 2 } else { MAX_BLOCKERS };
        if blockers.len() < room {
            blockers.push(Blocker {
                unmet: Unmet::new(&task.tests[atom as usize], start, &goal.strangers),
                needed_by: names(goal, needed_by.into_iter()).pop(),
                cause,
                providers: names(goal, task.achievers(atom)),
            });
        }
    }
    blockers
}

impl fmt::Display for Blocker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let who = self.needed_by.as_ref().map_or("the goal".into(), |action| format!("`{action}`"));
        let quoted: Vec<_> = self.providers.iter().map(|action| format!("`{action}`")).collect();
        let (unmet, providers) = (&self.unmet, listed(&quoted));
        match self.cause {
            Cause::NoProvider => write!(f, "{who} needs {unmet}, which no action gives"),
            Cause::ProvidersOff => {
                write!(f, "{who} needs {unmet} from {providers}, switched off or vetoed")
            }
            Cause::ProvidersBlocked => {
                write!(f, "{who} needs {unmet} from {providers}, which cannot run")
            }
            Cause::ProvidersFallShort => {
                write!(f, "{who} needs {unmet}, beyond what {providers} can reach")
            }
            Cause::Conflict if providers.is_empty() => unmet.fmt(f),
            Cause::Conflict => write!(f, "{unmet} from {providers}"),
            Cause::BrokenInvariant => write!(f, "the start state breaks the invariant {unmet}"),
            Cause::Invariant => write!(f, "while keeping the invariant {unmet}"),
        }
    }
}

impl fmt::Display for Impossible {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.blockers.first().map(|blocker| blocker.cause) {
            None => "the goal or an invariant can never hold",
            Some(Cause::Conflict) => "no sequence of steps meets the whole goal: ",
            Some(_) => "",
        })?;
        let lines: Vec<_> = self.blockers.iter().map(ToString::to_string).collect();
        f.write_str(&lines.join("; "))
    }
}
