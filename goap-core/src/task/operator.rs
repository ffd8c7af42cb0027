//! An action as the search applies it, and as the analyses see it.

use super::{
    clause::{Atom, AtomId, Atomizer, Clause},
    layout::{Field, Layout, VarId, View},
    relevance::Relevance,
};
use crate::model::{
    ActionId,
    action::Verb,
    number,
    price::Tariff,
    rules::{Change, OutOfRange, Rule, UNKNOWN},
};

pub type OpId = u32;

/// One alternative of one action's precondition, with that action's effects.
#[derive(Clone, Debug)]
pub struct Operator {
    pub action: ActionId,
    pub tariff: Tariff,
    pub has_dynamic_cost: bool,
    /// It changes something that the invariant reads.
    pub guards_invariant: bool,
    /// Its atoms, its tariff and the first word of its program say all there is to it.
    pub is_plain: bool,
    pub precondition: Clause,
    pub impacts: Vec<Impact>,
    /// Variables that it depends on other than through its atoms. `None` means all.
    pub hidden_reads: Option<Vec<VarId>>,
    pub program: Program,
}

/// What an operator may do to one variable.
#[derive(Clone, Debug)]
pub struct Impact {
    pub var: VarId,
    pub update: Update,
    /// Atoms without which it does not happen.
    pub guard: Vec<AtomId>,
    /// It happens whenever those hold.
    pub guard_is_exact: bool,
    /// It happens whenever the operator runs.
    pub certain: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    Set(i64),
    Add(i64),
    Unpredictable,
}

impl Update {
    pub fn may_achieve(self, atom: &Atom) -> bool {
        match self {
            Self::Set(code) => atom.accepts(code),
            Self::Add(delta) => atom.helped_by(delta),
            Self::Unpredictable => true,
        }
    }

    pub fn may_break(self, atom: &Atom) -> bool {
        match self {
            Self::Set(code) => !atom.accepts(code),
            Self::Add(delta) => atom.helped_by(-delta),
            Self::Unpredictable => true,
        }
    }

    pub fn commutes_with(self, other: Self) -> bool {
        match (self, other) {
            (Self::Set(mine), Self::Set(theirs)) => mine == theirs,
            (Self::Add(_), Self::Add(_)) => true,
            _ => false,
        }
    }
}

/// Sets some bits of a word.
#[derive(Clone, Copy, Debug)]
pub struct Write {
    pub keep: u64,
    pub set: u64,
}

impl Write {
    const NOTHING: Self = Self { keep: u64::MAX, set: 0 };

    #[inline]
    pub fn apply(self, word: u64) -> u64 {
        word & self.keep | self.set
    }

    fn put(&mut self, field: Field, code: i64) {
        self.keep &= !(field.mask << field.shift);
        self.set |= (code as u64) << field.shift;
    }
}

#[derive(Clone, Copy, Debug)]
struct Addition {
    word: u32,
    delta: i64,
    low: i64,
    high: i64,
}

/// The effects of an operator on a packed state.
#[derive(Clone, Debug)]
pub struct Program {
    /// All that most operators of most games do.
    pub first_word: Write,
    later_words: Vec<(u32, Write)>,
    additions: Vec<Addition>,
    /// Changes that depend on the state, or on each other.
    interpreted: Vec<(VarId, Change)>,
}

impl Program {
    fn has_only_first_word(&self) -> bool {
        self.later_words.is_empty() && self.additions.is_empty() && self.interpreted.is_empty()
    }

    #[inline]
    pub fn changes_nothing(&self, state: &[u64]) -> bool {
        let keeps =
            |word: u32, write: Write| write.apply(state[word as usize]) == state[word as usize];
        keeps(0, self.first_word)
            && self.later_words.iter().all(|&(word, write)| keeps(word, write))
            && self.additions.is_empty()
            && self.interpreted.is_empty()
    }

    /// Applies all but `first_word`.
    #[inline]
    pub fn finish(&self, before: &View<'_>, after: &mut [u64]) -> Result<(), OutOfRange> {
        for &(word, write) in &self.later_words {
            after[word as usize] = write.apply(after[word as usize]);
        }
        for addition in &self.additions {
            let word = &mut after[addition.word as usize];
            if *word as i64 != UNKNOWN {
                let sum = number::add(*word as i64, addition.delta).ok_or(OutOfRange)?;
                *word = sum.max(addition.low).min(addition.high) as u64;
            }
        }
        for (var, change) in &self.interpreted {
            if change.when.holds(before) {
                let variable = before.layout.variable(*var);
                let current = variable.decode(variable.field.get(after), before.start);
                variable.field.put(after, variable.encode(change.outcome(current, before)?));
            }
        }
        Ok(())
    }

