use goap_core::Planner;
use rand::{
    Rng, SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_pcg::Pcg64;

use crate::{Game, Pricing, crafting, soldiers, villagers};

/// How many sizes each family has.
pub const SIZES: usize = 6;
const MAX_STARTS: usize = 200;
const WALKS: usize = 400;
const MAX_WALK_STEPS: usize = 8;

/// A kind of game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Flags only, and short plans.
    Soldiers,
    /// A map, chains of errands, and many actions that have no bearing on the goal.
    Villagers,
    /// Unbounded counters, recipes and tools, and long plans.
    Crafting,
}

impl Family {
    /// Every family.
    pub const ALL: [Self; 3] = [Self::Soldiers, Self::Villagers, Self::Crafting];

    /// Its name, for a table.
    pub fn name(self) -> &'static str {
        match self {
            Self::Soldiers => "soldiers",
            Self::Villagers => "villagers",
            Self::Crafting => "crafting",
        }
    }

    /// Generates the game of a size below [`SIZES`].
    ///
    /// Games and starts are chosen by their optimal cost alone, so a change to the planner's
    /// speed or to its choice among equal plans leaves them the same.
    pub fn game(self, seed: u64, size: usize) -> Game {
        assert!(size < SIZES, "sizes go from 0 to {}", SIZES - 1);
        let stream = (self as usize * SIZES + size) as u64;
        let mut rng = Pcg64::seed_from_u64(seed ^ stream.rotate_right(8));
        loop {
            let (mut game, costs) = match self {
                Self::Soldiers => (soldiers::draw(&mut rng, size), 6.0..=12.0),
                Self::Villagers => (villagers::draw(&mut rng, size), 20.0..=38.0),
                Self::Crafting => (crafting::draw(&mut rng, size), 22.0..=62.0),
            };
            game.rules.shuffle(&mut rng);
            let domain = game.domain(Pricing::Fixed);
            let goal = domain.goal(game.goal_condition()).expect("a game has a valid goal");
            let mut planner = Planner::new();
            let mut cost_from = |values: &[i32]| {
                let state = game.state(&domain, values);
                planner.plan(goal.query(&state)).expect("fixed costs cannot misbehave").cost()
            };
            let initial: Vec<_> = game.facts.iter().map(|fact| fact.initial).collect();
            if !cost_from(&initial).is_some_and(|cost| costs.contains(&cost)) {
                continue;
            }
            let mut starts = Vec::new();
            for _ in 0..WALKS {
                let end = walk(&game, initial.clone(), &mut rng);
                let wanted = starts.len() < MAX_STARTS && !starts.contains(&end);
                if wanted && cost_from(&end).is_some_and(|cost| cost > 0.0) {
                    starts.push(end);
                }
            }
            return Game { starts, ..game };
        }
    }
}

/// Every size of every family.
pub fn all_games(seed: u64) -> Vec<Game> {
    let sizes = |family: Family| (0..SIZES).map(move |size| family.game(seed, size));
    Family::ALL.into_iter().flat_map(sizes).collect()
}

fn walk(game: &Game, mut values: Vec<i32>, rng: &mut Pcg64) -> Vec<i32> {
    for _ in 0..rng.random_range(0..=MAX_WALK_STEPS) {
        let open: Vec<_> = game.rules.iter().filter(|rule| rule.can_run(&values)).collect();
        if let Some(rule) = open.choose(rng) {
            rule.apply(&mut values);
        }
    }
    values
}
