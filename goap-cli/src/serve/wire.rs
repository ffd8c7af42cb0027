//! Requests and replies as they are written.

use goap_cbr::{Attempt, Context, Time};
use goap_enrich::{Estimate, Explanation};
use goap_formats::Facts;
use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::value::RawValue;

use super::agents::{AgentReply, AgentRequest, DismissRequest};
use crate::report::Report;

/// What every request may have.
#[derive(Deserialize)]
pub struct Head<'a> {
    #[serde(borrow)]
    pub id: Option<&'a RawValue>,
}

/// A reply, with its request's id exactly as that was written.
#[derive(Serialize)]
pub struct Envelope<'a, Body> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<&'a RawValue>,
    #[serde(flatten)]
    pub body: Body,
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Request {
    Plan(PlanRequest),
    Record(RecordRequest),
    Estimate(ActionRequest),
    Explain(ActionRequest),
    Start(AgentRequest),
    Observe(AgentRequest),
    Sense(AgentRequest),
    Approve(AgentRequest),
    Refuse(AgentRequest),
    Cancel(AgentRequest),
    Dismiss(DismissRequest),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlanRequest {
    #[serde(default, rename = "id")]
    _id: IgnoredAny,
    #[serde(default)]
    pub order: bool,
    pub state: Option<Facts>,
    pub context: Option<Context>,
    pub at: Option<Time>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RecordRequest {
    #[serde(default, rename = "id")]
    _id: IgnoredAny,
    pub steps: Vec<Attempt>,
    pub state: Option<Facts>,
    pub context: Option<Context>,
    pub at: Option<Time>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ActionRequest {
    #[serde(default, rename = "id")]
    _id: IgnoredAny,
    pub action: String,
    pub features: Option<Context>,
    pub state: Option<Facts>,
    pub context: Option<Context>,
    pub at: Option<Time>,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Reply<'a> {
    Recorded,
    Dismissed,
    #[serde(rename = "ok")]
    Estimate {
        success_rate: f64,
        interval: [f64; 2],
        multiplier: f64,
        samples: u64,
        evidence: f64,
    },
    #[serde(rename = "ok")]
    Explanation {
        #[serde(flatten)]
        explanation: Box<Explanation>,
        text: String,
    },
    #[serde(untagged)]
    Plan(Report<'a>),
    #[serde(untagged)]
    Agent {
        #[serde(flatten)]
        reply: Box<AgentReply>,
        #[serde(skip_serializing_if = "Option::is_none")]
        unsaved: Option<String>,
    },
}

impl From<Estimate> for Reply<'_> {
    fn from(estimate: Estimate) -> Self {
        let Estimate { success_rate, low, high, multiplier, samples, evidence, .. } = estimate;
        Self::Estimate { success_rate, interval: [low, high], multiplier, samples, evidence }
    }
}

impl From<Explanation> for Reply<'_> {
    fn from(explanation: Explanation) -> Self {
        Self::Explanation { text: explanation.to_string(), explanation: explanation.into() }
    }
}
