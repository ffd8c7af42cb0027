//! A host of many agents.

use goap_agent::{Agent, Budget, Memory, Order, PlaybookBuilder, Scheduler};
use goap_cbr::Time;

#[derive(Default)]
pub struct Crowd {
    pub agents: Vec<Agent>,
    pub scheduler: Scheduler,
    pub memory: Memory,
    pub now: u64,
}

impl Crowd {
    pub fn new(playbook: PlaybookBuilder, size: usize) -> Self {
        Self { agents: vec![Agent::new(&playbook.build().unwrap()); size], ..Self::default() }
    }

    /// The starts and stops of one frame, such as `0 pack, 1 stop sell`.
    pub fn frame(&mut self, budget: Budget<'_>) -> String {
        self.now += 1;
        let mut orders = Vec::new();
        let obey = |key, order: Order<'_>, _: &_| match order {
            Order::Start(action) => orders.push(format!("{key} {action}")),
            Order::Stop(action) => orders.push(format!("{key} stop {action}")),
            _ => {}
        };
        let now = Time::from_ticks(self.now);
        self.scheduler.run(now, budget, &mut self.agents, &mut self.memory, obey).unwrap();
        orders.join(", ")
    }

    pub fn ample_frame(&mut self) -> String {
        self.frame(Budget::effort(u64::MAX))
    }

    /// The effort that a frame with this budget really takes.
    pub fn effort_of_frame(&mut self, budget: u64) -> u64 {
        let before = self.scheduler.workspace().effort();
        self.frame(Budget::effort(budget));
        self.scheduler.workspace().effort() - before
    }

    pub fn report_all(&mut self, mut works: impl FnMut(&str) -> bool) {
        for agent in &mut self.agents {
            if let Some(worked) = agent.action().map(|action| works(action.name())) {
                agent.report(worked).unwrap();
            }
        }
    }
}
