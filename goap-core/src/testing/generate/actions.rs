//! Draws actions in layers: each tends to need what the last few gave, so plans are long.

use super::{
    dice::{Dice, Feature},
    facts::{Bound, Role, Slot},
};
use crate::{Action, Condition, CostContext, CostFunction, Effect, Kind, Operand, Value, fact};

/// The data that generated cost functions take from the host.
pub struct Toll(pub f64);

pub struct Author {
    pub dice: Dice,
    pub slots: Vec<Slot>,
    /// The facts and ranks that the start state and the actions so far give.
    pub given: Vec<(usize, usize)>,
}

impl Author {
    pub fn slot(&mut self) -> Slot {
        self.dice.pick(&self.slots)
    }

    /// Another fact of the same kind, if fact operands are in use.
    fn partner(&mut self, slot: &Slot) -> Option<Operand<'static>> {
        let other = self.slot();
        (other.kind() == slot.kind() && self.dice.uses(Feature::FactOperands, 50))
            .then(|| fact(other.name).into())
    }

    pub fn test(&mut self) -> Condition {
        let slot = self.slot();
        let operand = self.partner(&slot).unwrap_or_else(|| slot.any_value(&mut self.dice).into());
        slot.compared_with(&mut self.dice, operand)
    }

    /// The condition, at times as one alternative among others.
    pub fn loosened(&mut self, condition: Condition) -> Condition {
        if !self.dice.uses(Feature::Alternatives, 30) {
            return condition;
        }
        match self.dice.below(8) {
            0 => Condition::all((0..5).map(|_| condition.clone().or(self.test()))),
            1 => condition.or(Condition::any(
                (0..17).map(|_| Condition::all([self.test(), self.test(), self.test()])),
            )),
            2 => condition.or(self.test().and(!self.test().and(self.test()))),
            3 | 4 => condition.or(self.test().and(self.test())),
            _ => self.test().or(condition),
        }
    }

    pub fn condition(&mut self) -> Condition {
        let test = self.test();
        self.loosened(test)
    }

    pub fn action(&mut self, index: usize) -> Action {
        let mut action = Action::new(format!("act{index}"));
        let is_simple = self.dice.uses(Feature::Independence, 75);
        let (needs, effects) = if is_simple {
            (self.dice.pick(&[0, 0, 0, 1]), 1)
        } else {
            (self.dice.pick(&[0, 1, 1, 1, 1, 2, 2, 3]), self.dice.pick(&[1, 1, 1, 2, 2, 3]))
        };
        for _ in 0..needs.min(index) {
            action = self.with_need(action);
        }
        if !is_simple && self.dice.chance(15) {
            action = action.requires(self.condition());
        }
        let mut target = index % self.slots.len();
        for _ in 0..effects {
            action = self.with_effect(action, target);
            if !self.dice.uses(Feature::RepeatedEffects, 60) {
                target = (target + self.dice.between(1, 2)) % self.slots.len();
            }
        }
        self.priced(action)
    }

    /// The action, mostly tied to one place of the route, and at times moving the agent as well.
    pub fn located(&mut self, mut action: Action, route: &Slot) -> Action {
        if self.dice.chance(65) {
            let place = fact(&route.name).is(route.any_value(&mut self.dice));
            action = action.requires(self.loosened(place));
        }
        if self.dice.chance(8) {
            let mut jump = Effect::set(&route.name, route.any_value(&mut self.dice));
            if self.dice.uses(Feature::ConditionalEffects, 50) {
                jump = jump.when(self.condition());
            }
            action = action.effect(jump);
        }
        action
    }

    fn with_need(&mut self, action: Action) -> Action {
        let reach = if self.dice.chance(70) { 2 } else { self.given.len() };
        let (slot, rank) = self.dice.pick(&self.given[self.given.len() - reach..]);
        let slot = self.slots[slot].clone();
        if slot.is_counter() && self.dice.chance(65) {
            let amount = slot.value(self.dice.between(1, slot.top.min(3)));
            let action = action.requires(fact(&slot.name).at_least(amount.clone()));
            // What is needed and not used up is a tool.
            return if self.dice.chance(70) { action.subtracts(slot.name, amount) } else { action };
        }
        let need = slot.met_by(&mut self.dice, slot.value(rank));
        action.requires(self.loosened(need))
    }

    fn with_effect(&mut self, mut action: Action, target: usize) -> Action {
        let slot = self.slots[target].clone();
        let (name, rank) = (&slot.name, self.dice.between(0, slot.top));
        let rank = if self.given.contains(&(target, rank)) { slot.top - rank } else { rank };
        self.given.push((target, rank));
        let partner = self.partner(&slot);
        let mut effect = match slot.role {
            _ if self.dice.uses(Feature::Unknowns, 25) => Effect::sense(name, slot.value(rank)),
            _ if self.dice.uses(Feature::Unknowns, 8) => Effect::set(name, Value::Unknown),
            Role::Counter(bound) if self.dice.chance(88) => {
                let step = self.dice.pick(&[1, 1, 1, 2, 2, 3]).min(slot.top);
                let amount = partner.unwrap_or_else(|| slot.value(step).into());
                let rises = self.dice.chance(if bound == Bound::Nothing { 93 } else { 75 });
                if bound == Bound::Guards {
                    action = action.requires(if rises {
                        fact(name).below(slot.value(slot.top))
                    } else {
                        fact(name).above(0)
                    });
                }
                if rises { Effect::add(name, amount) } else { Effect::subtract(name, amount) }
            }
            _ => Effect::set(name, partner.unwrap_or_else(|| slot.value(rank).into())),
        };
        if self.dice.uses(Feature::ConditionalEffects, 35) {
            effect = effect.when(self.condition());
        }
        action.effect(effect)
    }

    pub fn priced(&mut self, action: Action) -> Action {
        let mut action = action.cost(self.dice.cost());
        if self.dice.chance(10) {
            action = action.benefit(self.dice.pick(&[0.25, 0.5, 0.75]));
        }
        if self.dice.uses(Feature::Learning, 30) {
            action = action.failure_cost(self.dice.cost());
        }
        if self.dice.uses(Feature::StateCosts, 25) {
            action = action.prefers(self.condition(), self.dice.cost());
        }
        if self.dice.uses(Feature::StateCosts, 25) {
            action = action.extra_cost_when(self.condition(), self.dice.cost());
        }
        let slot = self.slot();
        if slot.kind() == Kind::Number && self.dice.uses(Feature::StateCosts, 25) {
            let origin = self.partner(&slot).unwrap_or_else(|| slot.value(1).into());
            action = action.extra_cost_per(slot.name, origin, self.dice.cost());
        }
        if self.dice.uses(Feature::CostFunctions, 30) {
            action = action.cost_function(self.function());
        }
        action
    }

    fn function(&mut self) -> CostFunction {
        let (name, least) = (self.slot().name, self.dice.cost());
        let dearest = if self.dice.chance(20) { f64::INFINITY } else { self.dice.cost() };
        let (extras, read) = ([0.0, self.dice.cost(), 0.0, dearest], name.clone());
        let shift = self.dice.below(extras.len());
        let cost = move |step: &CostContext<'_>| {
            let key = match step.value(&read) {
                Value::Flag(flag) => flag.into(),
                Value::Number(number) => (number.abs() * 7.0) as usize,
                Value::Symbol(symbol) => symbol.bytes().map(usize::from).sum(),
                Value::Unknown => 2,
            };
            least + extras[key.wrapping_add(shift) % extras.len()]
        };
        let mut function = if self.dice.chance(25) {
            CostFunction::with_data(move |step, toll: &Toll| cost(step) + toll.0)
        } else {
            CostFunction::new(cost)
        };
        if self.dice.chance(70) {
            function = function.at_least(least);
        }
        if self.dice.chance(65) { function.reads([name]) } else { function }
    }
}
