//! A game in the terms of `goap-core`.

use goap_core::{Action, Condition, CostFunction, Domain, Multipliers, State, Value, fact};

use crate::{Change, Game, Kind, Need, Relation, Rule};

/// Whether costs depend on the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pricing {
    /// Every rule costs what it declares.
    Fixed,
    /// A rule with a [`burden`](Rule::burden) has a cost function, which declares its lower
    /// bound and the fact that it reads.
    Dynamic,
}

impl Game {
    /// Builds the domain. Its facts and actions are in the game's order.
    pub fn domain(&self, pricing: Pricing) -> Domain {
        let mut builder = Domain::builder();
        for (index, variable) in self.facts.iter().enumerate() {
            builder = builder.fact(&variable.name, self.value(index, variable.initial));
        }
        let actions = self.rules.iter().map(|rule| self.action(rule, pricing));
        builder.actions(actions).build().expect("a game is a valid domain")
    }

    /// The goal, to compile with [`Domain::goal`].
    pub fn goal_condition(&self) -> Condition {
        self.condition(&self.goal)
    }

    /// The starts, as states of a domain built from this game.
    pub fn states(&self, domain: &Domain) -> Vec<State> {
        self.starts.iter().map(|values| self.state(domain, values)).collect()
    }

    pub(crate) fn state(&self, domain: &Domain, values: &[i32]) -> State {
        let mut state = domain.initial_state();
        for (id, &value) in domain.facts().zip(values) {
            state.set(id, self.value(id.index(), value)).expect("the domain is this game's");
        }
        state
    }

    fn action(&self, rule: &Rule, pricing: Pricing) -> Action {
        let mut action =
            Action::new(&rule.name).cost(rule.cost).requires(self.condition(&rule.needs));
        for &(index, change) in &rule.changes {
            let name = &self.facts[index].name;
            action = match change {
                Change::Set(value) => action.sets(name, self.value(index, value)),
                Change::Add(amount) => action.adds(name, amount),
            };
        }
        match (pricing, rule.burden) {
            (Pricing::Dynamic, Some(burden)) => {
                action.cost_function(self.burdened(rule.cost.into(), burden))
            }
            _ => action,
        }
    }

    fn burdened(&self, cost: f64, burden: usize) -> CostFunction {
        let variable = &self.facts[burden];
        let name = variable.name.clone();
        let function = if variable.kind == Kind::Flag {
            CostFunction::new(move |step| cost + f64::from(step.flag(&name) == Some(true)))
        } else {
            CostFunction::new(move |step| cost + step.number(&name).unwrap_or(0.0))
        };
        function.at_least(cost).reads([&variable.name])
    }

    fn condition(&self, needs: &[Need]) -> Condition {
        Condition::all(needs.iter().map(|need| {
            let subject = fact(&self.facts[need.fact].name);
            let value = self.value(need.fact, need.value);
            match need.relation {
                Relation::Is => subject.is(value),
                Relation::AtLeast => subject.at_least(value),
                Relation::AtMost => subject.at_most(value),
            }
        }))
    }

    fn value(&self, fact: usize, value: i32) -> Value<'static> {
        match self.facts[fact].kind {
            Kind::Flag => (value != 0).into(),
            Kind::Counter => value.into(),
            Kind::Symbol(names) => names[value as usize].into(),
        }
    }
}

/// One row of [`Game::fresh_multipliers`], for a domain built from that game.
pub fn multipliers(domain: &Domain, factors: &[f64]) -> Multipliers {
    let mut multipliers = Multipliers::new(domain);
    for (action, &factor) in domain.actions().zip(factors) {
        multipliers.set(action.id(), factor).expect("the factor is in range");
    }
    multipliers
}
