//! One action for one choice of objects. A durative action's end is rewritten in terms of the
//! state before its start, so that the two become one step.

use std::mem;

use goap_core::DomainBuilder;

use super::{
    Change, Operator, Write,
    budget::Budget,
    logic::{AtomId, Joiner, Logic},
    quantity::Quantity,
};
use crate::pddl::{
    lifted::{Atom, Effect, Expression, Formula, Junction, Lifted, Object, Update, World},
    syntax::{Parsed, Span},
};

pub struct Instantiator<'a> {
    lifted: &'a Lifted,
    /// Every atom met so far. The first `initial` are those of the state grounded from.
    pub atoms: World,
    initial: usize,
    pub budget: Budget,
    binding: Vec<Object>,
    key: Vec<u32>,
    /// What the start of a durative action did. Later writes override earlier ones.
    earlier_writes: Vec<Write>,
    earlier_changes: Vec<Change>,
}

impl<'a> Instantiator<'a> {
    pub fn new(lifted: &'a Lifted, world: World) -> Self {
        Self {
            lifted,
            initial: world.len(),
            atoms: world,
            budget: Budget::default(),
            binding: vec![0; lifted.slots],
            key: Vec::new(),
            earlier_writes: Vec::new(),
            earlier_changes: Vec::new(),
        }
    }

    /// `None` if the action can never run.
    pub fn operator(&mut self, schema: usize, arguments: &[Object]) -> Parsed<Option<Operator>> {
        let lifted = self.lifted;
        self.binding[..arguments.len()].copy_from_slice(arguments);
        self.earlier_writes.clear();
        self.earlier_changes.clear();
        let mut operator = Operator::new(schema, arguments);
        let mut needs = Joiner::new(Junction::All);
        for (time, phase) in lifted.schemas[schema].phases.iter().enumerate() {
            for condition in &phase.conditions {
                if !needs.push(self.formula(condition)?) {
                    return Ok(None);
                }
            }
            if time == 0 && lifted.metric.is_none() {
                operator.cost = match &lifted.schemas[schema].duration {
                    Some((duration, span)) => {
                        self.price(duration, *span, "durations", &mut needs)?
                    }
                    None => 1.0,
                };
            }
            self.effects(&phase.effects, &Logic::TRUE, &mut operator, &mut needs)?;
            operator.writes.sort_by_key(|write| write.value);
            self.earlier_writes.append(&mut operator.writes);
            self.earlier_writes.sort_by_key(|write| write.atom);
            self.earlier_changes.append(&mut operator.changes);
        }
        operator.precondition = needs.finish();
        operator.writes = merged(&mut self.earlier_writes);
        operator.changes = mem::take(&mut self.earlier_changes);
        Ok((!operator.precondition.is(false)).then_some(operator))
    }

    /// The parts of the goal. A literal stays even if it is static, so that it can be blamed.
    pub fn goal(&mut self) -> Parsed<Vec<Logic>> {
        self.earlier_writes.clear();
        self.earlier_changes.clear();
        self.budget.span = self.lifted.goal_span;
        let parts = self.lifted.goal.clone().into_conjuncts();
        let ground = |part: &Formula| match part {
            Formula::Atom(atom, value) => Ok(Logic::Literal(self.intern(atom)?, *value)),
            _ => self.formula(part),
        };
        parts.iter().map(ground).collect()
    }

    fn find(&mut self, atom: &Atom) -> Option<AtomId> {
        self.key.clear();
        self.key.extend(atom.key(&self.binding));
        self.atoms.get_index_of(self.key.as_slice())
    }

    fn intern(&mut self, atom: &Atom) -> Parsed<AtomId> {
        self.budget.grow(1)?;
        if let Some(known) = self.find(atom) {
            return Ok(known);
        }
        let added = self.atoms.len() - self.initial;
        self.budget.check(added, 2 * DomainBuilder::MAX_SIZE, "atoms")?;
        Ok(self.atoms.insert_full(self.key.as_slice().into(), 0.0).0)
    }

