//! Says why there is no plan.

use std::fmt;

use serde::Serialize;

use super::{Reach, Unmet, blame::Blame, unmet::listed};
use crate::{State, goal::Compiled, search::Losses};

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
    /// The symbol that was probably meant, where no action gives the one that is wanted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub likely: Option<String>,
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
        let (task, blame) = (&goal.task, Blame::new(goal, start, costs));
        let blockers = if !task.domain.0.invariant.holds(start) {
            blame.broken_invariant()
        } else if !reach.reaches_goal(task) {
            blame.unreachable(reach)
        } else if losses.broke_invariant {
            [blame.conflict(), blame.invariant()].concat()
        } else {
            blame.conflict()
        };
        Self { blockers }
    }
}

impl fmt::Display for Blocker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let who = self.needed_by.as_ref().map_or("the goal".into(), |action| format!("`{action}`"));
        let quoted: Vec<_> = self.providers.iter().map(|action| format!("`{action}`")).collect();
        let (unmet, providers) = (&self.unmet, listed(&quoted));
        match self.cause {
            Cause::NoProvider => {
                write!(f, "{who} needs {unmet}, which no action gives")?;
                self.likely.iter().try_for_each(|likely| write!(f, " (did you mean `{likely}`?)"))
            }
            Cause::ProvidersOff => {
                write!(f, "{who} needs {unmet} from {providers}, switched off or vetoed")
            }
            Cause::ProvidersBlocked => {
                write!(f, "{who} needs {unmet} from {providers}, which cannot run")
            }
            Cause::ProvidersFallShort => {
                write!(f, "{who} needs {unmet}, beyond what {providers} can reach")
            }
            Cause::Conflict if self.needed_by.is_some() => write!(f, "{who} needs {unmet}"),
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
