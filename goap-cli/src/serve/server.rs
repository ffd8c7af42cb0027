use goap_agent::{Playbook, Remember};
use goap_cbr::{CaseRef, Context};
use goap_core::{Planner, State};
use goap_enrich::{Enrichment, Learner, Query};
use goap_formats::{Facts, Problem};

use super::agents::{AgentRequest, Agents, Op};
use super::knowledge::Knowledge;
use super::wire::{ActionRequest, PlanRequest, RecordRequest, Reply, Request};
use crate::{error::Error, learned::or_now, limits::SearchLimits, planning};

/// Answers requests. Each is checked whole before anything is learned from it.
pub struct Server<'a> {
    problem: &'a Problem,
    limits: SearchLimits,
    knowledge: Knowledge,
    agents: Agents<'a>,
    // The rest is scratch: no request sees what another left in it.
    enrichment: Enrichment,
    planner: Planner,
    state: State,
}

impl<'a> Server<'a> {
    pub fn new(
        problem: &'a Problem,
        limits: SearchLimits,
        knowledge: Knowledge,
    ) -> Result<Self, Error> {
        Ok(Self {
            problem,
            limits,
            knowledge,
            agents: Agents::new(problem, limits)?,
            enrichment: Enrichment::new(&problem.domain),
            planner: Planner::new(),
            state: problem.start.clone(),
        })
    }

    pub fn handle(&mut self, request: Request) -> Result<Reply<'a>, Error> {
        self.knowledge.catch_up()?;
        match request {
            Request::Plan(request) => self.plan(request),
            Request::Record(request) => self.record(request),
            Request::Estimate(request) => self.ask(request, Learner::estimate).map(Reply::from),
            Request::Explain(request) => self.ask(request, Learner::explain).map(Reply::from),
            Request::Start(request) => self.drive(Op::Start, request),
            Request::Observe(request) => self.drive(Op::Observe, request),
            Request::Sense(request) => self.drive(Op::Sense, request),
            Request::Approve(request) => self.drive(Op::Approve, request),
            Request::Refuse(request) => self.drive(Op::Refuse, request),
            Request::Cancel(request) => self.drive(Op::Cancel, request),
            Request::Dismiss(request) => {
                self.agents.dismiss(&request.agent, or_now(None), &mut self.knowledge)?;
                Ok(Reply::Dismissed)
            }
        }
    }

    fn drive(&mut self, op: Op, request: AgentRequest) -> Result<Reply<'a>, Error> {
        let now = or_now(request.at);
        let reply = self.agents.handle(op, request, now, &mut self.knowledge)?.into();
        // The agent has moved on, so its host needs this reply even if the disk fails.
        Ok(Reply::Agent {
            reply,
            unsaved: self.knowledge.flush().err().map(|error| error.to_string()),
        })
    }

    /// Sets the scratch state. With a state given, facts are features, as they are for an agent.
    fn situate(
        &mut self,
        state: Option<Facts>,
        context: Option<Context>,
    ) -> Result<Context, Error> {
        self.state.clone_from(&self.problem.start);
        let context = context.unwrap_or_default();
        let Some(state) = state else { return Ok(context) };
        state.apply(&mut self.state)?;
        Ok(self.agents.playbook.situation(&self.state, &context))
    }

    fn plan(&mut self, request: PlanRequest) -> Result<Reply<'a>, Error> {
        let (context, at) = (self.situate(request.state, request.context)?, or_now(request.at));
        let learner = self.knowledge.learner();
        let multipliers =
            learner.enrich_with(&mut self.enrichment, &context, at, Playbook::describe_attempt);
        let query = self.problem.goal.query(&self.state).multipliers(multipliers);
        let mut report = planning::plan(self.problem, &mut self.planner, query, self.limits)?;
        if request.order {
            planning::add_order(&mut report, &self.state)?;
        }
        Ok(Reply::Plan(report))
    }

    fn record(&mut self, mut request: RecordRequest) -> Result<Reply<'a>, Error> {
        for step in &mut request.steps {
            let action = self.problem.domain.action(step.action.as_str())?;
            Playbook::describe_attempt(action, &mut step.features);
        }
        let context = self.situate(request.state, request.context)?;
        self.knowledge.commit(CaseRef::new(or_now(request.at), &context, &request.steps))?;
        Ok(Reply::Recorded)
    }

    fn ask<T>(
        &mut self,
        request: ActionRequest,
        ask: fn(&Learner, Query<'_>) -> T,
    ) -> Result<T, Error> {
        let action = self.problem.domain.action(&request.action)?;
        let context = self.situate(request.state, request.context)?;
        let mut features = request.features.unwrap_or_default();
        Playbook::describe_attempt(action, &mut features);
        let query = Query::of(action, &context, or_now(request.at)).with_features(&features);
        Ok(ask(self.knowledge.learner(), query))
    }
}