    fn add(&mut self, layout: &Layout, impact: &Impact, change: &Change) {
        let variable = layout.variable(impact.var);
        let (field, word) = (variable.field, variable.field.word);
        match impact.update {
            Update::Set(code) if impact.certain && word == 0 => self.first_word.put(field, code),
            Update::Set(code) if impact.certain => {
                if self.later_words.last().is_none_or(|(last, _)| *last != word) {
                    self.later_words.push((word, Write::NOTHING));
                }
                self.later_words
                    .last_mut()
                    .into_iter()
                    .for_each(|(_, write)| write.put(field, code));
            }
            Update::Add(delta) if impact.certain => {
                let (low, high) = (variable.encode(-number::MAX), variable.encode(number::MAX));
                self.additions.push(Addition { word, delta, low, high });
            }
            _ => self.interpreted.push((impact.var, change.clone())),
        }
    }
}

/// One operator for each alternative of the rule's precondition. `guarded` marks the variables
/// that the invariant reads.
pub fn operators(
    action: ActionId,
    rule: &Rule,
    (relevant, guarded): (&Relevance, &[bool]),
    atomizer: &mut Atomizer<'_>,
    split: bool,
) -> impl Iterator<Item = Operator> + use<> {
    let layout = atomizer.layout;
    let changes = rule.changes.iter().filter(|change| relevant.facts[change.fact.index()]);
    let mut changes: Vec<_> = changes.filter_map(|c| Some((layout.var_of(c.fact)?, c))).collect();
    changes.sort_by_key(|&(var, _)| var);

    let mut program = Program {
        first_word: Write::NOTHING,
        later_words: Vec::new(),
        additions: Vec::new(),
        interpreted: Vec::new(),
    };
    let mut impacts = Vec::with_capacity(changes.len());
    let mut reads: Vec<_> = rule.cost_inputs().collect();
    for group in changes.chunk_by(|a, b| a.0 == b.0) {
        let compounds = group.len() > 1 && group.iter().any(|(_, change)| change.is_arithmetic());
        for &(var, change) in group {
            let update = match (change.constant(), change.delta()) {
                _ if compounds => Update::Unpredictable,
                (Some(constant), _) => Update::Set(layout.variable(var).encode(constant)),
                (_, Some(delta)) => Update::Add(delta),
                _ => Update::Unpredictable,
            };
            let certain = group.len() == 1 && change.is_plain();
            let guard = atomizer.clause(&change.when);
            let guard_is_exact = guard.rest.is_trivial() && change.verb != Verb::Sense;
            let impact = Impact { var, update, guard: guard.atoms, guard_is_exact, certain };
            program.add(layout, &impact, change);
            impacts.push(impact);
            change.for_each_input(&mut |fact| reads.push(fact));
        }
    }
    for condition in rule.cost_conditions() {
        condition.for_each_fact(&mut |fact| reads.push(fact));
    }
    let alternatives = atomizer.alternatives(&rule.precondition, split);
    for alternative in &alternatives {
        alternative.rest.for_each_fact(&mut |fact| reads.push(fact));
    }
    let reads = reads.into_iter().filter_map(|fact| layout.var_of(fact)).collect();
    let guards_invariant = impacts.iter().any(|impact| guarded[impact.var as usize]);
    let template = Operator {
        guards_invariant,
        is_plain: program.has_only_first_word()
            && !guards_invariant
            && !rule.has_dynamic_cost()
            && alternatives.iter().all(|alternative| alternative.rest.is_trivial()),
        action,
        tariff: Tariff::of(rule),
        has_dynamic_cost: rule.has_dynamic_cost(),
        precondition: Clause::default(),
        impacts,
        hidden_reads: (!rule.cost_reads_everything()).then_some(reads),
        program,
    };
    let copies = std::iter::repeat_n(template, alternatives.len());
    copies.zip(alternatives).map(|(operator, precondition)| Operator { precondition, ..operator })
}
