//! Draws the parts of a problem.

use super::{
    actions::Author,
    dice::{Dice, Feature},
    facts::{Bound, Role, Slot},
};
use crate::{
    Action, Condition, DomainBuilder, ModelError, State, Value, fact, testing::graph::Graph,
};

/// An action, with what the query says about it.
#[derive(Clone)]
pub struct Entry {
    pub action: Action,
    /// Its multiplier and its cost scale.
    pub learned: (f64, f64),
    pub is_disabled: bool,
    pub is_vetoed: bool,
}

#[derive(Default)]
pub struct World {
    pub facts: DomainBuilder,
    pub entries: Vec<Entry>,
    pub invariants: Vec<Condition>,
    pub goal: Condition,
    /// How each start state differs from the declared one.
    pub starts: Vec<Vec<(String, Value<'static>)>>,
}

impl World {
    pub fn draw(seed: u64) -> Result<Self, ModelError> {
        let mut dice = Dice::new(seed);
        let (places, count) = match dice.below(100) {
            0..12 => (dice.pick(&[20, 35, 62, 70, 140]), dice.between(2, 3)),
            12..37 => (dice.pick(&[3, 4, 5, 6, 9, 16]), dice.between(2, 5)),
            _ => (0, dice.between(3, 8)),
        };
        let route = (places > 0).then(|| Slot::new("at".into(), Role::Symbol, places - 1));
        let uses_flags = places >= 20 && dice.chance(50);
        let slots = (0..count).map(|index| Slot::draw(&mut dice, index)).collect();
        let mut author = Author { dice, slots, given: Vec::new() };
        let mut world = Self { starts: vec![Vec::new()], ..Self::default() };
        world.declare_facts(&mut author);
        for index in 0..author.dice.between(count + 1, 2 * count + 2) {
            let mut action = author.action(index);
            if let Some(route) = route.as_ref().filter(|_| !uses_flags) {
                action = author.located(action, route);
            }
            world.add(&mut author.dice, action);
        }
        if let Some(route) = route {
            world.add_route(&mut author, route, uses_flags);
        }
        let start = world.facts.clone().build()?.initial_state();
        for _ in 0..5 {
            let invariant = author.test().or(author.condition());
            let holds = start.domain().goal(invariant.clone())?.is_met(&start);
            if author.dice.uses(Feature::Invariants, if holds { 60 } else { 2 }) {
                world.invariants.push(invariant);
            }
        }
        world.goal = world.far_goal(&mut author)?;
        for _ in 0..author.dice.below(3) {
            let changes = (0..author.dice.between(1, 3)).map(|_| {
                let slot = author.slot();
                let value = slot.odd_value(&mut author.dice);
                (slot.name, value)
            });
            world.starts.push(changes.collect());
        }
        Ok(world)
    }

    fn declare(&mut self, name: &str, value: Value<'_>) {
        self.facts = std::mem::take(&mut self.facts).fact(name, value);
    }

    fn declare_facts(&mut self, Author { dice, slots, given }: &mut Author) {
        for (index, slot) in slots.iter().enumerate() {
            let rank = if dice.chance(75) { 0 } else { dice.between(0, slot.top) };
            given.push((index, rank));
            if slot.role == Role::Counter(Bound::Invariant) {
                let most = fact(&slot.name).at_most(slot.value(slot.top));
                self.invariants.push(fact(&slot.name).at_least(0).and(most));
            } else if dice.uses(Feature::Unknowns, 25) {
                self.facts = std::mem::take(&mut self.facts).unknown_fact(&slot.name, slot.kind());
                continue;
            }
            self.declare(&slot.name, slot.value(rank));
        }
    }

    fn add(&mut self, dice: &mut Dice, action: Action) {
        let mut learned = (1.0, 1.0);
        if dice.uses(Feature::Learning, 60) {
            let rounded = if dice.has(Feature::RoundedCosts) { 1.0 / 0.6 } else { 1.5 };
            learned =
                (dice.pick(&[1.0, 1.25, rounded, 2.0, 10.0]), dice.pick(&[1.0, 1.0, 0.25, 2.0]));
        }
        let rarity = if self.entries.len() < 20 { 8 } else { 1 };
        let (is_disabled, is_vetoed) =
            (dice.uses(Feature::Bans, rarity), dice.uses(Feature::Bans, rarity));
        self.entries.push(Entry { action, learned, is_disabled, is_vetoed });
    }

    /// A ring of places with short cuts. A long one has many operators and atoms, yet few states.
    /// The agent's place is one symbol, or one flag for each place, which fills several words.
    fn add_route(&mut self, author: &mut Author, route: Slot, uses_flags: bool) {
        let places = route.top + 1;
        let name = |place: usize| format!("at{place}");
        if uses_flags {
            (0..places).for_each(|place| self.declare(&name(place), (place == 0).into()));
        } else {
            self.declare("at", route.value(0));
        }
        for from in 0..places {
            let leap = (from + author.dice.between(2, route.top.min(12))) % places;
            for to in [(from + 1) % places, leap] {
                let mut action = Action::new("go").arguments([from.to_string(), to.to_string()]);
                action = if uses_flags {
                    action.requires(fact(name(from))).sets(name(from), false).sets(name(to), true)
                } else {
                    action.requires(fact("at").is(route.value(from))).sets("at", route.value(to))
                };
                if to == leap && author.dice.chance(30) {
                    action = action.requires(author.condition());
                }
                let action = author.priced(action);
                self.add(&mut author.dice, action);
            }
        }
        if uses_flags {
            author.slots.extend((0..places).map(|place| Slot::new(name(place), Role::Flag, 1)));
        } else {
            author.slots.push(route);
        }
    }

    /// Describes some reachable states, and keeps the description that is furthest to meet.
    fn far_goal(&self, author: &mut Author) -> Result<Condition, ModelError> {
        let actions = self.entries.iter().map(|entry| {
            // At a cost of 1 each, the length of a path is its number of steps.
            let Action { terms, precondition, effects, .. } = entry.action.clone();
            Action { precondition, effects, ..Action::new(terms.name) }
        });
        let builder = self.facts.clone().actions(actions);
        let domain = builder.invariant(Condition::all(self.invariants.clone())).build()?;
        let (anything, start) = (domain.goal(Condition::default())?, domain.initial_state());
        let graph = Graph::explore(anything.query(&start), 250).ok();
        let mut best = (0.0, author.condition().and(author.test()));
        let Some(graph) = graph.filter(|graph| graph.states.len() > 1 && author.dice.chance(95))
        else {
            return Ok(best.1);
        };
        for _ in 0..8 {
            let end = author.dice.pick(&graph.states[graph.states.len() * 2 / 3..]);
            let condition = describe(author, &start, &end)?;
            let formula = &domain.goal(condition.clone())?.0.formula;
            let steps = graph.nearest(|state| formula.holds(state)).map_or(0.0, |path| path.cost);
            if steps > best.0 {
                best = (steps, condition);
            }
        }
        Ok(best.1)
    }
}

/// A condition that `end` meets, mostly about where it differs from `start`.
fn describe(author: &mut Author, start: &State, end: &State) -> Result<Condition, ModelError> {
    let mut parts = Vec::new();
    for slot in author.slots.clone().iter().rev() {
        let value = end.get(&slot.name)?;
        let share = if value == start.get(&slot.name)? { 30 / author.slots.len() } else { 65 };
        if value != Value::Unknown && parts.len() < 4 && author.dice.chance(share as u32) {
            let test = slot.met_by(&mut author.dice, value);
            parts.push(author.loosened(test));
        }
    }
    Ok(Condition::all(parts))
}
