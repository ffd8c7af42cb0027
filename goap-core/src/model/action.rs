use super::{Condition, CostFunction, Operand, Value};

/// Something that an agent can do. Give it to [`DomainBuilder::action`](super::DomainBuilder::action).
///
/// ```
/// use goap_core::{Action, fact};
///
/// let chop = Action::new("chop").cost(2.5).requires(fact("at").is("forest")).adds("wood", 1);
/// ```
///
/// One step costs
///
/// ```text
/// (cost function or else static cost, plus extras) × (1 − benefit) × cost scale × multiplier
///     + (multiplier − 1) × failure cost + penalties for unmet preferences
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Action {
    pub(crate) terms: Terms,
    pub(crate) precondition: Condition,
    pub(crate) effects: Vec<Effect>,
    pub(crate) preferences: Vec<(Condition, f64)>,
    pub(crate) surcharges: Vec<(Condition, f64)>,
    pub(crate) rates: Vec<(String, Operand<'static>, f64)>,
    pub(crate) cost_function: Option<CostFunction>,
}

/// The parts of an action that mention no fact.
#[derive(Clone, Debug)]
pub(crate) struct Terms {
    pub name: String,
    pub schema: String,
    pub arguments: Vec<String>,
    pub cost: f64,
    pub benefit: f64,
    pub failure_cost: f64,
    pub risk: f64,
}

impl Action {
    /// An action that costs 1, can always run and does nothing.
    pub fn new(name: impl Into<String>) -> Self {
        let name = name.into();
        Self {
            terms: Terms {
                schema: name.clone(),
                name,
                arguments: Vec::new(),
                cost: 1.0,
                benefit: 0.0,
                failure_cost: 0.0,
                risk: 0.0,
            },
            precondition: Condition::default(),
            effects: Vec::new(),
            preferences: Vec::new(),
            surcharges: Vec::new(),
            rates: Vec::new(),
            cost_function: None,
        }
    }

    /// Makes this one instance of a schema: `goto` with `["kitchen"]` is named `goto(kitchen)`.
    pub fn arguments(mut self, arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let terms = &mut self.terms;
        terms.arguments = arguments.into_iter().map(Into::into).collect();
        terms.name = match terms.arguments.as_slice() {
            [] => terms.schema.clone(),
            arguments => format!("{}({})", terms.schema, arguments.join(", ")),
        };
        self
    }

    /// Replaces the name that [`arguments`](Self::arguments) gave, keeping schema and arguments.
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.terms.name = name.into();
        self
    }

    /// The static cost: 0 to 10¹⁰⁰.
    pub fn cost(mut self, cost: impl Into<f64>) -> Self {
        self.terms.cost = cost.into();
        self
    }

    /// The share taken off the cost: at least 0, and below 1.
    pub fn benefit(mut self, benefit: f64) -> Self {
        self.terms.benefit = benefit;
        self
    }

    /// What a failure costs beyond trying again.
    pub fn failure_cost(mut self, cost: impl Into<f64>) -> Self {
        self.terms.failure_cost = cost.into();
        self
    }

    /// How dangerous a failure is, from 0 to 1. An action with any risk is never tried just to
    /// learn about it.
    pub fn risk(mut self, risk: f64) -> Self {
        self.terms.risk = risk;
        self
    }

    /// Prices each step from the state that it starts in, in place of the static cost.
    pub fn cost_function(mut self, function: CostFunction) -> Self {
        self.cost_function = Some(function);
        self
    }

    /// Costs `extra` more in states that meet the condition.
    pub fn extra_cost_when(mut self, when: impl Into<Condition>, extra: impl Into<f64>) -> Self {
        self.surcharges.push((when.into(), extra.into()));
        self
    }

    /// Costs `rate × |fact − origin|` more. The action cannot run while either is unknown.
    pub fn extra_cost_per<'a>(
        mut self,
        fact: impl Into<String>,
        origin: impl Into<Operand<'a>>,
        rate: impl Into<f64>,
    ) -> Self {
        self.rates.push((fact.into(), origin.into().into_owned(), rate.into()));
        self
    }

    /// Adds a precondition.
    pub fn requires(mut self, condition: impl Into<Condition>) -> Self {
        self.precondition = self.precondition.and(condition);
        self
    }

    /// Adds a soft precondition: the action can run without it, at a penalty.
    pub fn prefers(mut self, condition: impl Into<Condition>, penalty: impl Into<f64>) -> Self {
        self.preferences.push((condition.into(), penalty.into()));
        self
    }

    /// Adds an effect. All effects read the state before the action, and write in order.
    pub fn effect(mut self, effect: Effect) -> Self {
        self.effects.push(effect);
        self
    }

    /// Short for [`Effect::set`].
    pub fn sets<'a>(self, fact: impl Into<String>, to: impl Into<Operand<'a>>) -> Self {
        self.effect(Effect::set(fact, to))
    }

    /// Short for [`Effect::add`].
    pub fn adds<'a>(self, fact: impl Into<String>, amount: impl Into<Operand<'a>>) -> Self {
        self.effect(Effect::add(fact, amount))
    }

    /// Short for [`Effect::subtract`].
    pub fn subtracts<'a>(self, fact: impl Into<String>, amount: impl Into<Operand<'a>>) -> Self {
        self.effect(Effect::subtract(fact, amount))
    }

    /// Short for [`Effect::sense`].
    pub fn senses<'a>(self, fact: impl Into<String>, expected: impl Into<Value<'a>>) -> Self {
        self.effect(Effect::sense(fact, expected))
    }
}

/// A change that an action makes to one fact.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Effect {
    pub(crate) fact: String,
    pub(crate) verb: Verb,
    pub(crate) operand: Operand<'static>,
    pub(crate) when: Condition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Verb {
    Set,
    Add,
    Subtract,
    Sense,
}

impl Effect {
    fn new(fact: String, verb: Verb, operand: Operand<'_>) -> Self {
        Self { fact, verb, operand: operand.into_owned(), when: Condition::default() }
    }

    /// Gives the fact a value, which may be [`Value::Unknown`].
    pub fn set<'a>(fact: impl Into<String>, to: impl Into<Operand<'a>>) -> Self {
        Self::new(fact.into(), Verb::Set, to.into())
    }

    /// Adds to a number. If either side is unknown, so is the sum.
    pub fn add<'a>(fact: impl Into<String>, amount: impl Into<Operand<'a>>) -> Self {
        Self::new(fact.into(), Verb::Add, amount.into())
    }

    /// Subtracts from a number. If either side is unknown, so is the difference.
    pub fn subtract<'a>(fact: impl Into<String>, amount: impl Into<Operand<'a>>) -> Self {
        Self::new(fact.into(), Verb::Subtract, amount.into())
    }

    /// Finds out an unknown fact; plans count on the expected answer. A known fact stays as it
    /// is, since looking again does not change it.
    pub fn sense<'a>(fact: impl Into<String>, expected: impl Into<Value<'a>>) -> Self {
        Self::new(fact.into(), Verb::Sense, Operand::Value(expected.into()))
    }

    /// Happens only if the condition holds before the action.
    pub fn when(mut self, condition: impl Into<Condition>) -> Self {
        self.when = self.when.and(condition);
        self
    }
}
