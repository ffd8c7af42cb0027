use std::sync::Arc;

use indexmap::IndexSet;

use super::{
    Action, Condition, Domain, Flaw, Kind, ModelError, Part, Place, Value,
    domain::{Contents, Names},
    resolve::Resolver,
    rules::Formula,
};

/// Describes a [`Domain`]. Nothing is checked until [`build`](Self::build).
///
/// Keep a clone to rebuild the domain when a new target appears. What was learned is kept by
/// action name, so it carries over.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct DomainBuilder {
    facts: Vec<(String, Option<Kind>, Value<'static>)>,
    actions: Vec<Action>,
    invariants: Vec<Condition>,
    symbols_are_statements: bool,
}

impl DomainBuilder {
    /// The most facts, and the most actions, that a domain can have.
    pub const MAX_SIZE: usize = 1_000_000;

    /// Declares a fact with its initial value, which also gives its kind.
    pub fn fact<'a>(mut self, name: impl Into<String>, value: impl Into<Value<'a>>) -> Self {
        let value = value.into().into_owned();
        self.facts.push((name.into(), value.kind(), value));
        self
    }

    /// Declares a fact that starts unknown.
    pub fn unknown_fact(mut self, name: impl Into<String>, kind: Kind) -> Self {
        self.facts.push((name.into(), Some(kind), Value::Unknown));
        self
    }

    /// Declares an action.
    pub fn action(mut self, action: Action) -> Self {
        self.actions.push(action);
        self
    }

    /// Declares several actions.
    pub fn actions(mut self, actions: impl IntoIterator<Item = Action>) -> Self {
        self.actions.extend(actions);
        self
    }

    /// Declares one action for each target, named `schema(target)`.
    ///
    /// ```
    /// let domain = goap_core::Domain::builder()
    ///     .fact("at", "hall")
    ///     .template("goto", ["hall", "kitchen"], |action, room| action.sets("at", room))
    ///     .build()?;
    /// assert_eq!(domain.action("goto(kitchen)")?.arguments(), ["kitchen"]);
    /// # Ok::<(), goap_core::ModelError>(())
    /// ```
    pub fn template(
        self,
        schema: &str,
        targets: impl IntoIterator<Item = impl ToString>,
        mut describe: impl FnMut(Action, &str) -> Action,
    ) -> Self {
        self.actions(targets.into_iter().map(|target| {
            let target = target.to_string();
            describe(Action::new(schema).arguments([&target]), &target)
        }))
    }

    /// Declares a condition that every state of a plan must meet, the first and the last included.
    pub fn invariant(mut self, condition: impl Into<Condition>) -> Self {
        self.invariants.push(condition.into());
        self
    }

    /// Says that each symbol is a statement, true while its fact has that value. Explanations then
    /// name the statement and not the fact. This suits a domain compiled from atoms, as PDDL is.
    #[doc(hidden)]
    pub fn symbols_are_statements(mut self) -> Self {
        self.symbols_are_statements = true;
        self
    }

    /// Checks everything, and gives the domain.
    ///
    /// # Errors
    /// The first mistake found, with its place.
    pub fn build(self) -> Result<Domain, ModelError> {
        for (count, what) in [(self.facts.len(), "facts"), (self.actions.len(), "actions")] {
            if count > Self::MAX_SIZE {
                let flaw = Flaw::TooLarge { limit: Self::MAX_SIZE, what };
                return Err(ModelError::new(Place::Call, None, flaw));
            }
        }
        let mut names =
            Names { symbols_are_statements: self.symbols_are_statements, ..Names::default() };
        let mut initial = Vec::with_capacity(self.facts.len());
        for (name, kind, value) in self.facts {
            let error = |flaw| ModelError::new(Place::Fact(name.clone()), Some(&name), flaw);
            check_name(&name, names.facts.contains_key(&name)).map_err(error)?;
            let kind = kind.ok_or_else(|| error(Flaw::UnknownValue(name.clone())))?;
            initial.push(names.constant(&value).map_err(error)?);
            names.facts.insert(name, kind);
        }
        let mut action_names = IndexSet::default();
        let mut rules = Vec::with_capacity(self.actions.len());
        for (index, action) in self.actions.into_iter().enumerate() {
            let name = &action.terms.name;
            check_name(name, !action_names.insert(name.clone())).map_err(|flaw| {
                ModelError::new(
                    Place::Action { index, name: name.clone(), part: Part::Name },
                    None,
                    flaw,
                )
            })?;
            rules.push(names.rule(index, action)?);
        }
        let mut invariant = Formula::default();
        for (index, condition) in self.invariants.iter().enumerate() {
            invariant
                .extend(names.formula(condition).map_err(|slip| slip.at(Place::Invariant(index)))?);
        }
        Ok(Domain(Arc::new(Contents { names, initial, action_names, rules, invariant })))
    }
}

fn check_name(name: &str, taken: bool) -> Result<(), Flaw> {
    match name {
        "" => Err(Flaw::EmptyName),
        _ if taken => Err(Flaw::RepeatedName),
        _ => Ok(()),
    }
}
