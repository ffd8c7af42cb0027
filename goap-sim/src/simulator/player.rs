//! The real agent, driven as any host drives it. It is shown the circumstances and its own
//! observations, and nothing of the truth.

use goap_agent::{Agent, Decision, Memory, Order, Playbook, Reason, Report, Workspace};
use goap_cbr::Time;

use super::{diary::Diary, stage::Stage, tally::Effort, world::World};
use crate::SimulationError;

/// Each wait for effects to settle is twice as long as the last, up to about a year.
const MAX_WAITS: u32 = 25;

pub struct Player {
    pub agent: Agent,
    pub memory: Memory,
    workspace: Workspace,
    /// One tick for each attempt.
    clock: u64,
}

impl Player {
    pub fn new(stage: &Stage, playbook: &Playbook) -> Result<Self, SimulationError> {
        let mut agent = Agent::new(playbook);
        for (aim, _) in playbook.goals() {
            agent.set_priority(aim, f64::from(aim == stage.aim))?;
        }
        let memory = stage.empty_learner.clone().into();
        Ok(Self { agent, memory, workspace: Workspace::new(), clock: 0 })
    }

    pub fn now(&self) -> Time {
        Time::from_ticks(self.clock)
    }

    pub fn effort(&self) -> Effort {
        Effort { searches: self.workspace.searches(), expansions: self.workspace.expansions() }
    }

    /// Plays an episode, and says why the agent gave up, if it did.
    pub fn play(
        &mut self,
        world: &mut World<'_>,
        mut diary: Option<&mut Diary>,
    ) -> Result<Option<Reason>, SimulationError> {
        let domain = world.state.domain().clone();
        self.agent.restart(world.sensed())?;
        self.agent.set_context(world.context.clone());
        let (mut gave_up, mut waits) = (None, 0);
        while !world.is_out_of_time() && waits < MAX_WAITS {
            let order = self.agent.tick(self.now(), &mut self.memory, &mut self.workspace)?;
            let events = self.workspace.events();
            if let Some(diary) = &mut diary {
                diary.note_events(events);
            }
            let concession = events.iter().find(|event| event.decision == Decision::Concede);
            gave_up = concession.map(|event| event.reason);
            match order {
                Order::Start(action) => {
                    let Some(action) = domain.get(action.id()) else { break };
                    let seen = world.attempt(action, self.agent.plan().count())?;
                    if let Some(diary) = &mut diary {
                        diary.note_attempt(action.id(), self.agent.state(), seen.worked);
                    }
                    self.agent.report(Report::new(seen.worked).cost(seen.cost))?;
                    self.agent.sense_all(world.sensed())?;
                    (self.clock, waits) = (self.clock + 1, 0);
                }
                Order::Escalate(_) => self.agent.approve()?,
                // The next reading of the sensors would set a real agent going again.
                Order::Ended(_) | Order::Idle if world.dispel_illusion() => {
                    self.agent.restart(world.sensed())?;
                }
                Order::Ended(_) | Order::Idle => break,
                Order::Wait | Order::Stop(_) | Order::Thinking => {
                    (self.clock, waits) = (self.clock + (1 << waits), waits + 1);
                }
            }
        }
        Ok(gave_up)
    }

    /// The plan that the agent would begin with, in its present circumstances, leaving out probes.
    pub fn settled_plan(
        &mut self,
        stage: &Stage,
    ) -> Result<Vec<goap_core::ActionId>, SimulationError> {
        let settings =
            goap_enrich::Settings { probing: false, ..self.memory.learner.settings().clone() };
        self.memory.learner.set_settings(settings)?;
        self.agent.restart(&stage.start)?;
        self.agent.tick(self.now(), &mut self.memory, &mut self.workspace)?;
        Ok(self.agent.action().into_iter().chain(self.agent.plan()).map(Into::into).collect())
    }
}
