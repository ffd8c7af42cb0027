//! Times the library and the plugin on a large domain, and on one a tenth its size.
//!
//! The domain is a row of doors. Each opens in 50 ways, and each way leaves one of five marks.

use std::error::Error;

use bevy_app::App;
use bevy_ecs::prelude::*;
use goap_bevy::{Brain, GoapPlugin, swap_playbook};
use goap_games::measure::timed;
use goap_kit::{Lint, agent::PartialOrder, prelude::*};

const DOORS: [usize; 2] = [100, 1000];
const WAYS: usize = 50;
const MARKS: usize = 5;
const BRAINS: usize = 100;
const FRAMES: usize = 1000;

/// Jobs, and their microseconds.
#[derive(Default)]
struct Sheet(Vec<(&'static str, f64)>);

impl Sheet {
    fn time<T>(&mut self, job: &'static str, work: impl FnOnce() -> T) -> T {
        let (result, micros) = timed(work);
        self.0.push((job, micros));
        result
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let [small, large] = DOORS.map(measure);
    println!(
        "| Job | A tenth | 5,000 facts, 50,000 actions, 1,000 steps | Growth |\n|---|--:|--:|--:|"
    );
    for ((job, small), (_, large)) in small?.0.into_iter().zip(large?.0) {
        let [small, large] = [small, large].map(|micros| micros / 1e3);
        println!("| {job} | {small:.2} ms | {large:.2} ms | {:.0}× |", large / small);
    }
    Ok(())
}

fn corridor(doors: usize) -> goap_kit::DomainBuilder {
    let mark = |index| format!("mark{index}");
    let pass = |index: usize| {
        let (door, way) = (index / WAYS, index % WAYS);
        Action::new("pass")
            .arguments([door.to_string(), way.to_string()])
            .cost(1.0 + way as f64)
            .requires(fact("at").is(format!("room{door}")))
            .sets("at", format!("room{}", door + 1))
            .sets(mark(door * MARKS + way % MARKS), true)
    };
    let domain = Domain::builder().fact("at", "room0").actions((0..doors * WAYS).map(pass));
    (0..doors * MARKS).fold(domain, |domain, index| domain.fact(mark(index), false))
}

fn measure(doors: usize) -> Result<Sheet, Box<dyn Error>> {
    let mut sheet = Sheet::default();
    let domain = sheet.time("Describe and build the domain", || corridor(doors).build())?;
    let (far_end, start) = (fact("at").is(format!("room{doors}")), domain.initial_state());
    let goal = sheet.time("Compile the goal", || domain.goal(far_end.clone()))?;
    let answer = sheet.time("Plan", || goal.plan(&start))?;
    let plan = answer.plan().filter(|plan| plan.len() == doors).ok_or("the plan is wrong")?;
    sheet.time("Order the plan's steps", || PartialOrder::new(&start, plan.actions()))?;
    sheet.time("Lint", || Lint::new(&start).goal("goal", &goal).run())?;

    let builder = Playbook::builder(&domain).aim(Aim::new("goal", far_end));
    let playbook = sheet.time("Build a playbook", || builder.clone().build())?;
    let mut agent = Agent::new(&playbook);
    let steps =
        sheet.time("An agent's episode, with ten failures", || walk(&mut agent, doors / 10))?;
    assert!(steps >= doors && agent.is_satisfied());
    sheet.time("Save and resume an agent", || Agent::resume(&playbook, &agent.save()))?;

    let mut app = App::new();
    app.add_plugins(GoapPlugin::default());
    app.world_mut().spawn_batch((0..BRAINS).map(|_| Brain::new(&playbook)));
    let mut frames: Vec<_> = (0..FRAMES).map(|frame| play_frame(&mut app, frame)).collect();
    frames.sort_by(f64::total_cmp);
    sheet.0.push(("Bevy, 100 brains and 2 ms: the median frame", frames[FRAMES / 2]));
    sheet.0.push(("The 99th percentile", frames[FRAMES * 99 / 100]));
    sheet.0.push(("The longest", frames[FRAMES - 1]));
    let swap = swap_playbook(&playbook, &builder.build()?);
    sheet.time("Swap their playbook", || swap.apply(app.world_mut())).map_err(|e| e.to_string())?;
    Ok(sheet)
}

/// Plays an episode in which every `period`th attempt fails, and counts the attempts.
fn walk(agent: &mut Agent, period: usize) -> Result<usize, Box<dyn Error>> {
    let (mut memory, mut workspace, mut attempts) = (Memory::new(), Workspace::new(), 0);
    while let Order::Start(_) =
        agent.tick(Time::from_ticks(attempts as u64), &mut memory, &mut workspace)?
    {
        attempts += 1;
        agent.report(attempts % period != 0)?;
    }
    Ok(attempts)
}

/// An action takes about 30 frames, and one in twenty fails. Gives the frame's microseconds.
fn play_frame(app: &mut App, frame: usize) -> f64 {
    let (world, mut rng) = (app.world_mut(), fastrand::Rng::with_seed(frame as u64));
    for mut brain in world.query::<&mut Brain>().iter_mut(world) {
        if brain.action().is_some() && rng.u32(..30) == 0 {
            brain.report(rng.u32(..20) > 0).expect("an action is under way");
        }
    }
    timed(|| app.update()).1
}
