//! Landmarks, found afresh for each query so that they follow its state and its costs.
//!
//! A zone is a set of atoms, one of which the goal needs. While none of them holds, a plan must
//! use an operator that reaches the zone from outside: one of its cut. The zone takes the
//! cheapest cost in its cut away from all of them, so zones add up without counting a cost twice.
//! It then grows by a precondition of the operator that became free. This is LM-cut's idea, done
//! once with word-wide sets; judging a state then takes one mask test a zone.

use super::{
    causes::Causes,
    travel::{Map, Routes},
};
use crate::bits::ones;

const MAX_ZONES: usize = 64;

#[derive(Clone, Copy, Debug)]
struct Landmark {
    zone: u64,
    cut: u64,
    weight: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Zone {
    atoms: u64,
    achievers: u64,
    needers: u64,
    /// The route of the zone that it grew from.
    route: usize,
}

impl Zone {
    #[inline]
    fn with(self, atom: usize, causes: &Causes) -> Self {
        Self {
            atoms: self.atoms | 1 << atom,
            achievers: self.achievers | causes.achievers[atom % 64],
            needers: self.needers | causes.needers[atom % 64],
            route: self.route,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Zones {
    landmarks: Vec<Landmark>,
    pending: Vec<Zone>,
    pub routes: Routes,
}

impl Zones {
    /// `costs` is used up. `truth` holds in the start state.
    #[inline]
    pub fn find(&mut self, causes: &Causes, map: Option<&Map>, truth: u64, costs: &mut [f64; 64]) {
        self.landmarks.clear();
        self.pending.clear();
        let common = causes.common_goal;
        let empty = Zone { needers: causes.stranded(truth), ..Zone::default() };
        let mut seen = common;
        if causes.goals.len() != 1 {
            let one_of_each = causes.goals.iter().try_fold(empty, |zone, goal| {
                Some(zone.with(ones(goal & !common & !truth).next()?, causes))
            });
            self.pending.extend(one_of_each);
        }
        // A goal atom that holds now may be broken on the way, so it gets the costs left over.
        for atom in ones(common & truth).chain(ones(common & !truth)) {
            self.pending.push(empty.with(atom, causes));
        }
        while let Some(mut zone) = self.pending.pop() {
            while self.landmarks.len() < MAX_ZONES {
                let cut = zone.achievers & !zone.needers;
                let cheapest = |best: (f64, usize), op: usize| {
                    if costs[op] < best.0 { (costs[op], op) } else { best }
                };
                let (weight, op) = ones(cut).fold((f64::INFINITY, 0), cheapest);
                if weight > 0.0 {
                    self.landmarks.push(Landmark { zone: zone.atoms, cut, weight });
                    if let Some(map) = map {
                        self.routes.extend(map, zone.route, cut, &causes.operators);
                        zone.route = self.landmarks.len();
                    }
                    if weight == f64::INFINITY {
                        break;
                    }
                    ones(cut).for_each(|op| costs[op] -= weight);
                }
                let unmet = causes.needs[op % 64] & !truth;
                if unmet == 0 || zone.atoms & truth != 0 {
                    break;
                }
                let fresh = unmet & !seen;
                seen |= unmet;
                let next = (if fresh == 0 { unmet } else { fresh }).trailing_zeros() as usize;
                for other in ones(fresh & fresh.wrapping_sub(1)) {
                    self.pending.push(zone.with(other, causes));
                }
                zone = zone.with(next, causes);
            }
        }
    }

    /// The landmarks still ahead, except those whose cuts have an operator in `paid`, and the
    /// longest route from `place`.
    #[inline(always)]
    pub fn estimate(&self, truth: u64, paid: u64, place: Option<usize>) -> f64 {
        let unless = |passed: u64, cost: f64| {
            f64::from_bits(cost.to_bits() & u64::from(passed == 0).wrapping_neg())
        };
        let weight = |landmark: &Landmark| {
            unless(landmark.zone & truth | landmark.cut & paid, landmark.weight)
        };
        let (Some(place), [last, routes @ ..]) = (place, &self.routes.routes[..]) else {
            return self.landmarks.iter().fold(0.0, |sum, landmark| sum + weight(landmark));
        };
        let (mut sum, mut longest) = (0.0, last[place]);
        for (landmark, route) in self.landmarks.iter().zip(routes) {
            sum += weight(landmark);
            let way = unless(landmark.zone & truth, route[place]);
            longest = if longest > way { longest } else { way };
        }
        sum + longest
    }
}
