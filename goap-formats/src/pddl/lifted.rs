//! A task as it is written, with names resolved and variables still in it.

use foldhash::fast::FixedState;
use goap_core::Comparison;
use indexmap::{IndexMap, IndexSet};

use super::syntax::Span;

pub type Map<K, V> = IndexMap<K, V, FixedState>;
pub type Set<K> = IndexSet<K, FixedState>;

pub fn key_at<K, V>(map: &Map<K, V>, index: usize) -> &K {
    map.get_index(index).expect("positions come from the map").0
}

/// A position in [`Names::objects`].
pub type Object = u32;

/// A predicate or function, as its position in [`Names::symbols`], followed by its objects.
pub type Key = Box<[u32]>;

/// The atoms that are true, and the fluents that have a value. An atom's number means nothing.
pub type World = Map<Key, f64>;

#[derive(Debug, Default)]
pub struct Names {
    pub objects: Set<String>,
    pub symbols: Map<String, Symbol>,
}

/// A predicate or a function.
#[derive(Clone, Copy, Debug)]
pub struct Symbol {
    pub arity: usize,
    pub is_function: bool,
    /// No effect mentions it.
    pub is_static: bool,
}

impl Names {
    /// `(name first second)`
    pub fn spell(&self, name: &str, objects: &[Object]) -> String {
        let mut text = String::with_capacity(32);
        text.extend(["(", name]);
        text.extend(objects.iter().flat_map(|&object| [" ", &self.objects[object as usize]]));
        text + ")"
    }

    pub fn symbol_name(&self, symbol: u32) -> &str {
        key_at(&self.symbols, symbol as usize).as_str()
    }

    pub fn spell_key(&self, key: &[u32]) -> String {
        self.spell(self.symbol_name(key[0]), &key[1..])
    }

    pub fn symbol(&self, symbol: u32) -> Symbol {
        self.symbols[symbol as usize]
    }
}

#[derive(Debug)]
pub struct Lifted {
    pub names: Names,
    /// For each type or `either` that a variable has, its objects in rising order.
    pub sorts: Vec<Vec<Object>>,
    pub schemas: Map<String, Schema>,
    pub goal: Formula,
    pub goal_span: Span,
    /// The function that the metric minimises. Without one, a step costs its duration or 1.
    pub metric: Option<u32>,
    /// Enough room for the variables of any formula.
    pub slots: usize,
}

#[derive(Debug)]
pub struct Schema {
    pub span: Span,
    /// They take the first slots.
    pub parameters: Vec<Variable>,
    /// An action has one. A durative action has its start, and then the rest.
    pub phases: Vec<Phase>,
    pub duration: Option<(Expression, Span)>,
}

#[derive(Debug, Default)]
pub struct Phase {
    /// All must hold.
    pub conditions: Vec<Formula>,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub slot: usize,
    pub sort: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    Object(Object),
    Slot(usize),
}

impl Term {
    pub fn value(self, binding: &[Object]) -> Object {
        match self {
            Self::Object(object) => object,
            Self::Slot(slot) => binding[slot],
        }
    }
}

#[derive(Clone, Debug)]
pub struct Atom {
    pub symbol: u32,
    pub terms: Vec<Term>,
}

impl Atom {
    pub fn key(&self, binding: &[Object]) -> impl Iterator<Item = u32> {
        std::iter::once(self.symbol).chain(self.terms.iter().map(|term| term.value(binding)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Junction {
    All,
    Any,
}

impl Junction {
    pub fn dual(self) -> Self {
        match self {
            Self::All => Self::Any,
            Self::Any => Self::All,
        }
    }
}

/// In negation normal form: each `bool` says whether the literal is positive.
#[derive(Clone, Debug)]
pub enum Formula {
    Atom(Atom, bool),
    Same([Term; 2], bool),
    Compare(Comparison, Box<[Expression; 2]>, Span),
    Join(Junction, Vec<Formula>),
    Quantify(Junction, Vec<Variable>, Box<Formula>),
}

impl Formula {
    pub fn into_conjuncts(self) -> Vec<Self> {
        match self {
            Self::Join(Junction::All, parts) => {
                parts.into_iter().flat_map(Self::into_conjuncts).collect()
            }
            other => vec![other],
        }
    }
}

#[derive(Clone, Debug)]
pub enum Expression {
    Number(f64),
    Fluent(Atom),
    Sum(Vec<Expression>),
    Product(Vec<Expression>),
    Quotient(Box<[Expression; 2]>),
}

impl Expression {
    pub fn negated(self) -> Self {
        Self::Product(vec![Self::Number(-1.0), self])
    }
}

#[derive(Debug)]
pub enum Effect {
    Write(Atom, bool),
    Update(Update),
    When(Formula, Vec<Effect>),
    Each(Vec<Variable>, Vec<Effect>),
}

/// `assign`, or else `increase`. A `decrease` has its amount negated.
#[derive(Debug)]
pub struct Update {
    pub fluent: Atom,
    pub assigns: bool,
    pub amount: Expression,
    pub span: Span,
}

impl Effect {
    pub fn may_add(&self, symbol: u32) -> bool {
        match self {
            Self::Write(atom, value) => *value && atom.symbol == symbol,
            Self::Update(_) => false,
            Self::When(_, effects) | Self::Each(_, effects) => {
                effects.iter().any(|effect| effect.may_add(symbol))
            }
        }
    }
}

/// Counts through every choice of objects for some variables.
pub struct Choices<'a> {
    variables: &'a [Variable],
    sorts: &'a [Vec<Object>],
    positions: Option<Vec<usize>>,
}

impl Lifted {
    pub fn choices<'a>(&'a self, variables: &'a [Variable]) -> Choices<'a> {
        let any = variables.iter().all(|variable| !self.sorts[variable.sort].is_empty());
        Choices { variables, sorts: &self.sorts, positions: any.then(|| vec![0; variables.len()]) }
    }

    pub fn admits(&self, variable: Variable, object: Object) -> bool {
        self.sorts[variable.sort].binary_search(&object).is_ok()
    }
}

impl Choices<'_> {
    /// Binds the next choice, unless there is none left.
    pub fn bind_next(&mut self, binding: &mut [Object]) -> bool {
        let Some(positions) = &mut self.positions else { return false };
        let mut carry = true;
        for (variable, position) in self.variables.iter().zip(positions).rev() {
            let objects = &self.sorts[variable.sort];
            binding[variable.slot] = objects[*position];
            if carry {
                *position = (*position + 1) % objects.len();
                carry = *position == 0;
            }
        }
        if carry {
            self.positions = None;
        }
        true
    }
}
