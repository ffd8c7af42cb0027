//! Where each fact lives in a packed state, and how its value is coded there.

use super::relevance::Relevance;
use crate::model::{
    Domain, FactId, Kind, State, number,
    rules::{Facts, Formula, Term, Test, UNKNOWN},
};

pub type VarId = u32;

/// A run of bits within one word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Field {
    pub word: u32,
    pub shift: u32,
    pub mask: u64,
}

impl Field {
    #[inline]
    pub fn get(self, state: &[u64]) -> i64 {
        ((state[self.word as usize] >> self.shift) & self.mask) as i64
    }

    #[inline]
    pub fn put(self, state: &mut [u64], code: i64) {
        let word = &mut state[self.word as usize];
        *word = *word & !(self.mask << self.shift) | (code as u64) << self.shift;
    }

    pub fn bits(self) -> u32 {
        self.mask.count_ones()
    }
}

#[derive(Clone, Debug)]
pub enum Coding {
    /// 0 is unknown, 2 false and 3 true.
    Flag,
    /// For a fact that is only ever set to constants. 0 is unknown, and each of the sorted
    /// constants has a code. Any other value can only be the one that the search started with:
    /// it is coded 1 or, where order matters, as the gap between two constants.
    Listed { constants: Vec<i64>, ordered: bool },
    /// The value itself, in a whole word. Values beyond `low` and `high` meet the same tests for
    /// ever, so they are stored as those.
    Raw { low: i64, high: i64 },
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub fact: FactId,
    pub field: Field,
    pub coding: Coding,
}

impl Variable {
    /// How many codes there are; `None` for a raw variable.
    pub fn codes(&self) -> Option<usize> {
        match &self.coding {
            Coding::Flag => Some(4),
            Coding::Listed { constants, ordered } => {
                Some(2 + (constants.len() << u8::from(*ordered)))
            }
            Coding::Raw { .. } => None,
        }
    }

    pub fn is_raw(&self) -> bool {
        self.codes().is_none()
    }

    /// Whether it keeps the fact's value as it is, without saturating.
    pub fn is_exact(&self) -> bool {
        !matches!(self.coding, Coding::Raw { low, high } if (low, high) != (-number::MAX, number::MAX))
    }

    #[inline]
    pub fn encode(&self, raw: i64) -> i64 {
        match &self.coding {
            Coding::Flag => flag_code(raw),
            Coding::Raw { .. } if raw == UNKNOWN => UNKNOWN,
            Coding::Raw { low, high } => raw.max(*low).min(*high),
            Coding::Listed { .. } if raw == UNKNOWN => 0,
            Coding::Listed { constants, ordered } => match constants.binary_search(&raw) {
                Ok(index) => 2 + (index << u8::from(*ordered)) as i64,
                Err(index) if *ordered => 1 + 2 * index as i64,
                Err(_) => 1,
            },
        }
    }

    #[inline]
    pub fn decode(&self, code: i64, start: &State) -> i64 {
        match &self.coding {
            Coding::Raw { .. } => code,
            _ if code == 0 => UNKNOWN,
            Coding::Flag => code & 1,
            Coding::Listed { ordered, .. } if code == 1 || (*ordered && code & 1 == 1) => {
                start.raw(self.fact)
            }
            Coding::Listed { constants, ordered } => {
                constants[(code as usize - 2) >> u8::from(*ordered)]
            }
        }
    }
}

#[inline]
fn flag_code(raw: i64) -> i64 {
    raw & 1 | !(raw >> 63) & 2
}

#[derive(Debug)]
pub struct Layout {
    pub words: usize,
    /// Flags come first, 32 to a word; then listed variables; then raw ones.
    pub variables: Vec<Variable>,
    flags: Vec<FactId>,
    by_fact: Vec<Option<VarId>>,
}

/// How the parts of a domain that matter use one fact.
#[derive(Clone, Default)]
#[expect(clippy::struct_excessive_bools, reason = "independent observations")]
struct Usage {
    constants: Vec<i64>,
    ordered: bool,
    computed: bool,
    rises: bool,
    falls: bool,
    /// More depends on the value than how it compares with constants.
    exact: bool,
}

