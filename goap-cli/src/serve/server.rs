use std::time::SystemTime;

use goap_cbr::{CaseRef, Time};
use goap_core::{Planner, State};
use goap_enrich::{Enrichment, Estimate, Learner, Query};
use goap_formats::Problem;

use super::wire::{EstimateRequest, PlanRequest, RecordRequest, Reply, Request};
use crate::{error::Error, limits::SearchLimits};

/// Answers requests. Each is checked whole before anything is learned from it.
pub struct Server<'a> {
    problem: &'a Problem,
    limits: SearchLimits,
    learner: Learner,
    // The rest is scratch: no request sees what another left in it.
    enrichment: Enrichment,
    planner: Planner,
    state: State,
}

impl<'a> Server<'a> {
    pub fn new(problem: &'a Problem, limits: SearchLimits) -> Result<Self, Error> {
        Ok(Self {
            problem,
            limits,
            learner: Learner::new(problem.sections.learning.clone())?,
            enrichment: Enrichment::new(&problem.domain),
            planner: Planner::new(),
            state: problem.start.clone(),
        })
    }

    pub fn handle(&mut self, request: Request) -> Result<Reply<'a>, Error> {
        match request {
            Request::Plan(request) => self.plan(request),
            Request::Record(request) => self.record(request),
            Request::Estimate(request) => self.estimate(request),
        }
    }

    fn plan(&mut self, request: PlanRequest) -> Result<Reply<'a>, Error> {
        self.state.clone_from(&self.problem.start);
        request.state.unwrap_or_default().apply(&mut self.state)?;
        let context = request.context.unwrap_or_default();
        let multipliers = self.learner.enrich(&mut self.enrichment, &context, or_now(request.at));
        let query = self.problem.goal.query(&self.state).multipliers(multipliers);
        Ok(Reply::Plan(self.limits.search(&mut self.planner, &self.problem.domain, query)?))
    }

    fn record(&mut self, request: RecordRequest) -> Result<Reply<'a>, Error> {
        for step in &request.steps {
            self.problem.domain.action(step.action.as_str())?;
        }
        let context = request.context.unwrap_or_default();
        self.learner.record(CaseRef::new(or_now(request.at), &context, &request.steps));
        Ok(Reply::Recorded)
    }

    fn estimate(&self, request: EstimateRequest) -> Result<Reply<'a>, Error> {
        let action = self.problem.domain.action(&request.action)?;
        let context = request.context.unwrap_or_default();
        let features = request.features.unwrap_or_default();
        let query = Query::of(action, &context, or_now(request.at)).with_features(&features);
        let Estimate { success_rate, low, high, multiplier, samples, evidence, .. } =
            self.learner.estimate(query);
        Ok(Reply::Estimate { success_rate, interval: [low, high], multiplier, samples, evidence })
    }
}

fn or_now(at: Option<Time>) -> Time {
    at.unwrap_or_else(|| SystemTime::now().into())
}
