//! Finds the arguments for which an action's required atoms have all been reached.
//!
//! Each newly reached atom is joined with those before it, so each binding is found once: when
//! the last of its atoms arrives.

use std::hash::{BuildHasher, Hasher};

use foldhash::{HashMap, fast::FixedState};

use super::{budget::Budget, logic::AtomId};
use crate::pddl::{
    lifted::{Atom, Formula, Lifted, Object, Schema, Term, World},
    syntax::Parsed,
};

/// Past this many atoms a join gains nothing, and the rest of the precondition is checked after.
const MAX_JOINED: usize = 48;

/// A set of parameters, or of an atom's positions.
type Mask = u64;

enum Step<'a> {
    /// Try each reached atom that agrees on the `known` positions.
    Match { atom: &'a Atom, known: Mask, index: Option<usize>, skips_trigger: bool },
    /// Try each object for this parameter.
    Choose(usize),
    /// An equality or a negated static atom, all of whose parameters are bound.
    Check(&'a Formula),
}

pub struct Join<'a> {
    pub schema: usize,
    steps: Vec<Step<'a>>,
}

/// The reached atoms of one predicate, by the hash of their objects at some positions.
struct Index {
    known: Mask,
    atoms: HashMap<u64, Vec<u32>>,
}

/// The atoms reached so far, indexed as the joins need them.
pub struct Relations(Vec<Vec<Index>>);

fn hash(known: Mask, objects: impl Iterator<Item = Object>) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    for (_, object) in objects.enumerate().filter(|(position, _)| known >> position & 1 == 1) {
        hasher.write_u32(object);
    }
    hasher.finish()
}

fn slots(terms: &[Term]) -> Mask {
    terms.iter().fold(0, |mask, term| match term {
        Term::Slot(slot) => mask | 1 << slot,
        Term::Object(_) => mask,
    })
}

impl Relations {
    pub fn new(lifted: &Lifted) -> Self {
        Self(lifted.names.symbols.iter().map(|_| Vec::new()).collect())
    }

    pub fn insert(&mut self, atom: AtomId, key: &[u32]) {
        for index in &mut self.0[key[0] as usize] {
            let hash = hash(index.known, key[1..].iter().copied());
            index.atoms.entry(hash).or_default().push(atom as u32);
        }
    }

    fn index(&mut self, symbol: u32, known: Mask) -> usize {
        let indexes = &mut self.0[symbol as usize];
        indexes.iter().position(|index| index.known == known).unwrap_or_else(|| {
            indexes.push(Index { known, atoms: HashMap::default() });
            indexes.len() - 1
        })
    }
}

/// The part of a precondition that joins use.
pub struct Body<'a> {
    lifted: &'a Lifted,
    schema: usize,
    pub atoms: Vec<&'a Atom>,
    checks: Vec<(&'a Formula, Mask)>,
}

impl<'a> Body<'a> {
    pub fn of(lifted: &'a Lifted, schema: usize) -> Self {
        let mut body = Self { lifted, schema, atoms: Vec::new(), checks: Vec::new() };
        let phases = &lifted.schemas[schema].phases;
        for (time, phase) in phases.iter().enumerate() {
            let earlier = || phases[..time].iter().flat_map(|phase| &phase.effects);
            for condition in &phase.conditions {
                match condition {
                    _ if body.atoms.len() + body.checks.len() == 2 * MAX_JOINED => break,
                    Formula::Atom(atom, true)
                        if body.atoms.len() < MAX_JOINED
                            && !earlier().any(|effect| effect.may_add(atom.symbol)) =>
                    {
                        body.atoms.push(atom);
                    }
                    Formula::Atom(atom, false) if lifted.names.symbol(atom.symbol).is_static => {
                        body.checks.push((condition, slots(&atom.terms)));
                    }
                    Formula::Same(terms, _) => body.checks.push((condition, slots(terms))),
                    _ => {}
                }
            }
        }
        body
    }

