//! What an agent takes the world to be, and which parts of that its sensors vouch for.

use goap_cbr::{Context, Feature, Name};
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
    /// For each fact, the last tick before which it was sensed; 0 if it never was.
    stamps: Box<[u32]>,
    tick: u32,
}

impl Belief {
    pub fn new(state: State) -> Self {
        Self { stamps: vec![0; state.domain().facts().len()].into(), state, tick: 1 }
    }

    pub fn sense(&mut self, fact: FactId, value: Value<'_>) -> Result<bool, ModelError> {
        let changed = self.state.set(fact, value)?;
        self.stamps[fact.index()] = self.tick;
        Ok(changed)
    }

    pub fn sensed(&self, fact: FactId) -> Sensed {
        match self.stamps[fact.index()] {
            0 => Sensed::Never,
            stamp if stamp == self.tick => Sensed::SinceLastTick,
            _ => Sensed::Earlier,
        }
    }

    pub fn mark(&mut self, fact: FactId, sensed: Sensed) {
        self.stamps[fact.index()] = match sensed {
            Sensed::Never => 0,
            Sensed::Earlier => u32::MAX,
            Sensed::SinceLastTick => self.tick,
        };
    }

    #[inline]
    pub fn age(&mut self) {
        self.tick = if self.tick == u32::MAX - 1 { 1 } else { self.tick + 1 };
    }

    /// The features that outcomes are recorded with. The host's own win over facts of the same name.
    pub fn describe(&self, facts: &[(FactId, Name)], host: &Context, into: &mut Context) {
        into.clear();
        for (fact, name) in facts {
            match self.state.get(*fact) {
                Ok(Value::Flag(flag)) => into.set(name, flag),
                Ok(Value::Number(number)) => into.set(name, number),
                Ok(Value::Symbol(symbol)) => into.set(name, Feature::Symbol((&*symbol).into())),
                _ => {}
            }
        }
        host.iter().for_each(|(name, feature)| into.set(name, feature.clone()));
    }
}

/// An action's arguments, as features of an attempt.
pub fn describe_arguments(action: ActionRef<'_>, into: &mut Context) {
    const NAMES: [&str; 4] = ["argument 1", "argument 2", "argument 3", "argument 4"];
    for (name, argument) in NAMES.into_iter().zip(action.arguments()) {
        into.set(name, argument.as_str());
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
