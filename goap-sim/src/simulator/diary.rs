//! A close look at one run: an eventful episode, the learned rates, and the plans.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashSet},
};

use goap_agent::{Event, PartialOrder, Playbook};
use goap_cbr::Context;
use goap_core::{ActionId, Host, State};
use goap_enrich::{Estimate, Query};

use super::{dice::Dice, oracle::Oracle, player::Player, stage::Stage, world::Score};
use crate::{Plans, RateHistory, RatePoint, SampleEpisode, ShownPlan, ShownStep, SimulationError};

const MAX_EVENTS: usize = 400;
const MAX_HISTORIES: usize = 24;
/// How many episodes' circumstances are looked at for the ones to show.
const CANDIDATE_CONTEXTS: u32 = 32;

pub struct Diary {
    /// The circumstances that rates and plans are shown in.
    context: Context,
    events: Vec<Event>,
    /// With how eventful it is.
    sample: Option<(usize, SampleEpisode)>,
    /// With the state of each action's latest attempt.
    histories: BTreeMap<ActionId, (State, RateHistory)>,
}

#[derive(Default)]
pub struct Findings {
    pub plans: Option<Plans>,
    pub sample: Option<SampleEpisode>,
    pub rates: Vec<RateHistory>,
}

impl Diary {
    /// Picks the circumstances in which there is the most to learn, by the truth alone.
    pub fn new(stage: &Stage, oracle: &mut Oracle<'_>, run: Dice) -> Result<Self, SimulationError> {
        let (mut most, mut chosen) = (f64::NEG_INFINITY, Context::new());
        for episode in 0..CANDIDATE_CONTEXTS.min(stage.episodes) {
            let context = stage.truth.draw_context(run.with(episode.into()));
            let outlook = oracle.outlook(&context, stage.episodes - 1)?;
            let cost = |steps| -> Result<_, SimulationError> {
                Ok(show(stage, steps, &outlook.rates, |_, _| Ok(1.0))?
                    .true_cost
                    .unwrap_or(f64::MAX))
            };
            let gap = cost(&stage.declared_plan)? - cost(&outlook.best.steps)?;
            if gap > most {
                (most, chosen) = (gap, context);
            }
        }
        Ok(Self { context: chosen, events: Vec::new(), sample: None, histories: BTreeMap::new() })
    }

    pub fn note_events(&mut self, events: &[Event]) {
        self.events.extend(events.iter().take(MAX_EVENTS - self.events.len()).cloned());
    }

    pub fn note_attempt(&mut self, action: ActionId, state: &State, worked: bool) {
        let (latest, history) = self.histories.entry(action).or_insert_with(|| {
            let action = state.domain().get(action).map(|a| a.name().into()).unwrap_or_default();
            (state.clone(), RateHistory { action, attempts: 0, failures: 0, points: Vec::new() })
        });
        latest.clone_from(state);
        history.attempts += 1;
        history.failures += u64::from(!worked);
    }

    /// Keeps the episode with the most kinds of decision; among equals, the latest.
    pub fn note_episode(&mut self, stage: &Stage, episode: u32, context: &Context, score: &Score) {
        let events = std::mem::take(&mut self.events);
        let kinds: HashSet<_> = events.iter().map(|event| event.decision).collect();
        let interest = kinds.len() + usize::from(score.fault.is_some());
        if !events.is_empty() && self.sample.as_ref().is_none_or(|(best, _)| interest >= *best) {
            let sample = SampleEpisode {
                episode,
                context: in_words(context),
                fault: score.fault.clone().map(|(fault, _)| fault),
                events,
                pei_threshold: stage.playbook.settings().pei_threshold,
                reached: score.reached,
                cost: score.cost,
            };
            self.sample = Some((interest, sample));
        }
    }

    pub fn note_rates(
        &mut self,
        stage: &Stage,
        player: &Player,
        episode: u32,
    ) -> Result<(), SimulationError> {
        let rates = stage.truth.rates(&stage.truth.in_force(&self.context, episode));
        for (&action, (state, history)) in &mut self.histories {
            let Estimate { success_rate: learned, low, high, .. } =
                estimate(stage, player, &self.context, action, state)?;
            let truth = rates[action.index()];
            history.points.push(RatePoint { episode, learned, low, high, truth });
        }
        Ok(())
    }

    pub fn close(
        self,
        stage: &Stage,
        player: &mut Player,
        oracle: &mut Oracle<'_>,
    ) -> Result<Findings, SimulationError> {
        let outlook = oracle.outlook(&self.context, stage.episodes - 1)?;
        player.agent.set_context(self.context.clone());
        let after = player.settled_plan(stage)?;
        let show = |steps| {
            show(stage, steps, &outlook.rates, |action, state| {
                Ok(estimate(stage, player, &self.context, action, state)?.success_rate)
            })
        };
        let plans = Plans {
            context: in_words(&self.context),
            before: show(&stage.declared_plan)?,
            after: show(&after)?,
            oracle: show(&outlook.best.steps)?,
        };
        let mut rates: Vec<_> = self.histories.into_values().map(|(_, history)| history).collect();
        rates.sort_by_key(|history| Reverse(history.failures));
        rates.truncate(MAX_HISTORIES);
        Ok(Findings {
            plans: (!stage.declared_plan.is_empty()).then_some(plans),
            sample: self.sample.map(|(_, sample)| sample),
            rates,
        })
    }
}

fn in_words(context: &Context) -> BTreeMap<String, String> {
    context.iter().map(|(name, feature)| (name.to_string(), feature.to_string())).collect()
}

fn estimate(
    stage: &Stage,
    player: &Player,
    context: &Context,
    action: ActionId,
    world: &State,
) -> Result<Estimate, SimulationError> {
    let (action, mut arguments) = (stage.action(action)?, Context::new());
    Playbook::describe_attempt(action, &mut arguments);
    let situation = stage.playbook.situation(world, context);
    let query = Query::of(action, &situation, player.now()).with_features(&arguments);
    Ok(player.memory.learner.estimate(query))
}

fn show(
    stage: &Stage,
    steps: &[ActionId],
    rates: &[f64],
    learned_rate: impl Fn(ActionId, &State) -> Result<f64, SimulationError>,
) -> Result<ShownPlan, SimulationError> {
    let (mut world, mut next) = (stage.start.clone(), stage.start.clone());
    let (mut plan, mut true_cost) = (ShownPlan::default(), 0.0);
    for &id in steps {
        let (action, true_rate) = (stage.action(id)?, rates[id.index()]);
        let price = action.price(&world, Some(&stage.two_attempts), Host::new())?;
        let (cost, of_failure) =
            price.map_or((0.0, 0.0), |price| (price.declared(), price.learned));
        plan.declared_cost += cost;
        true_cost += cost + of_failure * (true_rate.recip() - 1.0);
        let (name, learned_rate) = (action.name().into(), learned_rate(id, &world)?);
        plan.steps.push(ShownStep { action: name, cost, learned_rate, true_rate, after: vec![] });
        action.apply(&world, &mut next)?;
        std::mem::swap(&mut world, &mut next);
    }
    for link in PartialOrder::new(&stage.start, steps.iter().copied())?.graph().raw_edges() {
        let (after, earlier) =
            (&mut plan.steps[link.target().index()].after, link.source().index());
        after.extend((!after.contains(&earlier)).then_some(earlier));
    }
    plan.true_cost = true_cost.is_finite().then_some(true_cost);
    Ok(plan)
}
