use std::{fmt, hash::BuildHasher, sync::Arc};

use foldhash::{fast::FixedState, quality};
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use super::{
    ActionRef, DomainBuilder, Flaw, Kind, ModelError, Place, State, Value, likely_meant, number,
    rules::{Formula, Rule, UNKNOWN},
};

/// A fact of one [`Domain`]. Using it in place of the name saves a look-up.
///
/// It is a position, so in a rebuilt domain it may be another fact: look it up again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FactId(pub(crate) u32);

impl FactId {
    /// The fact's position in the order of declaration.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An action of one [`Domain`].
///
/// It is a position, so in a rebuilt domain it may be another action: look it up again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ActionId(pub(crate) u32);

impl ActionId {
    /// The action's position in the order of declaration.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A way to name a fact: a string or a [`FactId`].
pub trait FactKey {
    /// The fact's id.
    ///
    /// # Errors
    /// The domain has no such fact.
    fn find(self, domain: &Domain) -> Result<FactId, ModelError>;
}

impl FactKey for FactId {
    #[inline]
    fn find(self, domain: &Domain) -> Result<Self, ModelError> {
        let known = self.index() < domain.0.names.facts.len();
        known.then_some(self).ok_or_else(|| ModelError::new(Place::Call, None, Flaw::OtherDomain))
    }
}

impl<T: AsRef<str> + ?Sized> FactKey for &T {
    fn find(self, domain: &Domain) -> Result<FactId, ModelError> {
        domain.fact(self.as_ref())
    }
}

/// Facts, actions and invariants, checked and immutable. Clones share one copy, and only they
/// are equal.
#[derive(Clone)]
pub struct Domain(pub(crate) Arc<Contents>);

pub(crate) struct Contents {
    pub names: Names,
    pub initial: Vec<i64>,
    pub action_names: IndexSet<String, FixedState>,
    pub rules: Vec<Rule>,
    pub invariant: Formula,
}

impl Domain {
    /// Starts describing a domain.
    pub fn builder() -> DomainBuilder {
        DomainBuilder::default()
    }

    /// A state with each fact at its declared value.
    pub fn initial_state(&self) -> State {
        State::new(self)
    }

    /// The facts, in the order of declaration.
    pub fn facts(&self) -> impl ExactSizeIterator<Item = FactId> + use<> {
        (0..self.0.names.facts.len() as u32).map(FactId)
    }

    /// The fact with this name.
    ///
    /// # Errors
    /// There is none.
    pub fn fact(&self, name: &str) -> Result<FactId, ModelError> {
        self.0.names.fact(name).map_err(|flaw| ModelError::new(Place::Call, Some(name), flaw))
    }

    /// The fact's name; empty for an id past the last.
    pub fn fact_name(&self, fact: FactId) -> &str {
        self.0.names.facts.get_index(fact.index()).map_or("", |(name, _)| name)
    }

    /// The fact's kind; `None` for an id past the last.
    pub fn fact_kind(&self, fact: FactId) -> Option<Kind> {
        self.0.names.facts.get_index(fact.index()).map(|(_, &kind)| kind)
    }

    /// Every symbol that the start state, an action or an invariant mentions.
    pub fn symbols(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.names.symbols.iter().map(String::as_str)
    }

    /// The actions, in the order of declaration.
    pub fn actions(&self) -> impl ExactSizeIterator<Item = ActionRef<'_>> + Clone {
        (0..self.0.rules.len() as u32).map(|index| ActionRef::new(self, ActionId(index)))
    }

    /// The action with this name, such as `chop` or `goto(kitchen)`.
    ///
    /// # Errors
    /// There is none.
    pub fn action(&self, name: &str) -> Result<ActionRef<'_>, ModelError> {
        let names = &self.0.action_names;
        let index = names.get_index_of(name).ok_or_else(|| {
            let likely = likely_meant(name, names.iter().map(String::as_str)).map(Into::into);
            ModelError::new(Place::Call, None, Flaw::UndeclaredAction { name: name.into(), likely })
        })?;
        Ok(ActionRef::new(self, ActionId(index as u32)))
    }

    /// The action with this id; `None` for an id past the last.
    #[inline]
    pub fn get(&self, action: ActionId) -> Option<ActionRef<'_>> {
        (action.index() < self.0.rules.len()).then(|| ActionRef::new(self, action))
    }

    #[inline]
    pub(crate) fn kind(&self, fact: FactId) -> Kind {
        self.0.names.facts[fact.index()]
    }
}

impl PartialEq for Domain {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Domain {}

impl fmt::Debug for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Domain({} facts, {} actions)", self.facts().len(), self.actions().len())
    }
}

/// The names of a domain's facts and symbols.
#[derive(Default)]
pub(crate) struct Names {
    pub facts: IndexMap<String, Kind, FixedState>,
    pub symbols: IndexSet<String, FixedState>,
    pub symbols_are_statements: bool,
}

impl Names {
    pub fn fact(&self, name: &str) -> Result<FactId, Flaw> {
        self.facts
            .get_index_of(name)
            .map(|index| FactId(index as u32))
            .ok_or_else(|| self.no_fact(name))
    }

    #[cold]
    fn no_fact(&self, name: &str) -> Flaw {
        if self.symbols_are_statements && self.symbols.contains(name) {
            return Flaw::Statement(name.into());
        }
        let likely = likely_meant(name, self.facts.keys().map(String::as_str)).map(Into::into);
        Flaw::UndeclaredFact { name: name.into(), likely }
    }

    /// A symbol that the domain never mentions, which a sensor or a goal still may, gets a
    /// negative code from its hash: states and goals then agree on it without a shared table.
    pub fn symbol_code(&self, name: &str) -> i64 {
        match self.symbols.get_index_of(name) {
            Some(index) => index as i64,
            None => -1 - (quality::FixedState::default().hash_one(name) >> 2) as i64,
        }
    }

    pub fn symbol_name<'a>(&'a self, code: i64, strangers: &'a Strangers) -> &'a str {
        let name = match usize::try_from(code) {
            Ok(index) => self.symbols.get_index(index),
            Err(_) => strangers.iter().find(|(other, _)| *other == code).map(|(_, name)| name),
        };
        name.map_or("", String::as_str)
    }

    #[inline]
    pub fn decode<'a>(&'a self, fact: FactId, raw: i64, strangers: &'a Strangers) -> Value<'a> {
        match self.facts[fact.index()] {
            _ if raw == UNKNOWN => Value::Unknown,
            Kind::Flag => Value::Flag(raw != 0),
            Kind::Number => Value::Number(number::to_float(raw)),
            Kind::Symbol => self.symbol_name(raw, strangers).into(),
        }
    }

    #[inline]
    pub fn check_kind(
        &self,
        fact: FactId,
        given: &dyn fmt::Display,
        given_kind: Kind,
    ) -> Result<(), Flaw> {
        match self.facts.get_index(fact.index()) {
            Some((name, &kind)) if kind != given_kind => Err(Flaw::WrongKind {
                fact: name.clone(),
                kind,
                given: given.to_string(),
                given_kind,
            }),
            _ => Ok(()),
        }
    }
}

/// The codes and names of symbols that a state or a goal holds and its domain does not know.
pub(crate) type Strangers = [(i64, String)];
