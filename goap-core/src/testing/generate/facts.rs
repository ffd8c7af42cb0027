use super::dice::{Dice, Feature};
use crate::{Comparison, Condition, Kind, Operand, Value, fact};

const COMPARISONS: [Comparison; 6] = [
    Comparison::Equal,
    Comparison::NotEqual,
    Comparison::Less,
    Comparison::AtMost,
    Comparison::Greater,
    Comparison::AtLeast,
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Flag,
    Symbol,
    /// A number that is only ever set.
    Level,
    Counter(Bound),
}

/// What keeps a counter from growing without end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    Guards,
    Invariant,
    Nothing,
}

/// A fact, with the values that conditions and effects draw for it: ranks 0 to `top`.
#[derive(Clone)]
pub struct Slot {
    pub name: String,
    pub role: Role,
    pub top: usize,
    hundredths: usize,
}

impl Slot {
    pub fn new(name: String, role: Role, top: usize) -> Self {
        Self { name, role, top, hundredths: 100 }
    }

    pub fn draw(dice: &mut Dice, index: usize) -> Self {
        let role = if dice.uses(Feature::Crafting, 75) {
            Role::Counter(dice.pick(&[Bound::Guards, Bound::Nothing, Bound::Nothing]))
        } else if dice.uses(Feature::Counters, 40) {
            Role::Counter(dice.pick(&[Bound::Guards, Bound::Invariant, Bound::Nothing]))
        } else {
            dice.pick(&[Role::Flag, Role::Flag, Role::Flag, Role::Symbol, Role::Level])
        };
        let (prefix, top) = match role {
            Role::Flag => ("flag", 1),
            Role::Symbol => ("symbol", dice.between(1, 4)),
            Role::Level => ("level", dice.between(2, 4)),
            Role::Counter(_) => ("count", dice.between(2, 6)),
        };
        let mut slot = Self::new(format!("{prefix}{index}"), role, top);
        if dice.uses(Feature::Decimals, 60) {
            slot.hundredths = dice.pick(&[10, 25, 70, 1_000_000_001]);
        }
        slot
    }

    pub fn kind(&self) -> Kind {
        match self.role {
            Role::Flag => Kind::Flag,
            Role::Symbol => Kind::Symbol,
            Role::Level | Role::Counter(_) => Kind::Number,
        }
    }

    pub fn is_counter(&self) -> bool {
        matches!(self.role, Role::Counter(_))
    }

    pub fn value(&self, rank: usize) -> Value<'static> {
        let number = |rank: i64| Value::Number((rank * self.hundredths as i64) as f64 / 100.0);
        match self.role {
            Role::Flag => (rank > 0).into(),
            Role::Symbol => format!("s{rank}").into(),
            Role::Level => number(rank as i64 - 1),
            Role::Counter(_) => number(rank as i64),
        }
    }

    pub fn any_value(&self, dice: &mut Dice) -> Value<'static> {
        self.value(dice.between(0, self.top))
    }

    /// A value that a sensor might give, which the domain need not mention.
    pub fn odd_value(&self, dice: &mut Dice) -> Value<'static> {
        match self.value(dice.between(0, self.top + 2)) {
            _ if dice.uses(Feature::Unknowns, 30) => Value::Unknown,
            Value::Number(number) if dice.chance(30) => (number - dice.pick(&[0.5, 2.0])).into(),
            value => value,
        }
    }

    pub fn compared_with(&self, dice: &mut Dice, operand: Operand<'_>) -> Condition {
        let allowed = if self.kind() == Kind::Number { 6 } else { 2 };
        fact(&self.name).compare(dice.pick(&COMPARISONS[..allowed]), operand)
    }

    /// A test that this value passes.
    pub fn met_by(&self, dice: &mut Dice, value: Value<'_>) -> Condition {
        let (subject, other) = (fact(&self.name), self.any_value(dice));
        match (&value, &other) {
            _ if self.is_counter() && dice.chance(70) => subject.at_least(value),
            (Value::Number(mine), Value::Number(theirs)) if dice.chance(50) => {
                match mine.total_cmp(theirs) {
                    std::cmp::Ordering::Less => subject.below(other),
                    std::cmp::Ordering::Equal => subject.at_most(other),
                    std::cmp::Ordering::Greater => subject.above(other),
                }
            }
            _ if value != other && dice.chance(20) => subject.is_not(other),
            _ => subject.is(value),
        }
    }
}
