//! From the tallies of runs to each agent's figures, and the comparisons between them.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{
    stage::Stage,
    statistics::Sample,
    tally::{Periods, Tally},
};
use crate::{AgentResult, Cause, Comparison, Contender, CurvePoint, Difference, Interval, Verdict};

const MAX_CAUSES: usize = 8;
const SIGNIFICANCE: f64 = 0.05;

/// What sets an agent apart from a baseline, the agent, and the baseline.
type Pairing = (&'static str, Contender, Contender);

pub const COMPARISONS: [Pairing; 4] = [
    ("full against static", Contender::Full, Contender::Static),
    ("full against replan", Contender::Full, Contender::Replan),
    ("full against episodic", Contender::Full, Contender::Episodic),
    ("the true odds", Contender::Oracle, Contender::Full),
];

pub const ABLATION: [Pairing; 5] = [
    ("memory", Contender::Memory, Contender::Replan),
    ("quality filter", Contender::MemoryFilter, Contender::Memory),
    ("PEI control", Contender::MemoryPei, Contender::Memory),
    ("filter and control", Contender::Full, Contender::Memory),
    ("oracle's L_min", Contender::FullLmin, Contender::Full),
];

/// Each pairing is tested on three figures.
const TESTS: usize = 3 * (COMPARISONS.len() + ABLATION.len());

type Figure = fn(&Tally) -> Option<f64>;

fn sample(runs: &[Tally], figure: impl Fn(&Tally) -> Option<f64>) -> Option<Sample> {
    Sample::new(runs.iter().filter_map(figure))
}

pub fn agent(
    stage: &Stage,
    name: Contender,
    tuning: Option<String>,
    runs: &[Tally],
) -> AgentResult {
    let mut intervals = BTreeMap::new();
    let mut figure = |name: &str,
                      [least, most]: [f64; 2],
                      figure: &dyn Fn(&Tally) -> Option<f64>| {
        let Interval { mean, low, high } = sample(runs, figure)?.interval();
        intervals.insert(name.into(), Interval { mean, low: low.max(least), high: high.min(most) });
        Some(mean)
    };
    let (share, amount) = ([0.0, 1.0], [0.0, f64::MAX]);
    let each_episode = |total: u64| Some(total as f64 / f64::from(stage.episodes));
    AgentResult {
        name,
        tuning,
        success_rate: figure("success_rate", share, &|run| run.all.reached.get()).unwrap_or(0.0),
        mean_cost: figure("mean_cost", amount, &|run| run.all.cost.get()).unwrap_or(0.0),
        final_cost: figure("final_cost", amount, &|run| run.last_quarter.cost.get()).unwrap_or(0.0),
        pei: figure("pei", share, &|run| run.all.pei.get()).unwrap_or(0.0),
        pei_before_fault: figure("pei_before_fault", share, &|run| run.pei_before_fault.get()),
        pei_after_fault: figure("pei_after_fault", share, &|run| run.pei_after_fault.get()),
        frr: figure("frr", share, &|run| run.frr.get()),
        ti: figure("ti", [1.0, 5.0], &|run| run.ti.get()).unwrap_or(0.0),
        searches: figure("searches", amount, &|run| each_episode(run.effort.searches))
            .unwrap_or(0.0),
        expansions: figure("expansions", amount, &|run| each_episode(run.effort.expansions))
            .unwrap_or(0.0),
        intervals,
        causes: causes(stage, runs),
        curve: curve(stage, runs),
    }
}

fn causes(stage: &Stage, runs: &[Tally]) -> Vec<Cause> {
    let mut misses = BTreeMap::<_, u64>::new();
    for (&cause, episodes) in runs.iter().flat_map(|run| &run.misses) {
        *misses.entry(cause).or_default() += episodes;
    }
    let causes = misses.into_iter().map(|((reason, action), episodes)| Cause {
        reason,
        description: reason.map_or_else(|| "it never stopped trying".into(), |why| why.to_string()),
        action: action.and_then(|action| Some(stage.action(action).ok()?.name().into())),
        episodes,
    });
    let mut causes: Vec<_> = causes.collect();
    causes.sort_by_key(|cause| Reverse(cause.episodes));
    causes.truncate(MAX_CAUSES);
    causes
}

fn curve(stage: &Stage, runs: &[Tally]) -> Vec<CurvePoint> {
    let starts = (0..stage.episodes).step_by(Periods::new(stage.episodes).length as usize);
    let points = starts.enumerate().filter_map(|(index, episode)| {
        Some(CurvePoint {
            episode,
            cost: sample(runs, |run| run.curve[index].cost.get())?.interval(),
            success_rate: sample(runs, |run| run.curve[index].reached.get())?.mean,
            pei: sample(runs, |run| run.curve[index].pei.get())?.mean,
        })
    });
    points.collect()
}

pub fn compare<'a>(
    (component, agent, baseline): Pairing,
    runs_of: impl Fn(Contender) -> &'a [Tally],
) -> Option<Comparison> {
    let test = |figure: Figure| {
        Some(sample(runs_of(agent), figure)?.against(sample(runs_of(baseline), figure)?, TESTS))
    };
    let (success_rate, cost) =
        (test(|run| run.all.reached.get())?, test(|run| run.all.cost.get())?);
    let frr = test(|run| run.frr.get());
    let gain = |test: Difference, sign: f64| {
        (test.p < SIGNIFICANCE).then_some(test.difference.mean * sign)
    };
    let verdict = match gain(success_rate, 1.0).or(gain(cost, -1.0)).or_else(|| gain(frr?, 1.0)) {
        None => Verdict::AddsNothing,
        Some(gain) if gain > 0.0 => Verdict::Helps,
        Some(_) => Verdict::Hurts,
    };
    Some(Comparison {
        component: component.into(),
        agent,
        baseline,
        cost,
        success_rate,
        frr,
        verdict,
    })
}