    /// Starts from the trigger, and then always takes the atom that should match least often.
    pub fn join(&self, trigger: Option<usize>, counts: &[usize], to: &mut Relations) -> Join<'a> {
        let parameters = &self.lifted.schemas[self.schema].parameters;
        let mut left: Vec<usize> = (0..self.atoms.len()).collect();
        let (mut checks, mut steps, mut bound) = (self.checks.clone(), Vec::new(), 0);
        loop {
            let is_trigger = steps.is_empty() && trigger.is_some();
            let matches = |&position: &usize| self.matches(self.atoms[position], bound, counts);
            let fewest = || left.iter().copied().min_by_key(|position| matches(position).to_bits());
            if let Some(position) = trigger.filter(|_| is_trigger).or_else(fewest) {
                left.retain(|&other| other != position);
                let atom = self.atoms[position];
                let is_known = |&at: &usize| slots(&atom.terms[at..=at]) & !bound == 0;
                let known = (0..atom.terms.len()).filter(is_known).map(|at| 1 << at).sum();
                let index = (!is_trigger).then(|| to.index(atom.symbol, known));
                let skips_trigger = trigger.is_some_and(|trigger| position < trigger);
                steps.push(Step::Match { atom, known, index, skips_trigger });
                bound |= slots(&atom.terms);
            } else if let Some(slot) = (0..parameters.len()).find(|slot| bound >> slot & 1 == 0) {
                steps.push(Step::Choose(slot));
                bound |= 1 << slot;
            } else {
                return Join { schema: self.schema, steps };
            }
            let ready = checks.extract_if(.., |(_, needed)| *needed & !bound == 0);
            steps.extend(ready.map(|(check, _)| Step::Check(check)));
        }
    }

    /// A guess at how many atoms agree with one binding.
    fn matches(&self, atom: &Atom, bound: Mask, counts: &[usize]) -> f64 {
        let parameters = &self.lifted.schemas[self.schema].parameters;
        let free = slots(&atom.terms) & !bound;
        let choices = (parameters.iter().filter(|parameter| free >> parameter.slot & 1 == 1))
            .map(|parameter| self.lifted.sorts[parameter.sort].len() as f64);
        if free == 0 {
            0.0
        } else if self.lifted.names.symbol(atom.symbol).is_static {
            let count = counts[atom.symbol as usize] as f64;
            // Each known position is taken to divide the atoms by a square root or so.
            let known = atom.terms.len() - free.count_ones() as usize;
            (0..known).fold(count, |count, _| count.sqrt()).min(choices.product())
        } else {
            choices.product()
        }
    }
}

/// One run of a join.
pub struct Run<'r> {
    pub lifted: &'r Lifted,
    pub atoms: &'r World,
    pub relations: &'r Relations,
    pub budget: &'r mut Budget,
    pub trigger: u32,
    pub binding: &'r mut [Object],
    /// The bindings found, end to end, each after a zero so that an empty one counts too.
    pub found: &'r mut Vec<Object>,
}

impl Run<'_> {
    pub fn run(&mut self, join: &Join<'_>) -> Parsed<()> {
        let schema = &self.lifted.schemas[join.schema];
        self.budget.span = schema.span;
        self.descend(schema, &join.steps)
    }

    fn descend(&mut self, schema: &Schema, steps: &[Step<'_>]) -> Parsed<()> {
        let Some((step, rest)) = steps.split_first() else {
            self.found.push(0);
            self.found.extend(&self.binding[..schema.parameters.len()]);
            let count = self.found.len() / (schema.parameters.len() + 1);
            return self.budget.check(count, 4 * super::MAX_ACTIONS, "candidate actions");
        };
        match *step {
            Step::Match { atom, known, index, skips_trigger } => {
                let (trigger, relations) = ([self.trigger], self.relations);
                let candidates = index.map_or(&trigger[..], |index| {
                    let hash = hash(known, atom.key(self.binding).skip(1));
                    let found = relations.0[atom.symbol as usize][index].atoms.get(&hash);
                    found.map_or(&[], Vec::as_slice)
                });
                self.budget.work(candidates.len() + 1)?;
                for &candidate in candidates {
                    if !(skips_trigger && candidate == self.trigger)
                        && self.unify(schema, atom, known, candidate)
                    {
                        self.descend(schema, rest)?;
                    }
                }
            }
            Step::Choose(slot) => {
                let objects = &self.lifted.sorts[schema.parameters[slot].sort];
                self.budget.work(objects.len())?;
                for &object in objects {
                    self.binding[slot] = object;
                    self.descend(schema, rest)?;
                }
            }
            Step::Check(check) if self.passes(check) => self.descend(schema, rest)?,
            Step::Check(_) => {}
        }
        Ok(())
    }

    fn unify(&mut self, schema: &Schema, atom: &Atom, known: Mask, candidate: u32) -> bool {
        let objects = &self.atoms.keys()[candidate as usize][1..];
        for (position, (term, &object)) in atom.terms.iter().zip(objects).enumerate() {
            if let (&Term::Slot(slot), 0) = (term, known >> position & 1) {
                if !self.lifted.admits(schema.parameters[slot], object) {
                    return false;
                }
                self.binding[slot] = object;
            }
        }
        // Hashes can collide, and a parameter can stand twice.
        atom.terms.iter().zip(objects).all(|(term, &object)| term.value(self.binding) == object)
    }

    fn passes(&self, check: &Formula) -> bool {
        match check {
            Formula::Same([left, right], same) => {
                (left.value(self.binding) == right.value(self.binding)) == *same
            }
            Formula::Atom(atom, value) => {
                let key: Vec<_> = atom.key(self.binding).collect();
                self.atoms.contains_key(key.as_slice()) == *value
            }
            _ => true,
        }
    }
}
