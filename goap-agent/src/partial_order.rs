//! A plan with only the orderings that it needs.

use goap_core::{ActionId, Domain, FactId, PlanError, State};
use petgraph::{
    Direction,
    graph::{DiGraph, NodeIndex},
};

/// Why one step comes before another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Link {
    /// The first gives the fact a value that the second relies on.
    Causal(FactId),
    /// The second would clobber the fact while the first still needs it, or be clobbered by it.
    Threat(FactId),
}

/// The steps of a plan, ordered only where one depends on another. Steps with no path between
/// them can run in either order, or at once, with the same outcome and the same cost.
///
/// Steps are known by their positions in the plan.
#[derive(Clone, Debug)]
pub struct PartialOrder {
    domain: Domain,
    graph: DiGraph<ActionId, Link>,
}

/// How a step touches a fact. Neighbours that touch it alike need no order, unless they both
/// read and write it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Touch {
    Reads,
    Adds,
    /// Sets it, whatever it was.
    Sets,
    Updates,
}

/// The last two runs of steps that touched one fact alike.
#[derive(Clone, Default)]
struct Runs {
    earlier: Vec<NodeIndex>,
    earlier_touch: Option<Touch>,
    latest: Vec<NodeIndex>,
    latest_touch: Option<Touch>,
}

impl PartialOrder {
    /// Loosens steps that work in this order from this state, such as a plan's
    /// [`actions`](goap_core::Plan::actions).
    ///
    /// # Errors
    /// An id is not of the state's domain, or a step takes a number out of its range.
    pub fn new(
        start: &State,
        steps: impl IntoIterator<Item = ActionId>,
    ) -> Result<Self, PlanError> {
        let domain = start.domain();
        let mut graph = DiGraph::new();
        let mut runs = vec![Runs::default(); domain.facts().len()];
        let (mut before, mut after) = (start.clone(), start.clone());
        for id in steps {
            let action = domain.get(id).ok_or(PlanError::OtherDomain)?;
            action.apply(&before, &mut after)?;
            let (node, reads) = (graph.add_node(id), action.reads());
            let mut facts: Vec<_> = action.writes().chain(reads.iter().copied()).collect();
            facts.sort_unstable();
            facts.dedup();
            for fact in facts {
                let touch = match (
                    reads.binary_search(&fact).is_ok(),
                    action.writes().any(|written| written == fact),
                ) {
                    (true, false) => Touch::Reads,
                    (false, _) if action.adds_to(fact) => Touch::Adds,
                    (false, _) if action.always_sets(fact) => Touch::Sets,
                    _ => Touch::Updates,
                };
                let runs = &mut runs[fact.index()];
                let is_alike = runs.latest_touch == Some(touch)
                    && touch != Touch::Updates
                    && (touch != Touch::Sets || before.get(fact) == after.get(fact));
                if !is_alike {
                    runs.earlier = std::mem::take(&mut runs.latest);
                    runs.earlier_touch = runs.latest_touch.replace(touch);
                }
                let is_causal = runs.earlier_touch != Some(Touch::Reads) && touch != Touch::Sets;
                for &earlier in &runs.earlier {
                    graph.add_edge(
                        earlier,
                        node,
                        if is_causal { Link::Causal(fact) } else { Link::Threat(fact) },
                    );
                }
                runs.latest.push(node);
            }
            std::mem::swap(&mut before, &mut after);
        }
        Ok(Self { domain: domain.clone(), graph })
    }

    /// The domain of its actions and facts.
    pub fn domain(&self) -> &Domain {
        &self.domain
    }

    /// One node for each step, in the plan's order, and one edge for each link.
    pub fn graph(&self) -> &DiGraph<ActionId, Link> {
        &self.graph
    }

    /// The steps that are not done, and wait for none that is not.
    pub fn ready(&self, is_done: impl Fn(usize) -> bool) -> Vec<usize> {
        let is_free = |&node: &NodeIndex| {
            self.graph
                .neighbors_directed(node, Direction::Incoming)
                .all(|first| is_done(first.index()))
        };
        self.graph
            .node_indices()
            .filter(|node| !is_done(node.index()))
            .filter(is_free)
            .map(NodeIndex::index)
            .collect()
    }

    /// The steps in waves: those of one wave can run at once, when the waves before are done.
    pub fn waves(&self) -> Vec<Vec<usize>> {
        let (mut waves, mut wave_of) = (Vec::<Vec<usize>>::new(), Vec::<usize>::new());
        for node in self.graph.node_indices() {
            let earlier = self.graph.neighbors_directed(node, Direction::Incoming);
            let wave = earlier.map(|first| wave_of[first.index()] + 1).max().unwrap_or(0);
            waves.resize(waves.len().max(wave + 1), Vec::new());
            waves[wave].push(node.index());
            wave_of.push(wave);
        }
        waves
    }
}
