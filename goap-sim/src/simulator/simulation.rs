//! Tunes the baselines, plays every run, and sums up.

use std::{
    fmt,
    num::NonZero,
    panic::resume_unwind,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use goap_agent::Playbook;
use goap_enrich::Learner;

use super::{
    diary::Findings,
    dice::Purpose,
    lineup,
    run::Run,
    stage::Stage,
    summary,
    tally::{Periods, Tally},
};
use crate::{Contender, Results, Scenario, SimulationError};

/// Baselines are tuned on a run of their own, of at most this many episodes.
const MAX_TUNING_EPISODES: u32 = 1000;

/// A comparison of agents on one problem, ready to run.
pub struct Simulation {
    stage: Stage,
    default_odds: bool,
    entrants: Vec<Entrant>,
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation")
            .field("runs", &self.stage.runs)
            .field("episodes", &self.stage.episodes)
            .field("seed", &self.stage.seed)
            .finish_non_exhaustive()
    }
}

/// A contender under one of the settings that it may play with.
struct Entrant {
    contender: Contender,
    tuning: Option<String>,
    playbook: Playbook,
}

impl Simulation {
    /// Each episode starts in the domain's initial state, and is for the aim named `goal`, or else
    /// the first that is unmet there. Each run starts with a copy of `learner`. Cost functions are
    /// lent no data.
    ///
    /// # Errors
    /// The scenario holds a mistake, or the aim has no plan.
    pub fn new(
        playbook: &Playbook,
        learner: Learner,
        scenario: &Scenario,
        seed: u64,
    ) -> Result<Self, SimulationError> {
        let stage = Stage::new(playbook.clone(), learner, scenario, seed)?;
        let mut entrants = Vec::new();
        for contender in Contender::ALL {
            for (tuning, settings) in lineup::candidates(contender, stage.playbook.settings()) {
                let playbook = playbook.rebuild(playbook.domain()).settings(settings).build()?;
                entrants.push(Entrant { contender, tuning, playbook });
            }
        }
        Ok(Self { stage, default_odds: scenario.odds.is_none(), entrants })
    }

    /// How many episodes [`run`](Self::run) plays in all.
    pub fn total_episodes(&self) -> u64 {
        let runs = u64::from(self.stage.runs) * Contender::ALL.len() as u64;
        let tuning: u64 = self.tuning_runs().iter().map(|run| u64::from(run.episodes)).sum();
        runs * u64::from(self.stage.episodes) + tuning
    }

    /// Plays it on every core, and calls `progress` after each episode. The results depend on the
    /// seed alone.
    ///
    /// # Errors
    /// A cost function misbehaves, or a number leaves its range.
    pub fn run(&self, progress: impl Fn() + Sync) -> Result<Results, SimulationError> {
        let stage = &self.stage;
        let lineup = self.tune(&progress)?;
        let runs = lineup.iter().flat_map(|&&Entrant { contender, ref playbook, .. }| {
            (0..stage.runs).map(move |run| Run {
                contender,
                playbook,
                dice: stage.dice(Purpose::Run, run),
                episodes: stage.episodes,
                keeps_diary: contender == Contender::Full && run == 0,
            })
        });
        let (tallies, findings): (Vec<_>, Vec<_>) =
            self.play(&runs.collect::<Vec<_>>(), &progress)?.into_iter().unzip();
        let Findings { plans, sample, rates } =
            findings.into_iter().flatten().next().unwrap_or_default();

        let count = stage.runs as usize;
        let runs_of = |contender| &tallies[contender as usize * count..][..count];
        let agents: Vec<_> = (lineup.iter())
            .map(|e| summary::agent(stage, e.contender, e.tuning.clone(), runs_of(e.contender)))
            .collect();
        let compare = |pairing| summary::compare(pairing, runs_of);
        let frr = |contender| agents[contender as usize].frr;
        Ok(Results {
            seed: stage.seed,
            runs: stage.runs,
            episodes: stage.episodes,
            final_from: Periods::new(stage.episodes).final_from,
            default_odds: self.default_odds,
            comparisons: summary::COMPARISONS.into_iter().filter_map(compare).collect(),
            ablation: summary::ABLATION.into_iter().filter_map(compare).collect(),
            estimation_gap: frr(Contender::FullLmin).zip(frr(Contender::Full)).map(|(a, b)| a - b),
            changes: stage.truth.changes(stage.episodes),
            agents,
            plans,
            sample,
            rates,
        })
    }

    fn tuning_runs(&self) -> Vec<Run<'_>> {
        let tuned = self.entrants.iter().filter(|entrant| entrant.tuning.is_some());
        let runs = tuned.map(|entrant| Run {
            contender: entrant.contender,
            playbook: &entrant.playbook,
            dice: self.stage.dice(Purpose::Tuning, 0),
            episodes: self.stage.episodes.min(MAX_TUNING_EPISODES),
            keeps_diary: false,
        });
        runs.collect()
    }

    /// For each contender, the settings that reach the goal most often, and then cost the least.
    fn tune(&self, progress: &(dyn Fn() + Sync)) -> Result<Vec<&Entrant>, SimulationError> {
        let mut trials = self.play(&self.tuning_runs(), progress)?.into_iter();
        let ranked: Vec<_> = (self.entrants.iter())
            .map(|entrant| {
                let trial = entrant.tuning.as_ref().and_then(|_| trials.next()).unwrap_or_default();
                (trial.0.all.reached.get().map(|share| -share), trial.0.all.cost.get(), entrant)
            })
            .collect();
        let groups = ranked.chunk_by(|a, b| a.2.contender == b.2.contender);
        let best = groups.filter_map(|group| {
            group
                .iter()
                .reduce(|best, next| if (next.0, next.1) < (best.0, best.1) { next } else { best })
        });
        Ok(best.map(|&(.., entrant)| entrant).collect())
    }

    /// The outcomes, in the order of the runs.
    fn play(
        &self,
        runs: &[Run<'_>],
        progress: &(dyn Fn() + Sync),
    ) -> Result<Vec<(Tally, Option<Findings>)>, SimulationError> {
        let next = AtomicUsize::new(0);
        let work = || -> Vec<_> {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            indices.map_while(|i| Some((i, runs.get(i)?.play(&self.stage, progress)))).collect()
        };
        let cores = thread::available_parallelism().map_or(1, NonZero::get).min(runs.len());
        let mut played = thread::scope(|scope| {
            let others: Vec<_> = (1..cores).map(|_| scope.spawn(work)).collect();
            let mut played = work();
            for other in others {
                played.extend(other.join().unwrap_or_else(|panic| resume_unwind(panic)));
            }
            played
        });
        played.sort_by_key(|&(index, _)| index);
        played.into_iter().map(|(_, outcome)| outcome).collect()
    }
}
