//! What an agent takes the world to be, and which parts of that its sensors vouch for.

use goap_core::{ActionRef, FactId, Goal, ModelError, State, Value};
use serde::{Deserialize, Serialize};

/// How recently a sensor gave a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sensed {
    Never,
    Earlier,
    SinceLastTick,
}

#[derive(Clone, Debug)]
pub struct Belief {
    pub state: State,
    /// A bit for each fact that was ever sensed, and one for each that was since the last tick.
    /// Those of the first 64 facts are inline, since watching an agent clears them.
    marks: [u64; 2],
    more_marks: Box<[[u64; 2]]>,
}

impl Belief {
    pub fn new(state: State) -> Self {
        let more = state.domain().facts().len().saturating_sub(1) / 64;
        Self { marks: [0; 2], more_marks: vec![[0; 2]; more].into(), state }
    }

    #[inline]
    pub fn sense(&mut self, fact: FactId, value: Value<'_>) -> Result<bool, ModelError> {
        let changed = self.state.set(fact, value)?;
        self.mark(fact, Sensed::SinceLastTick);
        Ok(changed)
    }

    pub fn sensed(&self, fact: FactId) -> Sensed {
        let more = (fact.index() / 64).checked_sub(1);
        match more
            .map_or(self.marks, |index| self.more_marks[index])
            .map(|word| word >> (fact.index() % 64) & 1 == 1)
        {
            [_, true] => Sensed::SinceLastTick,
            [true, _] => Sensed::Earlier,
            _ => Sensed::Never,
        }
    }

    /// Notes that the fact was sensed at least this recently.
    #[inline]
    pub fn mark(&mut self, fact: FactId, sensed: Sensed) {
        let more = (fact.index() / 64).checked_sub(1);
        let [ever, lately] = more.map_or(&mut self.marks, |index| &mut self.more_marks[index]);
        *ever |= u64::from(sensed >= Sensed::Earlier) << (fact.index() % 64);
        *lately |= u64::from(sensed == Sensed::SinceLastTick) << (fact.index() % 64);
    }

    pub fn mark_all(&mut self) {
        self.marks = [u64::MAX; 2];
        self.more_marks.fill(self.marks);
    }

    /// Whether [`age`](Self::age) may have anything to do.
    #[inline]
    pub fn may_be_fresh(&self) -> bool {
        self.marks[1] != 0 || !self.more_marks.is_empty()
    }

    #[inline]
    pub fn age(&mut self) {
        self.marks[1] = 0;
        self.more_marks.iter_mut().for_each(|[_, lately]| *lately = 0);
    }
}

pub fn copy_fact(fact: FactId, from: &State, to: &mut State) -> Result<bool, ModelError> {
    to.set(fact, from.get(fact)?)
}

/// How the world compares with what an action should have made of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effects {
    AsPredicted,
    /// A sensing action found out something else.
    OtherAnswer,
    Missing,
}

/// Looks only at effects that bear on the goal. A number need only have moved the right way: few
/// things in the world fill to the last drop.
pub fn judge_effects(
    action: ActionRef<'_>,
    goal: &Goal,
    [before, expected, actual]: [&State; 3],
) -> Effects {
    let judge = |fact| match [before, expected, actual].map(|state| state.get(fact).ok()) {
        [before, expected, actual] if actual == expected || before == expected => {
            Effects::AsPredicted
        }
        [.., actual]
            if actual != Some(Value::Unknown) && action.senses().any(|sensed| sensed == fact) =>
        {
            Effects::OtherAnswer
        }
        [
            Some(Value::Number(before)),
            Some(Value::Number(expected)),
            Some(Value::Number(actual)),
        ] if (actual - before) * (expected - before) > 0.0 => Effects::AsPredicted,
        _ => Effects::Missing,
    };
    action
        .writes()
        .filter(|&fact| goal.depends_on(fact))
        .map(judge)
        .max()
        .unwrap_or(Effects::AsPredicted)
}
