//! Writes ground operators and conditions in the planner's terms.

use goap_core::{Action, Condition, Domain, DomainBuilder, Effect, fact};

use super::{Encoding, NONE};
use crate::pddl::{
    ground::{AtomId, Bound, Change, Logic, Operator, rounded},
    lifted::{Junction, Lifted},
};

impl Encoding {
    pub(super) fn declare(&self) -> DomainBuilder {
        let mut domain = Domain::builder().symbols_are_statements();
        for (variable, name) in self.variables.list.iter().zip(&self.variable_names) {
            let held = variable.atoms.iter().copied().find(|&atom| atom < self.initial);
            domain = domain.fact(name, self.value_name(held));
        }
        for (atom, name) in self.atom_names.iter().enumerate() {
            if let Some(flag) = &self.flags[atom] {
                domain = domain.fact(flag, atom < self.initial);
            }
            if self.is_number[atom] {
                domain = domain.fact(name, rounded(self.atoms[atom]));
            }
        }
        domain
    }

    pub(super) fn value_name(&self, atom: Option<AtomId>) -> &str {
        atom.map_or(NONE, |atom| &self.atom_names[atom])
    }

    pub(super) fn condition(&self, logic: &Logic) -> Condition {
        let number = |fluent: AtomId| fact(&self.atom_names[fluent]);
        match *logic {
            Logic::Literal(atom, value) => self.literal(atom, value),
            Logic::Test(one, sign, Bound::Number(bound)) => number(one).compare(sign, bound),
            Logic::Test(one, sign, Bound::Fluent(other)) => {
                number(one).compare(sign, number(other))
            }
            Logic::Join(junction, ref parts) => {
                let parts = parts.iter().map(|part| self.condition(part));
                if junction == Junction::All {
                    Condition::all(parts)
                } else {
                    Condition::any(parts)
                }
            }
        }
    }

    fn literal(&self, atom: AtomId, value: bool) -> Condition {
        let Some(index) = self.variables.of[atom] else {
            return fact(self.flags[atom].as_deref().unwrap_or_default()).is(value);
        };
        let (variable, fact) = (&self.variables.list[index], fact(&self.variable_names[index]));
        match variable.atoms[..] {
            _ if value => fact.is(&self.atom_names[atom]),
            [one, other] if !variable.has_none => {
                fact.is(&self.atom_names[if atom == one { other } else { one }])
            }
            _ => fact.is_not(&self.atom_names[atom]),
        }
    }

    pub(super) fn action(&self, lifted: &Lifted, operator: &Operator) -> Action {
        let (names, schema) = (&lifted.names, &lifted.schemas.keys()[operator.schema]);
        let mut action = Action::new(schema)
            .arguments(operator.arguments.iter().map(|&object| &names.objects[object as usize]))
            .named(operator.name(lifted))
            .cost(operator.cost)
            .requires(self.condition(&operator.precondition));
        for (variable, writes) in self.variables.written_by(operator) {
            for (atom, when) in self.variables.assignments(variable, operator, &writes) {
                let effect = Effect::set(&self.variable_names[variable], self.value_name(atom));
                action = action.effect(self.conditional(effect, &when));
            }
        }
        for write in &operator.writes {
            if let Some(flag) = &self.flags[write.atom] {
                action =
                    action.effect(self.conditional(Effect::set(flag, write.value), &write.when));
            }
        }
        for change in &operator.changes {
            for effect in self.change(change).into_iter().flatten() {
                action = action.effect(self.conditional(effect, &change.when));
            }
        }
        (operator.extra_costs.iter()).fold(action, |action, (when, cost)| {
            action.extra_cost_when(self.condition(when), *cost)
        })
    }

    fn conditional(&self, effect: Effect, when: &Logic) -> Effect {
        if when.is(true) { effect } else { effect.when(self.condition(when)) }
    }

    fn change(&self, change: &Change) -> [Option<Effect>; 2] {
        let (name, offset) = (&self.atom_names[change.fluent], rounded(change.amount.offset));
        let constant = if change.assigns {
            Some(Effect::set(name, offset))
        } else {
            (offset != 0.0).then(|| Effect::add(name, offset))
        };
        let varying = change.amount.term.map(|(factor, fluent)| {
            let other = fact(&self.atom_names[fluent]);
            if factor > 0.0 { Effect::add(name, other) } else { Effect::subtract(name, other) }
        });
        [constant, varying]
    }
}
