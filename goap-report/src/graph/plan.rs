//! A plan: each step under those that it waits for.

use std::collections::BTreeMap;

use goap_agent::{Link, PartialOrder};

use super::{Edge, Graph, Look, Node, TooLarge};
use crate::text::listed;

/// Finding the arrows that others imply takes memory in the square of the steps.
const MAX_STEPS: usize = 2000;

impl Graph {
    /// A plan's steps, with the arrows that no others imply.
    ///
    /// # Errors
    /// The plan has over 2,000 steps.
    pub fn of_plan(order: &PartialOrder) -> Result<Self, TooLarge> {
        let (domain, steps) = (order.domain(), order.graph());
        TooLarge::check(steps.node_count(), MAX_STEPS, "steps", "a plan's graph")?;
        let mut links = vec![BTreeMap::<_, Vec<_>>::new(); steps.node_count()];
        for edge in steps.raw_edges() {
            links[edge.target().index()]
                .entry(edge.source().index())
                .or_default()
                .push(edge.weight);
        }
        let actions = steps.node_weights().filter_map(|&action| domain.get(action));
        let mut graph =
            Self::of_steps((1..).zip(actions).zip(&links).map(|((place, action), links)| {
                let label = format!("{place}. {action}");
                (
                    Node { label, caption: String::new(), look: Look::Action },
                    links.keys().copied().collect(),
                )
            }));
        for edge in &mut graph.edges {
            let links = &links[edge.to][&edge.from];
            let facts = links.iter().map(|&(Link::Causal(fact) | Link::Threat(fact))| fact);
            edge.label = listed(facts.map(|fact| domain.fact_name(fact)), 3);
            edge.is_dashed = links.iter().all(|link| matches!(link, Link::Threat(_)));
        }
        Ok(graph)
    }

    /// Each step comes with the earlier ones that it waits for.
    pub(crate) fn of_steps(steps: impl Iterator<Item = (Node, Vec<usize>)>) -> Self {
        let (mut graph, mut ancestors) = (Self::default(), Vec::<Vec<bool>>::new());
        for (to, (node, mut after)) in steps.enumerate() {
            let mut is_implied = vec![false; to];
            after.sort_unstable();
            for from in after.into_iter().rev().filter(|&from| from < to) {
                if !std::mem::replace(&mut is_implied[from], true) {
                    is_implied.iter_mut().zip(&ancestors[from]).for_each(|(own, far)| *own |= far);
                    graph.edges.push(Edge { from, to, label: String::new(), is_dashed: false });
                }
            }
            graph.nodes.push(node);
            ancestors.push(is_implied);
        }
        graph
    }
}
