//! The measurements.

use std::time::Instant;

use bevy_app::prelude::*;
use bevy_ecs::{entity::EntityHashMap, prelude::*};
use goap_bevy::{Explained, GoapSystems};
use goap_kit::agent::{Decision, Reason};

use crate::soldiers::Briefed;

#[derive(Resource, Default)]
pub struct Tally {
    frame: u32,
    thinking_since: Option<Instant>,
    /// For each frame, all of `GoapSystems::Think`.
    pub planning_ms: Vec<f64>,
    /// The frame since which each soldier without a plan has wanted one.
    wanting: EntityHashMap<u32>,
    waits: Vec<f64>,
    /// First plans that a search found.
    pub plans: u64,
    pub steps: u64,
    pub failures: u64,
}

impl Tally {
    /// In frames. Those who still wait count with their wait so far.
    pub fn waits(&self) -> Vec<f64> {
        let unserved = self.wanting.values().map(|since| f64::from(self.frame - since));
        self.waits.iter().copied().chain(unserved).collect()
    }
}

pub fn add_to(app: &mut App) {
    let start = |mut tally: ResMut<Tally>| tally.thinking_since = Some(Instant::now());
    app.init_resource::<Tally>()
        .add_systems(Update, start.after(GoapSystems::Sense).before(GoapSystems::Think))
        .add_systems(Update, count.after(GoapSystems::Think).before(GoapSystems::Act));
}

fn count(
    mut tally: ResMut<Tally>,
    mut briefings: MessageReader<Briefed>,
    mut explanations: MessageReader<Explained>,
) {
    let tally = &mut *tally;
    tally.planning_ms.extend(tally.thinking_since.map(|since| since.elapsed().as_secs_f64() * 1e3));
    for Briefed(entity) in briefings.read() {
        tally.wanting.entry(*entity).or_insert(tally.frame);
    }
    for Explained { entity, event } in explanations.read() {
        match event.decision {
            Decision::Plan => {
                tally.plans += u64::from(event.reason == Reason::CheapestPlan);
                let since = tally.wanting.remove(entity);
                tally.waits.extend(since.map(|since| f64::from(tally.frame - since)));
            }
            Decision::Observe => {
                let worked = event.figures.outcome.and_then(goap_kit::cbr::Outcome::succeeded);
                tally.steps += 1;
                tally.failures += u64::from(worked == Some(false));
            }
            _ => {}
        }
    }
    tally.frame += 1;
}

pub fn p99(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get((values.len() * 99).div_ceil(100).saturating_sub(1)).copied().unwrap_or(0.0)
}