    /// When the atom is true, or the fluent has a value.
    fn holds(&mut self, atom: &Atom) -> Parsed<Logic> {
        if self.lifted.names.symbol(atom.symbol).is_static {
            return Ok(Logic::constant(self.find(atom).is_some()));
        }
        let atom = self.intern(atom)?;
        let first = self.earlier_writes.partition_point(|write| write.atom < atom);
        let mut holds = Logic::Literal(atom, true);
        for write in self.earlier_writes[first..].iter().take_while(|write| write.atom == atom) {
            self.budget.grow(write.when.size())?;
            holds = write.clone().after(holds);
        }
        Ok(holds)
    }

    fn formula(&mut self, formula: &Formula) -> Parsed<Logic> {
        self.budget.work(1)?;
        Ok(match formula {
            Formula::Atom(atom, true) => self.holds(atom)?,
            Formula::Atom(atom, false) => !self.holds(atom)?,
            Formula::Same([left, right], same) => {
                Logic::constant((left.value(&self.binding) == right.value(&self.binding)) == *same)
            }
            Formula::Compare(sign, sides, span) => {
                let mut needs = Joiner::new(Junction::All);
                let left = self.quantity(&sides[0], *span, &mut needs)?;
                let right = self.quantity(&sides[1], *span, &mut needs)?;
                needs.push(left.compare(*sign, right).ok_or_else(|| span.unsupported(MIXED))?);
                needs.finish()
            }
            Formula::Join(junction, parts) => {
                let mut joiner = Joiner::new(*junction);
                for part in parts {
                    if !joiner.push(self.formula(part)?) {
                        break;
                    }
                }
                joiner.finish()
            }
            Formula::Quantify(junction, variables, body) => {
                let mut joiner = Joiner::new(*junction);
                let mut choices = self.lifted.choices(variables);
                while choices.bind_next(&mut self.binding) && joiner.push(self.formula(body)?) {}
                joiner.finish()
            }
        })
    }

    /// The expression's value, which is defined when what is added to `needs` holds.
    fn quantity(&mut self, of: &Expression, span: Span, needs: &mut Joiner) -> Parsed<Quantity> {
        self.budget.work(1)?;
        let mixed = || span.unsupported(MIXED);
        let mut fold = |parts: &[Expression], unit, combine: fn(_, _) -> Option<Quantity>| {
            parts.iter().try_fold(Quantity::constant(unit), |so_far, part| {
                combine(so_far, self.quantity(part, span, needs)?).ok_or_else(mixed)
            })
        };
        match of {
            Expression::Number(number) => Ok(Quantity::constant(*number)),
            Expression::Sum(parts) => fold(parts, 0.0, Quantity::plus),
            Expression::Product(parts) => fold(parts, 1.0, Quantity::times),
            Expression::Quotient(sides) => {
                let dividend = self.quantity(&sides[0], span, needs)?;
                let divisor = self.quantity(&sides[1], span, needs)?;
                let divisor = divisor.as_constant().ok_or_else(mixed)?;
                needs.push(Logic::constant(divisor != 0.0));
                Ok(match dividend.as_constant() {
                    _ if divisor == 0.0 => dividend,
                    Some(dividend) => Quantity::constant(dividend / divisor),
                    None => dividend.scaled(divisor.recip()),
                })
            }
            Expression::Fluent(atom) => {
                needs.push(self.holds(atom)?);
                let found = self.find(atom);
                match found.filter(|_| !self.lifted.names.symbol(atom.symbol).is_static) {
                    Some(fluent) => self.after_earlier_changes(fluent, span),
                    None => Ok(Quantity::constant(found.map_or(0.0, |found| self.atoms[found]))),
                }
            }
        }
    }

    fn after_earlier_changes(&mut self, fluent: AtomId, span: Span) -> Parsed<Quantity> {
        self.budget.work(self.earlier_changes.len())?;
        let mut changes = self.earlier_changes.iter().filter(|change| change.fluent == fluent);
        changes.try_fold(Quantity::fluent(fluent), |value, change| match change.assigns {
            _ if !change.when.is(true) => {
                Err(span.unsupported("reads of a fluent that the start changes conditionally"))
            }
            true => Ok(change.amount),
            false => value.plus(change.amount).ok_or_else(|| span.unsupported(MIXED)),
        })
    }

