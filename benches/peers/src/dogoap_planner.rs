//! A game in the terms of `dogoap`.

use dogoap::prelude::{Action, Compare, Datum, Goal, LocalState, Mutator, make_plan};
use goap_games::{Change, Game, Kind, Need, Relation, Rule};

pub struct Dogoap {
    actions: Vec<Action>,
    goal: Goal,
    pub starts: Vec<LocalState>,
}

impl Dogoap {
    pub fn new(game: &Game) -> Self {
        let goal: Vec<_> = game.goal.iter().map(|need| requirement(game, need)).collect();
        Self {
            actions: game.rules.iter().map(|rule| action(game, rule)).collect(),
            goal: Goal::from_reqs(&goal),
            starts: game.starts.iter().map(|values| state(game, values)).collect(),
        }
    }

    pub fn plan(&self, start: &LocalState) -> Option<usize> {
        make_plan(start, &self.actions, &self.goal).map(|(_, cost)| cost)
    }
}

fn datum(game: &Game, fact: usize, value: i32) -> Datum {
    match game.facts[fact].kind {
        Kind::Flag => Datum::Bool(value != 0),
        Kind::Counter => Datum::I64(value.into()),
        Kind::Symbol(_) => Datum::Enum(value as usize),
    }
}

fn state(game: &Game, values: &[i32]) -> LocalState {
    let mut state = LocalState::new();
    for (fact, &value) in values.iter().enumerate() {
        state = state.with_datum(&game.facts[fact].name, datum(game, fact, value));
    }
    state
}

fn requirement(game: &Game, need: &Need) -> (String, Compare) {
    let compare = match need.relation {
        Relation::Is => Compare::Equals,
        Relation::AtLeast => Compare::GreaterThanEquals,
        Relation::AtMost => Compare::LessThanEquals,
    };
    (game.facts[need.fact].name.clone(), compare(datum(game, need.fact, need.value)))
}

fn action(game: &Game, rule: &Rule) -> Action {
    let mut action = Action::new(&rule.name);
    for need in &rule.needs {
        action = action.add_precondition(requirement(game, need));
    }
    for &(fact, change) in &rule.changes {
        let name = game.facts[fact].name.clone();
        action = action.add_mutator(match change {
            Change::Set(value) => Mutator::Set(name, datum(game, fact, value)),
            Change::Add(amount) => Mutator::Increment(name, datum(game, fact, amount)),
        });
    }
    // The cost is kept in the effect, which the first mutator creates.
    action.set_cost(rule.cost as usize)
}
