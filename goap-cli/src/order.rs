//! A plan's partial order, as it is written.

use goap_agent::{Link, PartialOrder};
use serde::Serialize;

/// Steps are known by their positions in the plan, from 0.
#[derive(Serialize)]
pub struct StepOrder {
    pub waves: Vec<Vec<usize>>,
    links: Vec<Edge>,
}

#[derive(Serialize)]
struct Edge {
    from: usize,
    to: usize,
    kind: &'static str,
    fact: String,
}

impl From<PartialOrder> for StepOrder {
    fn from(order: PartialOrder) -> Self {
        let links = order.graph().raw_edges().iter().map(|edge| {
            let (kind, fact) = match edge.weight {
                Link::Causal(fact) => ("causal", fact),
                Link::Threat(fact) => ("threat", fact),
            };
            let fact = order.domain().fact_name(fact).into();
            Edge { from: edge.source().index(), to: edge.target().index(), kind, fact }
        });
        Self { waves: order.waves(), links: links.collect() }
    }
}
