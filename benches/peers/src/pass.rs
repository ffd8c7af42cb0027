//! One timed pass of one planner over a game's starts.

use goap_core::{Planner, Query};
use goap_games::{Game, MULTIPLIER_STEPS, Pricing, measure::timed, multipliers};

use crate::{
    dijkstra::{Dijkstra, Move},
    dogoap_planner::Dogoap,
};

/// `dogoap` can take seconds over one game, so it starts no plan after this long.
const DOGOAP_BUDGET_MICROS: f64 = 400_000.0;

/// Where the costs come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Regime {
    Fresh,
    Fixed,
    Dynamic,
}

impl Regime {
    fn pricing(self) -> Pricing {
        if self == Self::Dynamic { Pricing::Dynamic } else { Pricing::Fixed }
    }
}

pub struct Pass {
    /// The cost from each start, or NaN where no plan was found.
    pub costs: Vec<f64>,
    pub micros_per_plan: f64,
}

impl Pass {
    fn over<T>(inputs: &[T], mut plan: impl FnMut(&T) -> Option<f64>) -> Self {
        let mut costs = Vec::with_capacity(inputs.len());
        let ((), micros) =
            timed(|| costs.extend(inputs.iter().map(|input| plan(input).unwrap_or(f64::NAN))));
        Self { costs, micros_per_plan: micros / inputs.len() as f64 }
    }
}

/// Also gives the microseconds of set-up. The goal is compiled anew, so that nothing can be
/// remembered from an earlier pass over the same starts.
pub fn ours(planner: &mut Planner, game: &Game, regime: Regime, seed: u64) -> (Pass, f64) {
    let (goal, setup) = timed(|| game.domain(regime.pricing()).goal(game.goal_condition()));
    let goal = goal.expect("a game has a valid goal");
    let states = game.states(goal.domain());
    let mut plan = |query: Query<'_>| planner.plan(query).expect("the query is valid").cost();
    let pass = if regime == Regime::Fresh {
        let factors = game.fresh_multipliers(seed);
        let learned = factors.iter().map(|row| multipliers(goal.domain(), row));
        let inputs: Vec<_> = states.iter().zip(learned).collect();
        Pass::over(&inputs, |(state, learned)| plan(goal.query(state).multipliers(learned)))
    } else {
        Pass::over(&states, |state| plan(goal.query(state)))
    };
    (pass, setup)
}

/// The baseline is handed its starts packed and its costs multiplied, both off the clock.
pub fn baseline(game: &Game, regime: Regime, seed: u64) -> Pass {
    let dijkstra = Dijkstra::new(game, regime.pricing());
    let starts: Vec<_> = game.starts.iter().map(|values| dijkstra.pack(values)).collect();
    match regime {
        Regime::Fresh => {
            let unit = f64::from(MULTIPLIER_STEPS);
            let prices = game.fresh_multipliers(seed).into_iter().map(|row| -> Vec<_> {
                let priced = game.rules.iter().zip(row);
                priced.map(|(rule, factor)| (f64::from(rule.cost) * factor * unit) as u64).collect()
            });
            let inputs: Vec<_> = starts.into_iter().zip(prices).collect();
            Pass::over(&inputs, |(start, prices)| {
                dijkstra.plan(*start, |m, _| prices[m.rule]).map(|cost| cost as f64 / unit)
            })
        }
        Regime::Fixed => Pass::over(&starts, |&start| {
            dijkstra.plan(start, |m, _| m.cost).map(|cost| cost as f64)
        }),
        Regime::Dynamic => Pass::over(&starts, |&start| {
            dijkstra.plan(start, Move::burdened_cost).map(|cost| cost as f64)
        }),
    }
}

/// Plans under fixed costs from as many of the first starts as its budget allows.
pub fn dogoap(game: &Game) -> Pass {
    let dogoap = Dogoap::new(game);
    let (mut costs, mut spent) = (Vec::new(), 0.0);
    for start in &dogoap.starts {
        let (cost, micros) = timed(|| dogoap.plan(start));
        costs.push(cost.map_or(f64::NAN, |cost| cost as f64));
        spent += micros;
        if spent > DOGOAP_BUDGET_MICROS {
            break;
        }
    }
    Pass { micros_per_plan: spent / costs.len() as f64, costs }
}
