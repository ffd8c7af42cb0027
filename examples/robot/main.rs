//! A hospital's delivery robot, on a PDDL domain. Its tag readers are noisy, its gripper misses,
//! the lift sticks, and a nurse must let it into the isolation room. Run it twice:
//!
//! ```sh
//! cargo run --features store --example robot -- robot.db
//! ```
//!
//! The second run remembers the first, and plans for the ramp from the start.

mod hardware;
#[cfg(test)]
mod tests;

use std::{
    error::Error,
    io::{self, IsTerminal},
    path::Path,
    time::{Duration, SystemTime},
};

use goap_kit::{
    ActionRef,
    agent::{Decision, Event, PlaybookBuilder, Reason, Summary},
    enrich::Settings,
    formats::pddl::Task,
    prelude::*,
    store::DurableMemory,
};

use crate::hardware::Hardware;

fn main() -> Result<(), Box<dyn Error>> {
    let memory = std::env::args_os().nth(1).ok_or("name a memory file, such as robot.db")?;
    let mut hardware = Hardware::new(1);
    let round = deliver(memory.as_ref(), SystemTime::now(), &mut hardware, ask_nurse)?;
    let Summary { ending, failures, .. } = round.summary;
    println!("{ending:?} in {} s. Failed steps: {failures}.", round.seconds);
    println!("The parcels are in: {}.", hardware.parcels().join(", "));
    Ok(())
}

/// You are the nurse. Without a terminal, a simulated one agrees.
fn ask_nurse(step: ActionRef<'_>) -> io::Result<bool> {
    if !io::stdin().is_terminal() {
        return Ok(true);
    }
    println!("        May I {step}? [y/n]");
    let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
    Ok(answer.trim().starts_with(['y', 'Y']))
}

/// What PDDL cannot say.
fn playbook(problem: &Problem) -> PlaybookBuilder {
    let within = |seconds| Handling::new().timeout(Duration::from_secs(seconds));
    let gripping = within(15).settling_time(Duration::from_secs(10)).uninterruptible();
    problem
        .playbook()
        .handle("drive", within(60))
        .handle("ride-lift", within(45))
        .handle("enter", within(30).needs_approval())
        .handle("load", gripping.clone())
        .handle("unload", gripping)
}

struct Round {
    summary: Summary,
    seconds: u64,
}

fn deliver(
    memory: &Path,
    began: SystemTime,
    hardware: &mut Hardware,
    mut approves: impl FnMut(ActionRef<'_>) -> io::Result<bool>,
) -> Result<Round, Box<dyn Error>> {
    let task = Task::parse(include_str!("hospital.pddl"), include_str!("round.pddl"))?;
    let mut task = task.compile()?;
    let mut agent = Agent::new(&playbook(task.problem()).build()?);
    let mut memory = DurableMemory::open(memory, Settings::default())?;
    let mut workspace = Workspace::new();

    let mut seconds = 0;
    let summary = loop {
        let report = hardware.advance().then(|| Report::new(Outcome::Success));
        let atoms = hardware.read();
        let atoms = atoms.iter().map(|(atom, holds)| (atom.as_str(), *holds));
        task.tell(&mut agent, report, atoms)?;

        let now = began + Duration::from_secs(seconds);
        let order = agent.tick(now, &mut memory, &mut workspace)?;
        workspace.events().iter().for_each(|event| narrate(seconds, event));
        match order {
            Order::Start(action) => hardware.start(action),
            Order::Stop(_) => {
                hardware.stop();
                agent.report(Outcome::Cancelled)?;
            }
            Order::Escalate(step) if approves(step)? => agent.approve()?,
            Order::Escalate(_) => agent.refuse()?,
            Order::Ended(summary) => break *summary,
            Order::Idle => return Err("the round has no plan".into()),
            Order::Wait | Order::Thinking => {}
        }
        seconds += 1;
    };
    memory.close()?;
    Ok(Round { summary, seconds })
}

fn narrate(seconds: u64, event: &Event) {
    let action = event.action.as_deref().unwrap_or_default();
    match (event.decision, event.reason) {
        (Decision::Act, _) => println!("{seconds:4} s  {action}"),
        (_, Reason::AsReported)
        | (Decision::Stop, _)
        | (Decision::Persist, Reason::WorldChanged) => {}
        (decision, _) => println!("{seconds:4} s    {decision:?}: {}", event.why()),
    }
}
