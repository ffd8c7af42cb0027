//! Grows a pattern by what its abstract plan overlooks (Rovner, Sievers and Helmert, 2019).

use fastrand::Rng;

use super::{
    factors::Factors,
    projection::{Projection, Solver},
};

/// A pattern is finished once this many factors have not fitted.
const MAX_BARRED: usize = 5;

/// A pattern that is growing from one factor of the goal, for one state.
#[derive(Clone, Debug)]
pub struct Growth {
    /// The last of them is on trial.
    members: Vec<u32>,
    values: Vec<u32>,
    barred: Vec<u32>,
    pub largest: Option<Projection>,
    solver: Solver,
}

impl Growth {
    pub fn new(goal: u32, values: Vec<u32>) -> Self {
        Self {
            members: vec![goal],
            values,
            barred: Vec::new(),
            largest: None,
            solver: Solver::default(),
        }
    }

    /// Tries one more factor, and says whether there is another to try.
    pub fn step(
        &mut self,
        factors: &Factors,
        costs: &[f64],
        limit: usize,
        rng: &mut Rng,
        ticks: &mut u64,
    ) -> bool {
        let mut sorted = self.members.clone();
        sorted.sort_unstable();
        if let Some(projection) = Projection::new(factors, &sorted, limit, ticks) {
            *ticks += projection.solve(
                costs,
                Some(projection.pattern.index(&self.values)),
                &mut self.solver,
            );
            self.largest = Some(projection);
        } else {
            self.barred.extend(self.members.pop());
        }
        let Some(projection) = self.largest.as_ref().filter(|_| self.barred.len() < MAX_BARRED)
        else {
            return false;
        };
        let flaw =
            find(factors, projection, (&self.solver, costs), (&self.values, &self.barred), rng);
        self.members.extend(flaw);
        flaw.is_some()
    }
}

/// A factor whose absence lets the solver's plan from `values` cheat, other than the `barred` ones.
fn find(
    factors: &Factors,
    projection: &Projection,
    (solver, costs): (&Solver, &[f64]),
    (values, barred): (&[u32], &[u32]),
    rng: &mut Rng,
) -> Option<u32> {
    let mut values = values.to_vec();
    let is_outside = |factor: u32| {
        !barred.contains(&factor)
            && projection.pattern.0.iter().all(|&(member, _)| member != factor)
    };
    let outcome = |values: &[u32], (factor, relation): (u32, u32)| {
        let pairs = &factors.relations[relation as usize];
        let value = values[factor as usize] as u16;
        let own = pairs[pairs.partition_point(|&(from, _)| from < value)..]
            .iter()
            .take_while(|&&(from, _)| from == value);
        own.map(|&(_, to)| u32::from(to)).max_by_key(|&to| to != u32::from(value))
    };
    let mut state = projection.pattern.index(&values);
    if solver.distances[state].is_infinite() {
        return None;
    }
    let mut flaws = Vec::new();
    while let Some((next, label)) =
        Some(solver.ways[state]).filter(|&(next, _)| next as usize != state)
    {
        let unmet = |op: u32| {
            let touches = factors.touches.get(op as usize).iter().copied();
            touches
                .filter(|&touch| is_outside(touch.0) && outcome(&values, touch).is_none())
                .map(|(factor, _)| factor)
        };
        let cheapest = projection
            .labels
            .get(label as usize)
            .iter()
            .filter(|&&op| costs[op as usize] <= solver.label_costs[label as usize]);
        let op = *cheapest.min_by_key(|&&op| (unmet(op).count(), rng.u32(..)))?;
        flaws.extend(unmet(op));
        if !flaws.is_empty() {
            break;
        }
        for &touch in factors.touches.get(op as usize) {
            values[touch.0 as usize] = outcome(&values, touch).unwrap_or(values[touch.0 as usize]);
        }
        state = next as usize;
    }
    if flaws.is_empty() {
        let is_unmet =
            |&goal: &u32| !factors.all[goal as usize].goal[values[goal as usize] as usize];
        flaws.extend(factors.goals().filter(|&goal| is_outside(goal)).filter(is_unmet));
    }
    (!flaws.is_empty()).then(|| flaws[rng.u32(..flaws.len() as u32) as usize])
}
