//! The way from place to place, for the common shape "go somewhere, and do something there".
//!
//! Each zone is entered no later than the zone that it grew from, so a chain of zones is a route
//! through the places where their cuts' operators run. The longest route ahead bounds what moving
//! costs. Operators that do nothing but move are paid for here alone, so the bounds add up.

use crate::{
    bits::ones,
    task::{Field, OpId, Task, Update, VarId},
};

/// All distances are worked out for each query, which stops paying for larger maps.
const MAX_PLACES: usize = 16;
const ANYWHERE: u8 = u8::MAX;

/// A cost from each place.
pub type Route = [f64; MAX_PLACES];

/// The variable that says where the agent is, and the moves between its values.
#[derive(Debug)]
pub struct Map {
    pub var: VarId,
    field: Field,
    places: usize,
    /// From, to, and the operator if it does nothing else.
    roads: Vec<(u8, u8, Option<OpId>)>,
    goal: u8,
    /// Where each operator of the task runs.
    sites: Vec<u8>,
}

impl Map {
    /// Picks the variable with the most roads, if one looks like a position.
    pub fn new(task: &Task) -> Option<Self> {
        let maps = (0..task.layout.variables.len() as VarId).filter_map(|var| Self::of(task, var));
        maps.max_by_key(|map| map.roads.len())
    }

    fn of(task: &Task, var: VarId) -> Option<Self> {
        let variable = task.layout.variable(var);
        let places = variable
            .codes()
            .map(|codes| codes - 2)
            .filter(|places| (3..=MAX_PLACES).contains(places))?;
        let site = |atoms: &[u32]| {
            let mut own = atoms.iter().map(|&atom| task.atom(atom)).filter(|atom| atom.var == var);
            own.find_map(|atom| u8::try_from(atom.only()? - 2).ok()).unwrap_or(ANYWHERE)
        };
        let mut roads = Vec::new();
        let mut one_way_moves = 0;
        for &(op, update) in &task.writers[var as usize] {
            let Update::Set(code @ 2..) = update else { return None };
            let operator = task.operator(op);
            let (from, only_moves) =
                (site(&operator.precondition.atoms), operator.impacts.len() == 1);
            let origins = if from == ANYWHERE { 0..places as u8 } else { from..from + 1 };
            roads.extend(origins.map(|from| (from, code as u8 - 2, only_moves.then_some(op))));
            one_way_moves += usize::from(only_moves && from != ANYWHERE);
        }
        let goal = if let [goal] = &task.goals[..] { site(&goal.atoms) } else { ANYWHERE };
        // Where any place is one move away, or there is no way back, zones alone do better.
        (one_way_moves > places).then(|| {
            let sites =
                task.operators.iter().map(|operator| site(&operator.precondition.atoms)).collect();
            Self { var, field: variable.field, places, roads, goal, sites }
        })
    }

    /// The place that a state is at, if it is on the map.
    #[inline]
    pub fn place(&self, state: &[u64]) -> Option<usize> {
        usize::try_from(self.field.get(state) - 2).ok().filter(|&place| place < self.places)
    }
}

/// The routes of one query. The first leads to the goal's place, and each zone has the next.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
pub struct Routes {
    /// For each place, the cheapest way to it.
    to: [Route; MAX_PLACES],
    pub routes: Vec<Route>,
}

impl Routes {
    #[inline]
    pub fn price(&mut self, map: &Map, costs: &[f64]) {
        for (place, way) in self.to.iter_mut().enumerate().take(map.places) {
            *way = [f64::INFINITY; MAX_PLACES];
            way[place] = 0.0;
        }
        for &(from, to, op) in &map.roads {
            let way = &mut self.to[usize::from(to) % MAX_PLACES][usize::from(from) % MAX_PLACES];
            *way = lesser(*way, op.map_or(0.0, |op| costs[op as usize]));
        }
        for via in 0..map.places {
            let to_via = self.to[via];
            for way in &mut self.to[..map.places] {
                relax(way, &to_via, way[via], map);
            }
        }
        self.routes.clear();
        self.routes.push(self.to.get(usize::from(map.goal)).copied().unwrap_or_default());
    }

    /// Keeps only the route to the goal's place.
    #[inline]
    pub fn restart(&mut self) {
        self.routes.truncate(1);
    }

    /// Adds the route that passes where an operator of `cut` runs, and goes on as route `next`.
    #[inline]
    pub fn extend(&mut self, map: &Map, next: usize, cut: u64, operators: &[OpId]) {
        self.routes.push([f64::INFINITY; MAX_PLACES]);
        let Some((route, earlier)) = self.routes.split_last_mut() else { return };
        for op in ones(cut) {
            let site = usize::from(map.sites[operators[op] as usize]);
            match self.to.get(site) {
                Some(to_site) => relax(route, to_site, earlier[next][site], map),
                None => relax(route, &earlier[next], 0.0, map),
            }
        }
    }
}

/// Lowers `route` to `first + then` wherever that is less.
#[inline]
fn relax(route: &mut Route, first: &Route, then: f64, map: &Map) {
    let mut lower = |places: std::ops::Range<usize>| {
        for place in places {
            route[place] = lesser(route[place], first[place] + then);
        }
    };
    lower(0..MAX_PLACES / 2);
    if map.places > MAX_PLACES / 2 {
        lower(MAX_PLACES / 2..MAX_PLACES);
    }
}

/// One instruction, where `f64::min` spends several on NaN.
#[inline]
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}
