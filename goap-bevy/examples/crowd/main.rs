//! Many learning soldiers in a headless Bevy app, under one budget a frame.
//!
//! `cargo run --release -p goap-bevy --example crowd -- --agents 10000 --json`

mod soldiers;
mod tally;

use std::time::{Duration, Instant};

use bevy_app::App;
use bevy_ecs::error::Result;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use clap::Parser;
use goap_bevy::{Clock, Crowd, FrameBudget, GoapPlugin, SharedMemory};
use goap_kit::{enrich::Query, prelude::Context};
use soldiers::Need;
use tally::{Tally, p99};

/// Runs a crowd of learning soldiers, and says how the budget held.
#[derive(Parser)]
struct Arguments {
    /// How many soldiers there are
    #[arg(long, default_value_t = 10_000)]
    agents: u32,
    /// How many frames to run, each a sixtieth of a second of game time
    #[arg(long, default_value_t = 1200, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// The time for thinking in each frame
    #[arg(long, default_value = "2", value_parser = milliseconds)]
    budget_ms: Duration,
    /// Decides the missions, and which actions fail
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn milliseconds(text: &str) -> Result<Duration, Box<dyn std::error::Error + Send + Sync>> {
    Ok(Duration::try_from_secs_f64(text.parse::<f64>()? / 1e3)?)
}

fn main() -> Result {
    let Arguments { agents, frames, budget_ms: budget, seed, json } = Arguments::parse();
    let mut app = App::new();
    app.add_plugins((TimePlugin, GoapPlugin::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .insert_resource(FrameBudget::Time(budget));
    soldiers::add_to(&mut app, agents, seed)?;
    tally::add_to(&mut app);

    let began = Instant::now();
    (0..frames).for_each(|_| app.update());
    let elapsed = began.elapsed();

    let (world, count) = (app.world(), f64::from(frames));
    let (tally, learner) = (world.resource::<Tally>(), &world.resource::<SharedMemory>().0.learner);
    let climb_rate = |rain: bool| {
        let context = Context::new().with("rain", rain);
        learner.estimate(Query::new("climb", &context, world.resource::<Clock>().0)).success_rate
    };
    let report = serde_json::json!({
        "agents": agents,
        "budget_ms": budget.as_secs_f64() * 1e3,
        "frames": frames,
        "mean_frame_ms": elapsed.as_secs_f64() * 1e3 / count,
        "mean_planning_ms": tally.planning_ms.iter().sum::<f64>() / count,
        "p99_planning_ms": p99(tally.planning_ms.clone()),
        "p99_wait_frames": p99(tally.waits(&[Need::FirstPlan, Need::PlanAfterFailure])) as u64,
        "p99_step_wait_frames": p99(tally.waits(&[Need::NextStep])) as u64,
        "plans": tally.plans,
        "searches": world.resource::<Crowd>().0.workspace().searches(),
        "steps": tally.steps,
        "missions_won": tally.won,
        "learned_climb_rate_dry": climb_rate(false),
        "learned_climb_rate_wet": climb_rate(true),
    });
    if json {
        println!("{report}");
        return Ok(());
    }
    for (name, value) in report.as_object().into_iter().flatten() {
        let digits = if value.is_f64() { 3 } else { 0 };
        println!("{name:<24}{:>12.digits$}", value.as_f64().unwrap_or_default());
    }
    Ok(())
}
