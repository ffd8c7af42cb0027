//! A host that speaks in short strings, and the small worlds that the tests share.

use goap_agent::{
    Agent, Aim, Decision, Event, Memory, Order, Playbook, PlaybookBuilder, Reason, Report,
    Settings, Summary, Workspace,
};
use goap_cbr::{Attempt, Case, Context, Time};
use goap_core::{Action, ActionId, Domain, DomainBuilder, Value, fact};

pub struct Rig {
    pub agent: Agent,
    pub memory: Memory,
    pub workspace: Workspace,
    pub now: u64,
    pub events: Vec<Event>,
    pub summary: Option<Summary>,
}

impl Rig {
    pub fn new(playbook: PlaybookBuilder) -> Self {
        let agent = Agent::new(&playbook.build().unwrap());
        let (memory, workspace, now, events, summary) = Default::default();
        Self { agent, memory, workspace, now, events, summary }
    }

    pub fn tick(&mut self) -> String {
        self.now += 1;
        let order = self
            .agent
            .tick(Time::from_ticks(self.now), &mut self.memory, &mut self.workspace)
            .unwrap();
        self.events.extend_from_slice(self.workspace.events());
        match order {
            Order::Start(action) => action.name().into(),
            Order::Stop(action) => format!("stop {action}"),
            Order::Escalate(action) => format!("ask {action}"),
            Order::Ended(summary) => format!("{:?}", self.summary.insert(*summary).ending),
            other => format!("{other:?}"),
        }
    }

    /// Reports on the action under way, and ticks.
    pub fn report(&mut self, report: impl Into<Report>) -> String {
        self.agent.report(report).unwrap();
        self.tick()
    }

    pub fn sense<'a>(&mut self, fact: &str, value: impl Into<Value<'a>>) -> &mut Self {
        self.agent.sense(fact, value).unwrap();
        self
    }

    /// Plays an episode to its end, and gives its attempts.
    pub fn play<R: Into<Report>>(&mut self, mut world: impl FnMut(&str) -> R) -> String {
        self.summary = None;
        for _ in 0..1000 {
            if let Some(action) = self.agent.action() {
                let report = world(action.name());
                self.agent.report(report).unwrap();
            }
            self.tick();
            if let Some(summary) = &self.summary {
                return summary
                    .attempts
                    .iter()
                    .map(ToString::to_string)
                    .collect::<Vec<_>>()
                    .join(" ");
            }
        }
        panic!("the episode does not end: {:?}", self.events.last());
    }

    pub fn restart(&mut self) -> &mut Self {
        self.agent.restart(&self.agent.playbook().domain().initial_state()).unwrap();
        self.events.clear();
        self
    }

    pub fn teach(&mut self, action: &str, context: &Context, worked: bool, times: usize) {
        for _ in 0..times {
            self.now += 1;
            let attempt = Attempt::new(action, worked).with_retry(0);
            self.memory
                .learner
                .record(&Case::new(Time::from_ticks(self.now), context.clone()).with(attempt));
        }
    }

    pub fn id(&self, action: &str) -> ActionId {
        self.agent.playbook().domain().action(action).unwrap().id()
    }

    pub fn plan(&self) -> String {
        self.agent.plan().map(|step| step.to_string()).collect::<Vec<_>>().join(" ")
    }

    pub fn reasons(&self, decision: Decision) -> Vec<Reason> {
        self.events
            .iter()
            .filter(|event| event.decision == decision)
            .map(|event| event.reason)
            .collect()
    }

    pub fn summary(&self) -> &Summary {
        self.summary.as_ref().unwrap()
    }
}

/// An action that needs some flags, and raises one.
pub fn step(name: &str, cost: u32, needs: &[&str], gives: &str) -> Action {
    let action = Action::new(name).cost(cost).sets(gives, true);
    needs.iter().fold(action, |action, &need| action.requires(fact(need)))
}

pub fn flags(names: &[&str]) -> DomainBuilder {
    names.iter().fold(Domain::builder(), |builder, &name| builder.fact(name, false))
}

/// `pack bridge sell`, or by a ferry at this cost.
pub fn river(ferry: u32) -> DomainBuilder {
    flags(&["packed", "across", "sold", "birdsong"])
        .fact("bridge_up", true)
        .fact("ferry_runs", true)
        .actions([
            step("pack", 1, &[], "packed"),
            step("bridge", 2, &["packed", "bridge_up"], "across"),
            step("ferry", ferry, &["packed", "ferry_runs"], "across"),
            step("sell", 1, &["across"], "sold"),
        ])
}

pub fn trade() -> Aim {
    Aim::new("trade", fact("sold"))
}

pub fn playbook(domain: DomainBuilder, aim: Aim) -> PlaybookBuilder {
    Playbook::builder(&domain.build().unwrap()).aim(aim)
}

pub fn trader() -> PlaybookBuilder {
    playbook(river(3), trade())
}

pub fn settings(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    change(&mut settings);
    settings
}

/// A world in which the action fails so many times, and all else works.
pub fn failing(action: &str, mut times: u32) -> impl FnMut(&str) -> bool {
    move |name| {
        let fails = name == action && times > 0;
        times -= u32::from(fails);
        !fails
    }
}
