//! The baseline: what a careful programmer would write for one game. Facts and actions with no
//! bearing on the goal are dropped, and the rest of a state is packed into a `u128`.

use goap_games::{Change, Game, Kind, Need, Pricing, Relation, Rule};

pub struct Dijkstra {
    /// Where each fact is. A dropped fact has an empty mask.
    fields: Vec<Field>,
    moves: Vec<Move>,
    goal: Guard,
}

#[derive(Clone, Copy, Default)]
struct Field {
    shift: u8,
    mask: u8,
}

pub struct Move {
    /// The position of its rule in the game.
    pub rule: usize,
    pub cost: u64,
    burden: Field,
    guard: Guard,
    cleared: u128,
    written: u128,
    /// The lowest bit of a counter, and what is added to it.
    additions: Vec<(u8, i8)>,
}

#[derive(Default)]
struct Guard {
    compared: u128,
    expected: u128,
    /// The lowest bit of a counter, and its least and greatest values.
    ranges: Vec<(u8, u8, u8)>,
}

impl Dijkstra {
    pub fn new(game: &Game, pricing: Pricing) -> Self {
        let relevant = relevant_facts(game, pricing);
        let mut fields = vec![Field::default(); game.facts.len()];
        let mut shift = 0;
        for fact in (0..fields.len()).filter(|&fact| relevant[fact]) {
            let width = if game.facts[fact].kind == Kind::Flag { 1 } else { 8 };
            fields[fact] = Field { shift, mask: u8::MAX >> (8 - width) };
            shift += width;
            assert!(shift <= 128, "{} does not fit in a u128", game.name());
        }
        let useful = game.rules.iter().enumerate().filter(|(_, rule)| writes(rule, &relevant));
        let moves = useful.map(|(index, rule)| Move::new(index, rule, &fields)).collect();
        Self { moves, goal: Guard::new(&game.goal, &fields), fields }
    }

    pub fn pack(&self, values: &[i32]) -> u128 {
        self.fields.iter().zip(values).map(|(field, &value)| field.place(value)).sum()
    }

    /// The least cost, where `price` is given a move and the state it starts in.
    pub fn plan(&self, start: u128, price: impl Fn(&Move, u128) -> u64) -> Option<u64> {
        let price = &price;
        let successors = |&state: &u128| {
            let open = self.moves.iter().filter(move |m| m.guard.admits(state));
            open.filter_map(move |m| Some((m.after(state)?, price(m, state))))
        };
        pathfinding::prelude::dijkstra(&start, successors, |&state| self.goal.admits(state))
            .map(|(_, cost)| cost)
    }
}

fn writes(rule: &Rule, facts: &[bool]) -> bool {
    rule.changes.iter().any(|&(fact, _)| facts[fact])
}

fn relevant_facts(game: &Game, pricing: Pricing) -> Vec<bool> {
    let mut relevant = vec![false; game.facts.len()];
    let mut found: Vec<_> = game.goal.iter().map(|need| need.fact).collect();
    while !found.is_empty() {
        for fact in found.drain(..) {
            relevant[fact] = true;
        }
        for rule in game.rules.iter().filter(|rule| writes(rule, &relevant)) {
            let burden = rule.burden.filter(|_| pricing == Pricing::Dynamic);
            let read = rule.needs.iter().map(|need| need.fact).chain(burden);
            found.extend(read.filter(|&fact| !relevant[fact]));
        }
    }
    relevant
}

impl Field {
    fn place(self, value: i32) -> u128 {
        u128::from(value as u8 & self.mask) << self.shift
    }

    fn bits(self) -> u128 {
        u128::from(self.mask) << self.shift
    }
}

impl Move {
    fn new(index: usize, rule: &Rule, fields: &[Field]) -> Self {
        let (mut cleared, mut written, mut additions) = (0, 0, Vec::new());
        for &(fact, change) in rule.changes.iter().filter(|&&(fact, _)| fields[fact].mask != 0) {
            let field = fields[fact];
            match change {
                Change::Set(value) => {
                    cleared |= field.bits();
                    written |= field.place(value);
                }
                Change::Add(amount) => additions.push((field.shift, amount as i8)),
            }
        }
        Self {
            rule: index,
            cost: rule.cost.into(),
            burden: rule.burden.map_or_else(Field::default, |fact| fields[fact]),
            guard: Guard::new(&rule.needs, fields),
            cleared,
            written,
            additions,
        }
    }

    /// The cost under dynamic pricing.
    pub fn burdened_cost(&self, state: u128) -> u64 {
        self.cost + u64::from((state >> self.burden.shift) as u8 & self.burden.mask)
    }

    /// The next state, unless a counter would leave its byte.
    fn after(&self, state: u128) -> Option<u128> {
        let mut next = state & !self.cleared | self.written;
        for &(shift, amount) in &self.additions {
            let count = (next >> shift) as u8;
            next ^= u128::from(count ^ count.checked_add_signed(amount)?) << shift;
        }
        Some(next)
    }
}

impl Guard {
    fn new(needs: &[Need], fields: &[Field]) -> Self {
        let mut guard = Self::default();
        for need in needs {
            let field = fields[need.fact];
            match need.relation {
                Relation::Is => {
                    guard.compared |= field.bits();
                    guard.expected |= field.place(need.value);
                }
                Relation::AtLeast => guard.ranges.push((field.shift, need.value as u8, u8::MAX)),
                Relation::AtMost => guard.ranges.push((field.shift, 0, need.value as u8)),
            }
        }
        guard
    }

    fn admits(&self, state: u128) -> bool {
        let within = |&(shift, least, most): &(u8, u8, u8)| {
            (least..=most).contains(&((state >> shift) as u8))
        };
        state & self.compared == self.expected && self.ranges.iter().all(within)
    }
}
