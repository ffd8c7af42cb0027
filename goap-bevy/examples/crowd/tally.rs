//! The measurements.

use std::time::Instant;

use bevy_app::prelude::*;
use bevy_ecs::{entity::EntityHashMap, prelude::*};
use goap_bevy::{Decided, Directive, GoapSystems};
use goap_kit::agent::Ending;

use crate::soldiers::{Need, Wants};

#[derive(Resource, Default)]
pub struct Tally {
    frame: u32,
    thinking_since: Option<Instant>,
    /// For each frame, all of `GoapSystems::Think`.
    pub planning_ms: Vec<f64>,
    /// What each waiting soldier needs, and since which frame.
    waiting: EntityHashMap<(Need, u32)>,
    /// In frames.
    waits: Vec<(Need, u32)>,
    /// The missions that got a plan.
    pub plans: u64,
    pub steps: u64,
    pub won: u64,
}

impl Tally {
    /// Those who still wait count with their wait so far.
    pub fn waits(&self, needs: &[Need]) -> Vec<f64> {
        let unserved = self.waiting.values().map(|&(need, since)| (need, self.frame - since));
        let all = self.waits.iter().copied().chain(unserved);
        all.filter(|(need, _)| needs.contains(need)).map(|(_, frames)| frames.into()).collect()
    }

    fn end_wait(&mut self, soldier: Entity) -> Option<Need> {
        let (need, since) = self.waiting.remove(&soldier)?;
        self.waits.push((need, self.frame - since));
        Some(need)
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
    mut wants: MessageReader<Wants>,
    mut decisions: MessageReader<Decided>,
) {
    let tally = &mut *tally;
    tally.planning_ms.extend(tally.thinking_since.map(|since| since.elapsed().as_secs_f64() * 1e3));
    for &Wants(soldier, need) in wants.read() {
        // A new mission ends a wait for a step, but one who still has no plan goes on waiting.
        if tally.waiting.get(&soldier).is_some_and(|wait| wait.0 == Need::NextStep) {
            tally.end_wait(soldier);
        }
        tally.waiting.entry(soldier).or_insert((need, tally.frame)).0 = need;
    }
    for Decided { entity, directive } in decisions.read() {
        match directive {
            Directive::Start(_) => tally.steps += 1,
            Directive::Ended(mission) => tally.won += u64::from(mission.ending == Ending::Done),
            _ => continue,
        }
        tally.plans += u64::from(tally.end_wait(*entity) == Some(Need::FirstPlan));
    }
    tally.frame += 1;
}

pub fn p99(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get((values.len() * 99).div_ceil(100).saturating_sub(1)).copied().unwrap_or(0.0)
}
