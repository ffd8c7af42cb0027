//! The agents of a server, each known by its name.

mod reply;
mod request;
mod think;

use std::{collections::BTreeMap, time::Duration};

use goap_agent::{Agent, Playbook, Remember, Workspace};
use goap_cbr::Time;
use goap_formats::pddl::Compiled;

use self::think::Thinker;
pub use self::{
    reply::AgentReply,
    request::{AgentRequest, DismissRequest, Op},
};
use crate::{error::Error, files::Loaded, limits::SearchLimits};

const MAX_AGENTS: usize = 10_000;

pub struct Agents<'a> {
    loaded: &'a Loaded,
    pub playbook: Playbook,
    time_limit: Duration,
    /// With PDDL, each has the compilation that suits what it has sensed.
    by_name: BTreeMap<String, (Agent, Option<Compiled>)>,
    workspace: Workspace,
}

impl<'a> Agents<'a> {
    pub fn new(loaded: &'a Loaded, limits: SearchLimits) -> Result<Self, Error> {
        let problem = loaded.problem();
        let playbook =
            problem.playbook().settings(limits.over(problem.sections.agent.clone())).build()?;
        let (by_name, workspace) = Default::default();
        Ok(Self { loaded, playbook, time_limit: limits.time(), by_name, workspace })
    }

    pub fn handle(
        &mut self,
        op: Op,
        request: AgentRequest,
        now: Time,
        memory: &mut impl Remember,
    ) -> Result<AgentReply, Error> {
        let (mut agent, mut compiled) = match (op, self.by_name.get(&request.agent)) {
            (Op::Start, None) if self.by_name.len() == MAX_AGENTS => {
                let message = format!("there are already {MAX_AGENTS} agents: `dismiss` one first");
                return Err(Error::Usage(message));
            }
            (Op::Start, _) => (Agent::new(&self.playbook), self.loaded.pddl().cloned()),
            (_, Some(agent)) => agent.clone(),
            (_, None) => return Err(not_started(&request.agent)),
        };
        request.tell(op, &mut agent, self.loaded.problem(), compiled.as_mut())?;

        let mut thinker = Thinker { memory, workspace: &mut self.workspace, now };
        if let (Op::Start, Some((old, _))) = (op, self.by_name.get_mut(&request.agent)) {
            thinker.wind_up(old)?;
        }
        let thought = thinker.think(&mut agent, self.time_limit);
        let mut reply = AgentReply::new(request.agent.clone(), &agent, thought, op == Op::Start);
        reply.order = request.order.then(|| agent.partial_order().ok()).flatten().map(Into::into);
        self.by_name.insert(request.agent, (agent, compiled));
        Ok(reply)
    }

    pub fn dismiss(
        &mut self,
        name: &str,
        now: Time,
        memory: &mut impl Remember,
    ) -> Result<(), Error> {
        let (mut agent, _) = self.by_name.remove(name).ok_or_else(|| not_started(name))?;
        Thinker { memory, workspace: &mut self.workspace, now }.wind_up(&mut agent)?;
        Ok(())
    }
}

fn not_started(name: &str) -> Error {
    Error::Usage(match name {
        "" => "no agent without a name has started: send `start` first".into(),
        name => format!("no agent is named `{name}`: send `start` first"),
    })
}