impl Layout {
    pub fn new(domain: &Domain, goal: &Formula, relevant: &Relevance, saturate: bool) -> Self {
        let usages = usages(domain, goal, relevant);
        let mut variables: Vec<_> = (domain.facts().zip(usages))
            .filter(|(_, usage)| usage.computed || !usage.constants.is_empty())
            .map(|(fact, usage)| Variable {
                fact,
                field: Field::default(),
                coding: usage.coding(domain.kind(fact), saturate),
            })
            .collect();
        variables
            .sort_by_key(|variable| (!matches!(variable.coding, Coding::Flag), variable.is_raw()));
        let mut by_fact = vec![None; domain.facts().len()];
        let (mut word, mut shift) = (0, 0);
        for (index, variable) in variables.iter_mut().enumerate() {
            let bits = variable.codes().map_or(64, |codes| codes.next_power_of_two().ilog2());
            if shift + bits > 64 {
                (word, shift) = (word + 1, 0);
            }
            variable.field = Field { word, shift, mask: u64::MAX >> (64 - bits) };
            shift += bits;
            by_fact[variable.fact.index()] = Some(index as VarId);
        }
        let flags = variables.iter().take_while(|variable| matches!(variable.coding, Coding::Flag));
        let flags = flags.map(|variable| variable.fact).collect();
        Self { words: word as usize + 1, variables, flags, by_fact }
    }

    #[inline]
    pub fn var_of(&self, fact: FactId) -> Option<VarId> {
        self.by_fact[fact.index()]
    }

    #[inline]
    pub fn variable(&self, var: VarId) -> &Variable {
        &self.variables[var as usize]
    }

    #[inline]
    pub fn pack(&self, state: &State, packed: &mut Vec<u64>) {
        packed.clear();
        packed.extend(self.flags.chunks(32).map(|flags| {
            flags.iter().rev().fold(0, |word, &flag| word << 2 | flag_code(state.raw(flag)) as u64)
        }));
        packed.resize(self.words, 0);
        for variable in &self.variables[self.flags.len()..] {
            variable.field.put(packed, variable.encode(state.raw(variable.fact)));
        }
    }
}

fn usages(domain: &Domain, goal: &Formula, relevant: &Relevance) -> Vec<Usage> {
    fn note(usages: &mut [Usage], formula: &Formula) {
        formula.for_each_test(&mut |test: &Test| match test.operand {
            Term::Constant(constant) => {
                let usage = &mut usages[test.fact.index()];
                usage.constants.push(constant);
                usage.ordered |= test.comparison.needs_order();
            }
            Term::Fact(_) => test.facts().for_each(|fact| usages[fact.index()].exact = true),
        });
    }
    let mut usages = vec![Usage::default(); domain.facts().len()];
    note(&mut usages, goal);
    note(&mut usages, &domain.0.invariant);
    let mut all_exact = false;
    for (rule, _) in domain.0.rules.iter().zip(&relevant.rules).filter(|(_, kept)| **kept) {
        note(&mut usages, &rule.precondition);
        rule.cost_conditions().for_each(|condition| note(&mut usages, condition));
        rule.cost_inputs().for_each(|fact| usages[fact.index()].exact = true);
        all_exact |= rule.cost_reads_everything();
        for change in rule.changes.iter().filter(|change| relevant.facts[change.fact.index()]) {
            note(&mut usages, &change.when);
            let usage = &mut usages[change.fact.index()];
            usage.constants.extend(change.constant());
            usage.computed |= change.constant().is_none();
            usage.rises |= change.delta().is_some_and(|delta| delta > 0);
            usage.falls |= change.delta().is_some_and(|delta| delta < 0);
            if let Some(source) = change.operand.fact() {
                usage.exact = true;
                usages[source.index()].exact = true;
            }
        }
    }
    for usage in &mut usages {
        usage.exact |= all_exact;
    }
    usages
}

impl Usage {
    fn coding(mut self, kind: Kind, saturate: bool) -> Coding {
        self.constants.retain(|&constant| constant != UNKNOWN);
        self.constants.sort_unstable();
        self.constants.dedup();
        match kind {
            Kind::Flag => Coding::Flag,
            _ if self.computed => {
                let (first, last) = (self.constants.first(), self.constants.last());
                let saturate = saturate && !self.exact;
                Coding::Raw {
                    low: first
                        .filter(|_| saturate && !self.rises)
                        .map_or(-number::MAX, |least| least - 1),
                    high: last
                        .filter(|_| saturate && !self.falls)
                        .map_or(number::MAX, |most| most + 1),
                }
            }
            _ => Coding::Listed { constants: self.constants, ordered: self.ordered },
        }
    }
}

/// A packed state, read fact by fact. Facts that it leaves out are as at the start.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub layout: &'a Layout,
    pub packed: &'a [u64],
    pub start: &'a State,
}

impl Facts for View<'_> {
    #[inline]
    fn raw(&self, fact: FactId) -> i64 {
        match self.layout.var_of(fact).map(|var| self.layout.variable(var)) {
            Some(variable) => variable.decode(variable.field.get(self.packed), self.start),
            None => self.start.raw(fact),
        }
    }

    fn origin(&self) -> &State {
        self.start
    }
}
