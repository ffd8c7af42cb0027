//! A scenario resolved against its domain: the circumstances and the odds of each episode.

use std::{collections::BTreeMap, sync::Arc};

use fastrand::Rng;
use goap_cbr::{Context, Feature};
use goap_core::{ActionId, ActionRef, Domain};

use super::dice::{Dice, Purpose};
use crate::{Change, FaultKind, Faults, Level, Odds, Range, Scenario, Test};

const MAX_CHANGES: usize = 32;
/// The feature that default odds depend on.
const GOING: &str = "going";

pub struct Truth {
    context: BTreeMap<String, Range>,
    usual_rates: Vec<f64>,
    odds: Vec<(Odds, Arc<[ActionId]>)>,
    pub faults: Faults,
}

/// A fault that waits for its step.
#[derive(Clone, Copy)]
pub struct Ambush {
    pub kind: FaultKind,
    pub step: u32,
    pub outage: u32,
}

impl Truth {
    /// `plan` is the best on declared costs, which default odds make trouble for.
    pub fn new(
        scenario: &Scenario,
        domain: &Domain,
        plan: Vec<ActionRef<'_>>,
        episodes: u32,
        dice: Dice,
    ) -> Self {
        let mut context = scenario.context.clone();
        let mut usual_rates = vec![scenario.usual_rate; domain.actions().len()];
        let odds = scenario.odds.clone().unwrap_or_else(|| {
            let mut rng = dice.to(Purpose::DefaultOdds).rng();
            usual_rates.fill_with(|| scenario.usual_rate * f64::from(rng.u8(90..=100)) / 100.0);
            let levels = ["easy", "rough"].map(|level| Level::Symbol(level.into()));
            context.insert(GOING.into(), Range::OneOf(levels.into()));
            default_odds(plan, episodes, &mut rng)
        });

        let mut named: BTreeMap<_, _> = odds.iter().map(|o| (o.action.clone(), vec![])).collect();
        for action in domain.actions() {
            for name in [action.name(), action.schema()] {
                named.get_mut(name).into_iter().for_each(|actions| actions.push(action.id()));
            }
        }
        let named: BTreeMap<_, Arc<[_]>> = named.into_iter().map(|(k, v)| (k, v.into())).collect();
        let odds = odds.iter().map(|odds| (odds.clone(), named[&odds.action].clone())).collect();
        Self { context, usual_rates, odds, faults: scenario.faults.clone() }
    }

    pub fn draw_context(&self, episode: Dice) -> Context {
        let mut rng = episode.to(Purpose::Context).rng();
        self.context.iter().fold(Context::new(), |context, (name, range)| {
            let feature = match *range {
                Range::OneOf(ref levels) => {
                    (&levels[rng.u64(..levels.len() as u64) as usize]).into()
                }
                Range::Between { from, to } if from.fract() == 0.0 && to.fract() == 0.0 => {
                    Feature::Number(rng.i64(from as i64..=to as i64) as f64)
                }
                Range::Between { from, to } => Feature::Number(from + rng.f64() * (to - from)),
            };
            context.with(name.as_str(), feature)
        })
    }

    pub fn draw_fault(&self, episode: Dice) -> Option<Ambush> {
        let (faults, mut rng) = (&self.faults, episode.to(Purpose::Fault).rng());
        let weights = faults.tool_failure + faults.latency + faults.corrupted_observation;
        let kind = match rng.f64() * weights {
            draw if draw < faults.tool_failure => FaultKind::ToolFailure,
            draw if draw < faults.tool_failure + faults.latency => FaultKind::Latency,
            _ => FaultKind::CorruptedObservation,
        };
        let (step, outage) =
            (rng.u32(faults.steps[0]..=faults.steps[1]), rng.u32(1..=faults.outage));
        (rng.f64() < faults.rate).then_some(Ambush { kind, step, outage })
    }

    /// The entries of the odds that apply. Episodes with the same entries have the same rates.
    pub fn in_force(&self, context: &Context, episode: u32) -> Vec<usize> {
        let applies = |Odds { when, after, until, .. }: &Odds| {
            (*after..until.unwrap_or(u32::MAX)).contains(&episode)
                && when.iter().all(|(name, test)| context.get(name).is_some_and(|f| test.holds(f)))
        };
        (0..self.odds.len()).filter(|&index| applies(&self.odds[index].0)).collect()
    }

    /// Each action's success rate under these entries.
    pub fn rates(&self, in_force: &[usize]) -> Vec<f64> {
        let mut rates = self.usual_rates.clone();
        for (odds, actions) in in_force.iter().map(|&index| &self.odds[index]) {
            actions.iter().for_each(|action| rates[action.index()] = odds.rate);
        }
        rates
    }

    pub fn changes(&self, episodes: u32) -> Vec<Change> {
        let mut changes = BTreeMap::<_, Vec<_>>::new();
        for (odds, _) in &self.odds {
            for episode in odds.until.into_iter().chain([odds.after]) {
                let actions = changes.entry(episode).or_default();
                actions.extend((!actions.contains(&odds.action)).then(|| odds.action.clone()));
            }
        }
        let changes = changes.into_iter().filter(|(episode, _)| (1..episodes).contains(episode));
        changes.take(MAX_CHANGES).map(|(episode, actions)| Change { episode, actions }).collect()
    }
}

/// One step of the plan is flaky, one fails when the going is rough, and one wears out halfway.
fn default_odds(mut plan: Vec<ActionRef<'_>>, episodes: u32, rng: &mut Rng) -> Vec<Odds> {
    plan.sort_by_key(|action| action.id());
    plan.dedup_by_key(|action| action.id());
    plan.sort_by_cached_key(|_| rng.u64(..));
    let rough = BTreeMap::from([(GOING.into(), Test::Is(Level::Symbol("rough".into())))]);
    let troubles = [(BTreeMap::new(), 0), (rough, 0), (BTreeMap::new(), episodes / 2)];
    let odds = plan.iter().zip(troubles).map(|(action, (when, after))| {
        let rate = f64::from(rng.u8(25..=50)) / 100.0;
        Odds { action: action.name().into(), rate, when, after, until: None }
    });
    odds.collect()
}
