use std::{
    any::{Any, type_name},
    cell::OnceCell,
    fmt,
    sync::Arc,
};

use super::{ActionRef, FactId, Kind, Value, rules::Facts};
use crate::CostFault;

type Callback = dyn Fn(&CostContext<'_>, Option<&dyn Any>) -> Result<f64, CostFault> + Send + Sync;

/// Prices an action from each state that the search considers, and from the caller's own data.
///
/// Without [`at_least`](Self::at_least) and [`reads`](Self::reads), the planner must assume that
/// the cost can fall to 0 and depends on every fact. Plans stay optimal, but take longer to find.
/// The function must give the same cost for the same state throughout a search. An infinite cost
/// means that the action cannot run in that state.
///
/// ```
/// use goap_core::{Action, CostFunction};
///
/// let by_load = CostFunction::new(|step| 2.0 + step.number("load").unwrap_or(0.0) / 10.0);
/// let carry = Action::new("carry").cost_function(by_load.at_least(2.0).reads(["load"]));
/// ```
#[derive(Clone)]
#[must_use]
pub struct CostFunction {
    pub(crate) callback: Arc<Callback>,
    pub(crate) lower_bound: f64,
    pub(crate) reads: Option<Vec<String>>,
}

impl CostFunction {
    /// A cost that depends on the state.
    pub fn new(cost: impl Fn(&CostContext<'_>) -> f64 + Send + Sync + 'static) -> Self {
        Self::calling(Arc::new(move |step, _| Ok(cost(step))))
    }

    /// A cost that also depends on what each query passes to [`Host::data`](crate::Host::data).
    pub fn with_data<Data: Any>(
        cost: impl Fn(&CostContext<'_>, &Data) -> f64 + Send + Sync + 'static,
    ) -> Self {
        Self::calling(Arc::new(move |step, data| match data.and_then(<dyn Any>::downcast_ref) {
            Some(data) => Ok(cost(step, data)),
            None => Err(CostFault::MissingData(type_name::<Data>())),
        }))
    }

    fn calling(callback: Arc<Callback>) -> Self {
        Self { callback, lower_bound: 0.0, reads: None }
    }

    /// Declares the least that the function returns. Returning less is an error.
    pub fn at_least(mut self, lower_bound: f64) -> Self {
        self.lower_bound = lower_bound;
        self
    }

    /// Declares the facts that the function reads. Reading another is an error.
    pub fn reads(mut self, facts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.reads.get_or_insert_default().extend(facts.into_iter().map(Into::into));
        self
    }
}

impl fmt::Debug for CostFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CostFunction")
            .field("lower_bound", &self.lower_bound)
            .field("reads", &self.reads)
            .finish_non_exhaustive()
    }
}

/// What a [`CostFunction`] sees: the action, and the state that the step would start in.
pub struct CostContext<'a> {
    pub(crate) action: ActionRef<'a>,
    pub(crate) facts: &'a dyn Facts,
    pub(crate) declared: Option<&'a [(String, FactId)]>,
    /// The first bad read. It is reported once the function returns.
    pub(crate) fault: OnceCell<CostFault>,
}

impl fmt::Debug for CostContext<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CostContext").field("action", &self.action).finish_non_exhaustive()
    }
}

impl<'a> CostContext<'a> {
    /// The action being priced, with its arguments.
    pub fn action(&self) -> ActionRef<'a> {
        self.action
    }

    /// The fact's value.
    #[inline]
    pub fn value(&self, fact: &str) -> Value<'a> {
        self.find(fact)
            .map_or(Value::Unknown, |id| self.facts.origin().decode(id, self.facts.raw(id)))
    }

    /// The flag's value, if it is known.
    #[inline]
    pub fn flag(&self, fact: &str) -> Option<bool> {
        self.known(fact, Kind::Flag).map(|raw| raw != 0)
    }

    /// The number's value, if it is known.
    #[inline]
    pub fn number(&self, fact: &str) -> Option<f64> {
        self.known(fact, Kind::Number).map(super::number::to_float)
    }

    /// The symbol's value, if it is known.
    #[inline]
    pub fn symbol(&self, fact: &str) -> Option<&'a str> {
        self.known(fact, Kind::Symbol).map(|raw| self.facts.origin().symbol_name(raw))
    }

    #[inline]
    fn known(&self, fact: &str, kind: Kind) -> Option<i64> {
        let id = self.find(fact)?;
        if self.action.domain().kind(id) != kind {
            self.fault.get_or_init(|| CostFault::WrongKind { fact: fact.into(), read_as: kind });
            return None;
        }
        Some(self.facts.raw(id)).filter(|&raw| raw != super::rules::UNKNOWN)
    }

    #[inline]
    fn find(&self, fact: &str) -> Option<FactId> {
        let found = match self.declared {
            Some(declared) => declared.iter().find(|(name, _)| name == fact).map(|&(_, id)| id),
            None => self.action.domain().fact(fact).ok(),
        };
        if found.is_none() {
            self.fault.get_or_init(|| CostFault::UndeclaredRead(fact.into()));
        }
        found
    }
}
