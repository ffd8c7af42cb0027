//! Between sets of atoms and the planner's states.

use goap_core::{Domain, ModelError, State, Value};

use super::Encoding;
use crate::pddl::lifted::World;

impl Encoding {
    /// The world as a state, unless it breaks something that compiling took for granted.
    pub fn state(&self, world: &World, domain: &Domain) -> Result<Option<State>, ModelError> {
        let mut values = vec![None; self.atoms.len()];
        for (key, &value) in world {
            match self.atoms.get_full(key) {
                Some((atom, _, &old)) if self.is_number[atom] || old == value => {
                    values[atom] = Some(value);
                }
                _ => return Ok(None),
            }
        }
        let is_true = |atom: &&usize| values[**atom].is_some();
        let mut pairs = self.fixed.iter().zip(&values);
        if pairs.any(|(&fixed, value)| fixed == Some(value.is_none()))
            || self.mutexes.groups.iter().any(|group| group.iter().filter(is_true).count() > 1)
        {
            return Ok(None);
        }
        let mut state = domain.initial_state();
        for (variable, name) in self.variables.list.iter().zip(&self.variable_names) {
            match variable.atoms.iter().find(is_true) {
                None if !variable.has_none => return Ok(None),
                held => state.set(name.as_str(), self.value_name(held.copied()))?,
            };
        }
        for (atom, value) in values.into_iter().enumerate() {
            if let Some(flag) = &self.flags[atom] {
                state.set(flag.as_str(), value.is_some())?;
            }
            if self.is_number[atom] {
                state.set(self.atom_names[atom].as_str(), value.unwrap_or(0.0))?;
            }
        }
        Ok(Some(state))
    }

    pub fn world(&self, state: &State) -> Result<World, ModelError> {
        let mut world = World::default();
        for (atom, (key, &value)) in self.atoms.iter().enumerate() {
            let name = self.atom_names[atom].as_str();
            let is_true = match (self.variables.of[atom], &self.flags[atom]) {
                (Some(index), _) => state.get(self.variable_names[index].as_str())? == name.into(),
                (_, Some(flag)) => state.get(flag.as_str())? == true.into(),
                _ => atom < self.initial,
            };
            if is_true {
                let value = match self.is_number[atom].then(|| state.get(name)).transpose()? {
                    Some(Value::Number(number)) => number,
                    _ => value,
                };
                world.insert(key.clone(), value);
            }
        }
        Ok(world)
    }
}
