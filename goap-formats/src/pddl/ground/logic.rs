//! Conditions without variables, kept simplified and in negation normal form.

use std::{mem, ops::Not, slice};

use goap_core::Comparison;

use crate::pddl::lifted::Junction;

/// A position in [`Ground::atoms`](super::Ground::atoms). A fluent doubles as the atom "it has a
/// value", which spares everything else from knowing about undefined ones.
pub type AtomId = usize;

#[derive(Clone, Debug, PartialEq)]
pub enum Logic {
    Literal(AtomId, bool),
    Test(AtomId, Comparison, Bound),
    Join(Junction, Vec<Logic>),
}

/// What a fluent is compared with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    Number(f64),
    Fluent(AtomId),
}

/// A conjunction or disjunction being built.
pub struct Joiner {
    junction: Junction,
    parts: Vec<Logic>,
    decided: bool,
}

impl Joiner {
    pub fn new(junction: Junction) -> Self {
        Self { junction, parts: Vec::new(), decided: false }
    }

    /// Says whether further parts can still matter.
    pub fn push(&mut self, part: Logic) -> bool {
        match part {
            Logic::Join(junction, parts) if junction == self.junction => self.parts.extend(parts),
            Logic::Join(_, parts) if parts.is_empty() => self.decided = true,
            part => self.parts.push(part),
        }
        !self.decided
    }

    /// Literals come first, in order and once each.
    pub fn finish(mut self) -> Logic {
        self.parts.sort_by_key(|part| part.literal().unwrap_or((AtomId::MAX, false)));
        self.parts.dedup();
        let opposed = self.parts.windows(2).any(
            |pair| matches!(pair, [Logic::Literal(one, _), Logic::Literal(other, _)] if one == other),
        );
        if self.decided || opposed {
            Logic::Join(self.junction.dual(), Vec::new())
        } else if self.parts.len() == 1 {
            self.parts.remove(0)
        } else {
            Logic::Join(self.junction, self.parts)
        }
    }
}

impl Logic {
    pub const TRUE: Self = Self::Join(Junction::All, Vec::new());
    pub const FALSE: Self = Self::Join(Junction::Any, Vec::new());

    pub fn constant(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }

    pub fn is(&self, value: bool) -> bool {
        matches!(self, Self::Join(junction, parts)
            if parts.is_empty() && (*junction == Junction::All) == value)
    }

    pub fn join(junction: Junction, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut joiner = Joiner::new(junction);
        parts.into_iter().all(|part| joiner.push(part));
        joiner.finish()
    }

    pub fn and(self, other: Self) -> Self {
        if self.is(true) { other } else { Self::join(Junction::All, [self, other]) }
    }

    pub fn or(self, other: Self) -> Self {
        if self.is(false) { other } else { Self::join(Junction::Any, [self, other]) }
    }

    pub fn literal(&self) -> Option<(AtomId, bool)> {
        match *self {
            Self::Literal(atom, value) => Some((atom, value)),
            _ => None,
        }
    }

    pub fn conjuncts(&self) -> &[Self] {
        match self {
            Self::Join(Junction::All, parts) => parts,
            other => slice::from_ref(other),
        }
    }

    /// The atoms that must be true, going by the outermost conjunction.
    pub fn required(&self) -> impl Iterator<Item = AtomId> + Clone {
        let literals = self.conjuncts().iter().map_while(Self::literal);
        literals.filter_map(|(atom, value)| value.then_some(atom))
    }

    /// The value that the outermost conjunction demands of the atom.
    pub fn demands(&self, atom: AtomId) -> Option<bool> {
        let parts = self.conjuncts();
        let earlier = |part: &Self| part.literal().is_some_and(|(other, _)| other < atom);
        let (found, value) = parts.get(parts.partition_point(earlier))?.literal()?;
        (found == atom).then_some(value)
    }

    pub fn for_each_leaf(&self, visit: &mut impl FnMut(&Self)) {
        match self {
            Self::Join(_, parts) => parts.iter().for_each(|part| part.for_each_leaf(visit)),
            leaf => visit(leaf),
        }
    }

    pub fn size(&self) -> usize {
        let mut size = 1;
        self.for_each_leaf(&mut |_| size += 1);
        size
    }

    /// Whether it can hold when the reached atoms may be true, and anything may be false.
    pub fn may_hold(&self, reached: &impl Fn(AtomId) -> bool) -> bool {
        match self {
            Self::Literal(atom, true) => reached(*atom),
            Self::Literal(..) | Self::Test(..) => true,
            Self::Join(Junction::All, parts) => parts.iter().all(|part| part.may_hold(reached)),
            Self::Join(Junction::Any, parts) => parts.iter().any(|part| part.may_hold(reached)),
        }
    }

    /// Replaces the atoms whose value is known, and says whether there were any.
    pub fn assume(&mut self, known: &impl Fn(AtomId) -> Option<bool>) -> bool {
        *self = match self {
            Self::Test(..) => return false,
            Self::Literal(atom, wanted) => match known(*atom) {
                Some(value) => Self::constant(value == *wanted),
                None => return false,
            },
            Self::Join(junction, parts) => {
                if !parts.iter_mut().fold(false, |changed, part| part.assume(known) | changed) {
                    return false;
                }
                Self::join(*junction, mem::take(parts))
            }
        };
        true
    }
}

impl Not for Logic {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Literal(atom, value) => Self::Literal(atom, !value),
            Self::Test(fluent, sign, bound) => Self::Test(fluent, sign.opposite(), bound),
            Self::Join(junction, parts) => {
                Self::Join(junction.dual(), parts.into_iter().map(Self::not).collect())
            }
        }
    }
}