    fn price(
        &mut self,
        of: &Expression,
        span: Span,
        what: &str,
        needs: &mut Joiner,
    ) -> Parsed<f64> {
        let mut defined = Joiner::new(Junction::All);
        let price = self.quantity(of, span, &mut defined)?.as_constant();
        match price {
            _ if !needs.push(defined.finish()) => Ok(0.0),
            Some(price) if price >= 0.0 => Ok(price),
            Some(price) => Err(span.unsupported(format_args!("negative {what} (here {price})"))),
            None => Err(span.unsupported(format_args!("{what} that depend on a changing fluent"))),
        }
    }

    fn effects(
        &mut self,
        effects: &[Effect],
        when: &Logic,
        operator: &mut Operator,
        needs: &mut Joiner,
    ) -> Parsed<()> {
        self.budget.work(1)?;
        for effect in effects {
            self.budget.grow(when.size() - 1)?;
            match effect {
                Effect::Write(atom, value) => {
                    let atom = self.intern(atom)?;
                    operator.writes.push(Write { atom, value: *value, when: when.clone() });
                }
                Effect::Update(update) => {
                    let defined = self.update(update, when, operator)?;
                    needs.push((!when.clone()).or(defined));
                }
                Effect::When(condition, effects) => {
                    let when = when.clone().and(self.formula(condition)?);
                    if !when.is(false) {
                        self.effects(effects, &when, operator, needs)?;
                    }
                }
                Effect::Each(variables, effects) => {
                    let mut choices = self.lifted.choices(variables);
                    while choices.bind_next(&mut self.binding) {
                        self.effects(effects, when, operator, needs)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Gives the condition under which all that the update reads has a value.
    fn update(&mut self, update: &Update, when: &Logic, operator: &mut Operator) -> Parsed<Logic> {
        let &Update { ref fluent, assigns, ref amount, span } = update;
        let mut needs = Joiner::new(Junction::All);
        if Some(fluent.symbol) == self.lifted.metric {
            let cost = self.price(amount, span, "costs", &mut needs)?;
            if when.is(true) {
                operator.cost += cost;
            } else {
                self.budget.grow(1)?;
                operator.extra_costs.push((when.clone(), cost));
            }
            return Ok(needs.finish());
        }
        let amount = self.quantity(amount, span, &mut needs)?;
        if amount.term.is_some_and(|(factor, _)| factor.abs() != 1.0) {
            return Err(span.unsupported("changes by a multiple of a changing fluent"));
        }
        let atom = self.intern(fluent)?;
        if assigns {
            operator.writes.push(Write { atom, value: true, when: when.clone() });
        } else {
            needs.push(self.holds(fluent)?);
        }
        operator.changes.push(Change { fluent: atom, assigns, amount, when: when.clone() });
        Ok(needs.finish())
    }
}

const MIXED: &str = "expressions that combine several changing fluents, or divide by one,";

/// Turns writes that are sorted by atom, and override in order, into at most one delete and one
/// add for each atom.
fn merged(writes: &mut Vec<Write>) -> Vec<Write> {
    let mut merged = Vec::with_capacity(writes.len());
    for writes in writes.chunk_by(|one, other| one.atom == other.atom) {
        if let [only] = writes {
            merged.push(only.clone());
            continue;
        }
        let any =
            |run: &[Write]| Logic::join(Junction::Any, run.iter().map(|write| write.when.clone()));
        let (atom, mut deleted, mut added) = (writes[0].atom, Logic::FALSE, Logic::FALSE);
        for run in writes.chunk_by(|one, other| one.value == other.value) {
            let write = Write { atom, value: run[0].value, when: any(run) };
            if !write.value {
                deleted = deleted.or(write.when.clone());
            }
            added = write.after(added);
        }
        if !deleted.is(false) && !added.is(true) {
            merged.push(Write { atom, value: false, when: deleted });
        }
        if !added.is(false) {
            merged.push(Write { atom, value: true, when: added });
        }
    }
    writes.clear();
    merged
}
