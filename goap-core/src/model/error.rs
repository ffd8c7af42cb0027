use std::fmt;

use super::{Comparison, Kind};

/// A mistake in a domain, a goal or a state: where it is, and what is wrong.
#[derive(Clone, PartialEq, thiserror::Error)]
#[error("{}{}", self.0.place, self.0.flaw)]
pub struct ModelError(Box<Details>);

#[derive(Clone, Debug, PartialEq)]
struct Details {
    place: Place,
    fact: Option<String>,
    flaw: Flaw,
}

impl ModelError {
    pub(crate) fn new(place: Place, fact: Option<&str>, flaw: Flaw) -> Self {
        Self(Box::new(Details { place, fact: fact.map(Into::into), flaw }))
    }

    /// Which declaration holds the mistake.
    pub fn place(&self) -> &Place {
        &self.0.place
    }

    /// The fact whose condition, effect or value holds the mistake.
    pub fn fact(&self) -> Option<&str> {
        self.0.fact.as_deref()
    }

    /// What is wrong.
    pub fn flaw(&self) -> &Flaw {
        &self.0.flaw
    }
}

/// The message, since this is what a `main` that returns the error prints.
impl fmt::Debug for ModelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Where a [`ModelError`] is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// The declaration or the value of the fact with this name.
    Fact(String),
    /// An action.
    Action {
        /// Its position among the actions, from 0.
        index: usize,
        /// Its name.
        name: String,
        /// The part of it.
        part: Part,
    },
    /// The invariant at this position, from 0.
    Invariant(usize),
    /// The goal.
    Goal,
    /// An argument of the call that failed.
    Call,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fact(name) => write!(f, "fact `{name}`: "),
            Self::Action { name, part, .. } => write!(f, "{part} of action `{name}`: "),
            Self::Invariant(index) => write!(f, "invariant {}: ", index + 1),
            Self::Goal => f.write_str("goal: "),
            Self::Call => Ok(()),
        }
    }
}

/// A part of an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is named after its method of `Action`")]
pub enum Part {
    Name,
    Cost,
    Benefit,
    FailureCost,
    Risk,
    Precondition,
    Preference,
    Effect,
    ExtraCost,
    CostFunction,
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Name => "name",
            Self::Cost => "cost",
            Self::Benefit => "benefit",
            Self::FailureCost => "failure cost",
            Self::Risk => "risk",
            Self::Precondition => "precondition",
            Self::Preference => "preference",
            Self::Effect => "effect",
            Self::ExtraCost => "extra cost",
            Self::CostFunction => "cost function",
        })
    }
}

/// The cause of a [`ModelError`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// No fact has this name.
    #[error("no fact is named `{name}`{}", Hint(likely))]
    UndeclaredFact {
        /// The name as given.
        name: String,
        /// A declared name that is close to it.
        likely: Option<String>,
    },
    /// A statement, such as a PDDL atom, is not a fact of its own.
    #[error(
        "`{0}` was compiled into a fact with other atoms: give it to `Compiled::sense` or `tell`"
    )]
    Statement(String),
    /// No action has this name.
    #[error("no action is named `{name}`{}", Hint(likely))]
    UndeclaredAction {
        /// The name as given.
        name: String,
        /// A declared name that is close to it.
        likely: Option<String>,
    },
    /// An id is past the domain's last fact or action.
    #[error("the id belongs to another domain")]
    OtherDomain,
    /// Two facts or two actions share a name.
    #[error("the name is already taken")]
    RepeatedName,
    /// A name has no characters.
    #[error("the name is empty")]
    EmptyName,
    /// A fact is given, or compared with, a value of another kind.
    #[error("`{fact}` is a {kind}, but `{given}` is a {given_kind}")]
    WrongKind {
        /// The fact.
        fact: String,
        /// Its kind.
        kind: Kind,
        /// The other value, or the other fact's name.
        given: String,
        /// The other kind.
        given_kind: Kind,
    },
    /// A fact is read as another kind.
    #[error("`{fact}` is a {kind}, not a {read_as}")]
    ReadAsOtherKind {
        /// The fact.
        fact: String,
        /// Its kind.
        kind: Kind,
        /// The kind that was asked for.
        read_as: Kind,
    },
    /// Arithmetic on a flag or a symbol.
    #[error("`{0}` is a {1}, and only numbers allow arithmetic")]
    NotANumber(String, Kind),
    /// `<`, `<=`, `>` or `>=` on a flag or a symbol.
    #[error("`{0}` is a {1}, and only numbers can be compared with `{2}`")]
    NotOrdered(String, Kind, Comparison),
    /// An unknown value where only a known one makes sense.
    #[error("`{0}` needs a known value here")]
    UnknownValue(String),
    /// A number that is too large, or not finite.
    #[error("{0:?} is outside the range of numbers, -9e12 to 9e12")]
    NumberOutOfRange(f64),
    /// A number that cannot be kept exactly.
    #[error("{0:?} has more than 6 decimals or 15 digits")]
    NumberTooPrecise(f64),
    /// A cost, share or factor outside what is allowed.
    #[error("{given:?} is not allowed: it must be {allowed}")]
    OutOfBounds {
        /// The value.
        given: f64,
        /// The allowed values, in words.
        allowed: &'static str,
    },
    /// A stated limit is passed.
    #[error("more than {limit} {what}")]
    TooLarge {
        /// The most that is allowed.
        limit: usize,
        /// What is counted.
        what: &'static str,
    },
}

struct Hint<'a>(&'a Option<String>);

impl fmt::Display for Hint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|likely| write!(f, "; did you mean `{likely}`?"))
    }
}

/// The candidate that `word` is most likely a misspelling of, for error messages.
#[doc(hidden)]
pub fn likely_meant<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // Edit distance is quadratic, and nobody misspells a word of this length.
    const LONGEST: usize = 100;
    let word = Some(word).filter(|word| word.len() <= LONGEST)?.to_lowercase();
    let allowed = word.len().div_ceil(3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed && distance < word.len())
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}
