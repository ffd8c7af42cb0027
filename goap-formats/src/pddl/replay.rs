//! Runs actions as they are written, one step at a time, with nothing inferred.

use super::{
    ground::{Budget, compares, rounded},
    lifted::{Atom, Effect, Expression, Formula, Junction, Key, Lifted, Object, Schema, World},
    read::lookup,
    syntax::{Node, Parsed},
};
use crate::source::Source;

/// A new value for an atom or a fluent; `None` makes it false or undefined.
pub type Edit = (Key, Option<f64>);

pub fn edit(world: &mut World, (key, value): Edit) {
    match value {
        Some(value) => world.insert(key, value),
        None => world.swap_remove(&key),
    };
}

pub struct Replay<'a> {
    lifted: &'a Lifted,
    files: &'a [Source],
    pub world: World,
    binding: Vec<Object>,
    budget: Budget,
}

/// What one step did.
#[derive(Default)]
pub struct Step {
    pub cost: f64,
    pub edits: Vec<Edit>,
    /// Why it should not have run.
    pub objection: Option<String>,
}

/// The effects of one phase, all read from the state before it.
#[derive(Default)]
struct Pending {
    writes: Vec<Edit>,
    /// The fluent, whether it is assigned, and the amount.
    updates: Vec<(Key, bool, f64)>,
}

impl<'a> Replay<'a> {
    pub fn new(lifted: &'a Lifted, files: &'a [Source], world: World) -> Self {
        Self { lifted, files, world, binding: vec![0; lifted.slots], budget: Budget::default() }
    }

    /// Applies `(action object …)`, even if it should not run.
    pub fn step(&mut self, node: &Node<'_>) -> Parsed<Step> {
        let (lifted, mut step) = (self.lifted, Step::default());
        let schema = self.bind(node, &mut step)?;
        self.budget.span = schema.span;
        if lifted.metric.is_none() {
            let duration = schema.duration.as_ref();
            step.cost = duration.map_or(1.0, |(duration, _)| self.amount(duration, &mut step));
        }
        for phase in &schema.phases {
            for condition in &phase.conditions {
                step.objection = step.objection.take().or(self.unmet(condition)?);
            }
            let mut pending = Pending::default();
            self.collect(&phase.effects, &mut pending, &mut step)?;
            pending.writes.sort_by_key(|(_, value)| value.is_some());
            let updates = pending.updates.into_iter();
            let writes = pending.writes.into_iter().map(|(key, value)| (key, true, value));
            for (key, assigns, value) in writes.chain(updates.map(|it| (it.0, it.1, Some(it.2)))) {
                let base = self.world.get(&key).copied().filter(|_| !assigns).unwrap_or(0.0);
                let change = (key, value.map(|value| rounded(base + value)));
                edit(&mut self.world, change.clone());
                step.edits.push(change);
            }
        }
        Ok(step)
    }

