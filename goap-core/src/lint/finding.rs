use std::fmt;

use serde::Serialize;

/// One thing that a [`Lint`](crate::Lint) found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// How sure it is that something is wrong.
    pub severity: Severity,
    /// What was found.
    pub kind: Slip,
    /// The name of the goal, the fact or the action that it is about.
    pub subject: String,
    /// The symbol that was probably meant, or the cheaper twin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub likely: Option<String>,
    /// All of that, in a sentence.
    pub message: String,
}

/// How sure it is that a [`Finding`] is a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// The model cannot work as it is written.
    Error,
    /// It is a mistake, unless sensors or another start state make up for it.
    Warning,
    /// It is often meant.
    Note,
}

/// The kinds of [`Finding`], causes before their consequences.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Slip {
    /// A fact is tested for a symbol that nothing gives it, or is given one in the wrong case.
    StraySymbol,
    /// A goal has no plan from the start state.
    UnreachableGoal,
    /// The search for a goal's plan reached its limit.
    UndecidedGoal,
    /// An action's precondition holds in no state at all.
    Contradiction,
    /// An action can run in no state that follows from the start.
    NeverRuns,
    /// Nothing sets or reads a fact.
    UnusedFact,
    /// A fact is read, but no action sets it.
    NeverSet,
    /// A fact is set, but nothing reads it.
    NeverRead,
    /// A cheaper action has the same effects, and can run whenever this one can.
    CheaperTwin,
}

impl Finding {
    /// A finding with no [`likely`](Self::likely) word.
    pub fn new(kind: Slip, severity: Severity, subject: &str, message: String) -> Self {
        Self { severity, kind, subject: subject.into(), likely: None, message }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.severity, self.message)
    }
}
