use std::fmt;

use serde::{Serialize, Serializer};

use super::{
    Domain, FactId, FactKey, Flaw, Kind, ModelError, Place, Value, number,
    rules::{Facts, UNKNOWN},
};

/// A value for each fact of a domain. Start from [`Domain::initial_state`].
///
/// It serialises as a map from names to values; [`set`](Self::set) reads one back.
pub struct State {
    domain: Domain,
    pub(crate) values: Box<[i64]>,
    strangers: Vec<(i64, String)>,
}

impl State {
    pub(crate) fn new(domain: &Domain) -> Self {
        Self {
            domain: domain.clone(),
            values: domain.0.initial.as_slice().into(),
            strangers: Vec::new(),
        }
    }

    /// The domain whose facts these are.
    pub fn domain(&self) -> &Domain {
        &self.domain
    }

    /// The fact's value.
    ///
    /// # Errors
    /// The domain has no such fact.
    #[inline]
    pub fn get(&self, fact: impl FactKey) -> Result<Value<'_>, ModelError> {
        fact.find(&self.domain).map(|fact| self.decode(fact, self.raw(fact)))
    }

    /// The flag's value.
    ///
    /// # Errors
    /// The domain has no such flag, or its value is unknown.
    #[inline]
    pub fn flag(&self, fact: impl FactKey) -> Result<bool, ModelError> {
        self.known(fact, Kind::Flag).map(|raw| raw != 0)
    }

    /// The number's value.
    ///
    /// # Errors
    /// The domain has no such number, or its value is unknown.
    #[inline]
    pub fn number(&self, fact: impl FactKey) -> Result<f64, ModelError> {
        self.known(fact, Kind::Number).map(number::to_float)
    }

    /// The symbol's value.
    ///
    /// # Errors
    /// The domain has no such symbol, or its value is unknown.
    #[inline]
    pub fn symbol(&self, fact: impl FactKey) -> Result<&str, ModelError> {
        self.known(fact, Kind::Symbol).map(|raw| self.symbol_name(raw))
    }

    #[inline]
    fn known(&self, fact: impl FactKey, read_as: Kind) -> Result<i64, ModelError> {
        let id = fact.find(&self.domain)?;
        let (fact, kind) = (self.domain.fact_name(id), self.domain.kind(id));
        let flaw = match self.raw(id) {
            _ if kind != read_as => Flaw::ReadAsOtherKind { fact: fact.into(), kind, read_as },
            UNKNOWN => Flaw::UnknownValue(fact.into()),
            raw => return Ok(raw),
        };
        Err(ModelError::new(Place::Call, Some(fact), flaw))
    }

    /// Gives the fact a value, and says whether that changed it. As sensors give more digits than
    /// they mean, a number is rounded to six decimals.
    ///
    /// # Errors
    /// The domain has no such fact, or the value is of another kind or out of range.
    #[inline]
    pub fn set<'a>(
        &mut self,
        fact: impl FactKey,
        value: impl Into<Value<'a>>,
    ) -> Result<bool, ModelError> {
        let fact = fact.find(&self.domain)?;
        let raw = self.encode(fact, &value.into()).map_err(|flaw| {
            let name = self.domain.fact_name(fact);
            ModelError::new(Place::Fact(name.into()), Some(name), flaw)
        })?;
        Ok(std::mem::replace(&mut self.values[fact.index()], raw) != raw)
    }

    /// The same state with one fact [`set`](Self::set).
    ///
    /// # Errors
    /// As for `set`.
    pub fn with<'a>(
        mut self,
        fact: impl FactKey,
        value: impl Into<Value<'a>>,
    ) -> Result<Self, ModelError> {
        self.set(fact, value).map(|_| self)
    }

    /// Each fact's name and value, in the order of declaration.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, Value<'_>)> {
        self.domain
            .facts()
            .map(|fact| (self.domain.fact_name(fact), self.decode(fact, self.raw(fact))))
    }

    /// The facts whose values differ in another state of the same domain.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = FactId> + 'a {
        let pairs = self.values.iter().zip(&other.values);
        self.domain
            .facts()
            .zip(pairs)
            .filter(|(_, (mine, theirs))| mine != theirs)
            .map(|(fact, _)| fact)
    }

    /// This state in a rebuilt domain: facts that kept their name and kind keep their value, and
    /// the rest start as declared.
    #[must_use]
    pub fn carried_to(&self, domain: &Domain) -> Self {
        let mut state = domain.initial_state();
        for (name, value) in self.iter() {
            if let Some(index) = domain.0.names.facts.get_index_of(name)
                && let Ok(raw) = state.encode(FactId(index as u32), &value)
            {
                state.values[index] = raw;
            }
        }
        state
    }

    #[inline]
    fn encode(&mut self, fact: FactId, value: &Value<'_>) -> Result<i64, Flaw> {
        let names = &self.domain.0.names;
        value.kind().map_or(Ok(()), |kind| names.check_kind(fact, value, kind))?;
        Ok(match value {
            Value::Flag(flag) => (*flag).into(),
            Value::Number(number) => number::nearest(*number)?,
            Value::Unknown => UNKNOWN,
            Value::Symbol(name) => {
                let code = names.symbol_code(name);
                if code < 0 && self.strangers.iter().all(|(other, _)| *other != code) {
                    // Forget names that are no longer held, or a stream of them would pile up.
                    if self.strangers.len() > self.values.len() {
                        let mut held = self.values.to_vec();
                        held.sort_unstable();
                        self.strangers.retain(|(other, _)| held.binary_search(other).is_ok());
                    }
                    self.strangers.push((code, name.as_ref().into()));
                }
                code
            }
        })
    }

    #[inline]
    pub(crate) fn decode(&self, fact: FactId, raw: i64) -> Value<'_> {
        self.domain.0.names.decode(fact, raw, &self.strangers)
    }

    #[inline]
    pub(crate) fn symbol_name(&self, code: i64) -> &str {
        self.domain.0.names.symbol_name(code, &self.strangers)
    }
}

impl Facts for State {
    #[inline]
    fn raw(&self, fact: FactId) -> i64 {
        self.values[fact.index()]
    }

    fn origin(&self) -> &State {
        self
    }
}

impl Clone for State {
    fn clone(&self) -> Self {
        Self {
            domain: self.domain.clone(),
            values: self.values.clone(),
            strangers: self.strangers.clone(),
        }
    }

    /// Within one domain, reuses the memory.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        if self.domain != source.domain {
            *self = source.clone();
            return;
        }
        self.values.copy_from_slice(&source.values);
        if self.strangers != source.strangers {
            self.strangers.clone_from(&source.strangers);
        }
    }
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        self.domain == other.domain && self.values == other.values
    }
}

impl Eq for State {}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

/// As in `at=camp wood=2`.
impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().enumerate().try_for_each(|(index, (name, value))| {
            write!(f, "{}{name}={value}", if index == 0 { "" } else { " " })
        })
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
