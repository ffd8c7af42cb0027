//! What a host tells an agent.

use std::collections::BTreeMap;

use goap_agent::{Agent, FailureClass, Report};
use goap_cbr::{Context, Outcome, Time};
use goap_core::{ActionId, Domain, ModelError};
use goap_formats::{Facts, Problem, WrittenCondition, WrittenGoals, pddl::Compiled};
use serde::{Deserialize, de::IgnoredAny};

use crate::error::Error;

const MAX_NAME_BYTES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Op {
    Start,
    Observe,
    Sense,
    Approve,
    Refuse,
    Cancel,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AgentRequest {
    #[serde(default, rename = "id")]
    _id: IgnoredAny,
    #[serde(default)]
    pub agent: String,
    pub at: Option<Time>,
    #[serde(default)]
    pub order: bool,
    context: Option<Context>,
    state: Option<Facts>,
    goal: Option<WrittenCondition>,
    goals: Option<WrittenGoals>,
    priorities: Option<BTreeMap<String, f64>>,
    costs: Option<BTreeMap<String, f64>>,
    unavailable: Option<Vec<String>>,
    forbidden: Option<Vec<String>>,
    outcome: Option<Outcome>,
    class: Option<FailureClass>,
    cost: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DismissRequest {
    #[serde(default, rename = "id")]
    _id: IgnoredAny,
    #[serde(default)]
    pub agent: String,
}

impl AgentRequest {
    /// Passes all of it on, without a tick. After an error the agent is half told, so use a copy.
    pub fn tell(
        &self,
        op: Op,
        agent: &mut Agent,
        problem: &Problem,
        pddl: Option<&mut Compiled>,
    ) -> Result<(), Error> {
        if self.agent.len() > MAX_NAME_BYTES {
            return Err(Error::Usage(format!("`agent` is longer than {MAX_NAME_BYTES} bytes")));
        }
        let report = self.report(op)?;
        match op {
            Op::Approve => agent.approve()?,
            Op::Refuse => agent.refuse()?,
            Op::Cancel => agent.cancel(),
            Op::Start | Op::Observe | Op::Sense => {}
        }
        let mut readings = self.state.iter().flat_map(Facts::iter);
        match pddl {
            Some(_) if self.goal.is_some() || self.goals.is_some() => {
                return Err(Error::Usage("with PDDL, the goal is the problem file's".into()));
            }
            Some(compiled) => {
                compiled.tell(agent, report, readings)?;
            }
            None => {
                report.map_or(Ok(()), |report| agent.report(report))?;
                readings.try_for_each(|(fact, value)| agent.sense(fact, value))?;
            }
        }
        if let Some(context) = &self.context {
            agent.set_context(context.clone());
        }
        self.tell_goals(agent, problem)?;
        self.tell_terms(agent, &agent.playbook().domain().clone())
    }

    fn report(&self, op: Op) -> Result<Option<Report>, Error> {
        let misuse = |message: &str| Err(Error::Usage(message.into()));
        match (op, self.outcome, self.class, self.cost) {
            (Op::Observe, None, ..) => misuse("missing key `outcome`"),
            (Op::Observe, Some(outcome), class, cost) => {
                let report = class.into_iter().fold(Report::new(outcome), Report::class);
                Ok(Some(cost.into_iter().fold(report, Report::cost)))
            }
            (_, None, None, None) => Ok(None),
            _ => misuse("only `observe` takes `outcome`, `class` and `cost`"),
        }
    }

    fn tell_goals(&self, agent: &mut Agent, problem: &Problem) -> Result<(), Error> {
        let new = self.goal.as_ref().map(|goal| &goal.0);
        let none = WrittenGoals::default();
        for aim in self.goals.as_ref().unwrap_or(&none).aims(new, problem.goal.condition())? {
            agent.pursue(aim)?;
        }
        for (name, &priority) in self.priorities.iter().flatten() {
            agent.set_priority(name, priority)?;
        }
        Ok(())
    }

    fn tell_terms(&self, agent: &mut Agent, domain: &Domain) -> Result<(), Error> {
        if let Some(costs) = &self.costs {
            let actions = ids(domain, costs.keys())?;
            agent
                .set_costs(&actions.into_iter().zip(costs.values().copied()).collect::<Vec<_>>())?;
        }
        if let Some(names) = &self.unavailable {
            agent.set_unavailable(&ids(domain, names)?)?;
        }
        if let Some(names) = &self.forbidden {
            agent.set_forbidden(&ids(domain, names)?)?;
        }
        Ok(())
    }
}

fn ids<'a>(
    domain: &Domain,
    names: impl IntoIterator<Item = &'a String>,
) -> Result<Vec<ActionId>, ModelError> {
    names.into_iter().map(|name| Ok(domain.action(name)?.id())).collect()
}