    fn bind(&mut self, node: &Node<'_>, step: &mut Step) -> Parsed<&'a Schema> {
        let Lifted { schemas, names, .. } = self.lifted;
        let (name, arguments) = node.form("a step such as `(move a b)`")?;
        let schema = lookup(schemas.get(name), "action", (name, node.span), schemas.keys())?;
        if arguments.len() != schema.parameters.len() {
            return Err(node.miscounted(name, schema.parameters.len(), arguments.len()));
        }
        for (&parameter, argument) in schema.parameters.iter().zip(arguments) {
            let object = names.object(argument)?;
            self.binding[parameter.slot] = object;
            if !self.lifted.admits(parameter, object) {
                let name = &names.objects[object as usize];
                step.objection.get_or_insert_with(|| format!("`{name}` is of the wrong type"));
            }
        }
        Ok(schema)
    }

    pub fn unmet_goal(&mut self) -> Parsed<Option<String>> {
        self.budget.span = self.lifted.goal_span;
        self.unmet(&self.lifted.goal)
    }

    fn key(&self, atom: &Atom) -> Key {
        atom.key(&self.binding).collect()
    }

    fn holds(&mut self, formula: &Formula) -> Parsed<bool> {
        Ok(self.culprit(formula)?.is_none())
    }

    /// A part that keeps the formula from holding. Its variables are left bound.
    fn culprit<'f>(&mut self, formula: &'f Formula) -> Parsed<Option<&'f Formula>> {
        // A step of a replay does several times the work of one of a join.
        self.budget.work(4)?;
        let holds = match formula {
            Formula::Atom(atom, value) => self.world.contains_key(&self.key(atom)) == *value,
            Formula::Same([left, right], same) => {
                (left.value(&self.binding) == right.value(&self.binding)) == *same
            }
            Formula::Compare(sign, sides, _) => (self.value(&sides[0]).zip(self.value(&sides[1])))
                .is_some_and(|(left, right)| compares(left - right, *sign)),
            Formula::Join(junction, parts) => {
                let mut last = Some(formula).filter(|_| *junction == Junction::Any);
                for part in parts {
                    last = self.culprit(part)?;
                    if last.is_some() == (*junction == Junction::All) {
                        break;
                    }
                }
                return Ok(last);
            }
            Formula::Quantify(junction, variables, body) => {
                let mut last = Some(formula).filter(|_| *junction == Junction::Any);
                let mut choices = self.lifted.choices(variables);
                while last.is_some() != (*junction == Junction::All)
                    && choices.bind_next(&mut self.binding)
                {
                    last = self.culprit(body)?;
                }
                return Ok(last);
            }
        };
        Ok((!holds).then_some(formula))
    }

    fn unmet(&mut self, formula: &Formula) -> Parsed<Option<String>> {
        let names = &self.lifted.names;
        Ok(self.culprit(formula)?.map(|culprit| match culprit {
            Formula::Atom(atom, value) => {
                format!("{} is {}", names.spell_key(&self.key(atom)), !value)
            }
            Formula::Same(terms, same) => {
                let objects = terms.map(|term| term.value(&self.binding));
                format!("{} is {}", names.spell("=", &objects), !same)
            }
            Formula::Compare(_, sides, span) => {
                let [left, right] = sides.each_ref().map(|side| {
                    self.value(side).map_or("no value".into(), |value| value.to_string())
                });
                format!("{} compares {left} with {right}", span.text(self.files))
            }
            Formula::Join(..) | Formula::Quantify(..) => "a choice has no alternatives".into(),
        }))
    }

    fn value(&self, expression: &Expression) -> Option<f64> {
        match expression {
            Expression::Number(number) => Some(*number),
            Expression::Fluent(atom) => self.world.get(&self.key(atom)).copied(),
            Expression::Sum(parts) => parts.iter().map(|part| self.value(part)).sum(),
            Expression::Product(parts) => parts.iter().map(|part| self.value(part)).product(),
            Expression::Quotient(sides) => {
                Some(self.value(&sides[0])? / self.value(&sides[1]).filter(|&by| by != 0.0)?)
            }
        }
    }

    fn amount(&self, expression: &Expression, step: &mut Step) -> f64 {
        self.value(expression).unwrap_or_else(|| {
            step.objection.get_or_insert_with(|| "it needs a number that has no value".into());
            0.0
        })
    }

    fn collect(&mut self, effects: &[Effect], into: &mut Pending, step: &mut Step) -> Parsed<()> {
        self.budget.work(4)?;
        for effect in effects {
            match effect {
                Effect::Write(atom, value) => {
                    self.budget.grow(1)?;
                    into.writes.push((self.key(atom), value.then_some(0.0)));
                }
                Effect::Update(update) if Some(update.fluent.symbol) == self.lifted.metric => {
                    step.cost += self.amount(&update.amount, step);
                }
                Effect::Update(update) => {
                    self.budget.grow(1)?;
                    if !update.assigns {
                        self.amount(&Expression::Fluent(update.fluent.clone()), step);
                    }
                    let amount = self.amount(&update.amount, step);
                    into.updates.push((self.key(&update.fluent), update.assigns, amount));
                }
                Effect::When(condition, effects) => {
                    if self.holds(condition)? {
                        self.collect(effects, into, step)?;
                    }
                }
                Effect::Each(variables, effects) => {
                    let mut choices = self.lifted.choices(variables);
                    while choices.bind_next(&mut self.binding) {
                        self.collect(effects, into, step)?;
                    }
                }
            }
        }
        Ok(())
    }
}
