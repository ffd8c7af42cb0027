use goap_agent::{Playbook, Remember};
use goap_cbr::{CaseRef, Context};
use goap_core::{Domain, Planner};
use goap_enrich::{Enrichment, Learner, Query};
use goap_formats::Facts;

use super::agents::{AgentRequest, Agents, Op};
use super::knowledge::Knowledge;
use super::scene::Scene;
use super::wire::{ActionRequest, PlanRequest, RecordRequest, Reply, Request};
use crate::{error::Error, files::Loaded, learned::or_now, limits::SearchLimits, planning};

/// Answers requests. Each is checked whole before anything is learned from it.
pub struct Server<'a> {
    limits: SearchLimits,
    knowledge: Knowledge,
    agents: Agents<'a>,
    // The rest is scratch: no request sees what another left in it.
    enrichment: (Domain, Enrichment),
    planner: Planner,
    scene: Scene<'a>,
}

impl<'a> Server<'a> {
    pub fn new(
        loaded: &'a Loaded,
        limits: SearchLimits,
        knowledge: Knowledge,
    ) -> Result<Self, Error> {
        Ok(Self {
            limits,
            knowledge,
            agents: Agents::new(loaded, limits)?,
            enrichment: (
                loaded.problem().domain.clone(),
                Enrichment::new(&loaded.problem().domain),
            ),
            planner: Planner::new(),
            scene: Scene::new(loaded),
        })
    }

    pub fn handle(&mut self, request: Request) -> Result<Reply<'_>, Error> {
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

    fn drive(&mut self, op: Op, request: AgentRequest) -> Result<Reply<'_>, Error> {
        let now = or_now(request.at);
        let reply = self.agents.handle(op, request, now, &mut self.knowledge)?.into();
        // The agent has moved on, so its host needs this reply even if the disk fails.
        Ok(Reply::Agent {
            reply,
            unsaved: self.knowledge.flush().err().map(|error| error.to_string()),
        })
    }

    fn situate(
        &mut self,
        state: Option<Facts>,
        context: Option<Context>,
    ) -> Result<Context, Error> {
        self.scene.set(state, context, &self.agents.playbook)
    }

    fn plan(&mut self, request: PlanRequest) -> Result<Reply<'_>, Error> {
        let (context, at) = (self.situate(request.state, request.context)?, or_now(request.at));
        let (learner, domain) = (self.knowledge.learner(), self.scene.state.domain());
        if self.enrichment.0 != *domain {
            self.enrichment = (domain.clone(), Enrichment::new(domain));
        }
        let multipliers =
            learner.enrich_with(&mut self.enrichment.1, &context, at, Playbook::describe_attempt);
        let query = self.scene.problem().goal.query(&self.scene.state).multipliers(multipliers);
        let mut report =
            planning::plan(self.scene.problem(), &mut self.planner, query, self.limits, None)?;
        if request.order {
            planning::add_order(&mut report, &self.scene.state)?;
        }
        Ok(Reply::Plan(report))
    }

    fn record(&mut self, mut request: RecordRequest) -> Result<Reply<'_>, Error> {
        let context = self.situate(request.state, request.context)?;
        for step in &mut request.steps {
            let action = self.scene.problem().domain.action(step.action.as_str())?;
            Playbook::describe_attempt(action, &mut step.features);
        }
        self.knowledge.commit(CaseRef::new(or_now(request.at), &context, &request.steps))?;
        Ok(Reply::Recorded)
    }

    fn ask<T>(
        &mut self,
        request: ActionRequest,
        ask: fn(&Learner, Query<'_>) -> T,
    ) -> Result<T, Error> {
        let context = self.situate(request.state, request.context)?;
        let action = self.scene.problem().domain.action(&request.action)?;
        let mut features = request.features.unwrap_or_default();
        Playbook::describe_attempt(action, &mut features);
        let query = Query::of(action, &context, or_now(request.at)).with_features(&features);
        Ok(ask(self.knowledge.learner(), query))
    }
}
