//! A domain: values lead to the actions that need them, and actions to the values that they give.

use std::collections::{HashMap, HashSet, VecDeque};

use goap_core::{FactId, Goal, Mention, State, Value};

use super::{Edge, Graph, Look, Node};
use crate::text::number;

struct Drawing<'a> {
    start: &'a State,
    graph: Graph,
    values: HashMap<(FactId, String), usize>,
    drawn: HashSet<(usize, usize, String)>,
}

impl Graph {
    /// The state's domain, from what can run first down to the goal.
    pub fn of_domain(start: &State, goal: &Goal) -> Self {
        let (values, drawn) = (HashMap::new(), HashSet::new());
        let mut drawing = Drawing { start, graph: Self::default(), values, drawn };
        let actions: Vec<_> = start.domain().actions().collect();
        let needs: Vec<_> = actions.iter().map(|action| action.needs(start)).collect();
        let gives: Vec<Vec<_>> = actions.iter().map(|action| action.gives().collect()).collect();
        for at in drawing.unfolding(&needs, &gives) {
            let (label, cost) = (actions[at].name().into(), number(actions[at].cost()));
            let node = Node { label, caption: format!("cost {cost}"), look: Look::Action };
            let action = drawing.add(node, &needs[at]);
            for effect in &gives[at] {
                let value = drawing.value(effect);
                drawing.link(action, value, effect);
            }
        }
        let node = Node { label: "goal".into(), caption: String::new(), look: Look::Goal };
        drawing.add(node, &goal.needs(start));
        drawing.graph
    }
}

impl Drawing<'_> {
    /// The actions, each after something that gives what it lacks, where there is such an order.
    fn unfolding(&self, needs: &[Vec<Mention<'_>>], gives: &[Vec<Mention<'_>>]) -> Vec<usize> {
        let (mut waiting, mut missing) = (HashMap::<_, Vec<_>>::new(), vec![0; needs.len()]);
        for (action, needs) in needs.iter().enumerate() {
            for need in needs.iter().filter(|need| !need.is_met) {
                waiting.entry(self.key(need)).or_default().push(action);
                missing[action] += 1;
            }
        }
        let mut ready: VecDeque<_> = (0..needs.len()).filter(|&at| missing[at] == 0).collect();
        let (mut order, mut is_placed) = (Vec::new(), vec![false; needs.len()]);
        let mut stuck = 0..needs.len();
        while let Some(action) = ready.pop_front().or_else(|| stuck.next()) {
            if std::mem::replace(&mut is_placed[action], true) {
                continue;
            }
            order.push(action);
            for effect in &gives[action] {
                for next in waiting.remove(&self.key(effect)).unwrap_or_default() {
                    missing[next] -= 1;
                    ready.extend((missing[next] == 0).then_some(next));
                }
            }
        }
        order
    }

    fn key(&self, mention: &Mention<'_>) -> (FactId, String) {
        let name = self.start.domain().fact_name(mention.fact);
        let label = match &mention.value {
            Some(Value::Flag(true)) | None => name.into(),
            Some(Value::Flag(false)) => format!("not {name}"),
            Some(value) => format!("{name} = {value}"),
        };
        (mention.fact, label)
    }

    fn value(&mut self, mention: &Mention<'_>) -> usize {
        let (key, nodes) = (self.key(mention), &mut self.graph.nodes);
        *self.values.entry(key).or_insert_with_key(|(fact, label)| {
            let now = self.start.get(*fact).unwrap_or(Value::Unknown);
            let (caption, look) = match &mention.value {
                Some(value) if *value == now => (String::new(), Look::Held),
                Some(_) => (String::new(), Look::Fact),
                None => (format!("starts as {now}"), Look::Fact),
            };
            nodes.push(Node { label: label.clone(), caption, look });
            nodes.len() - 1
        })
    }

    fn add(&mut self, node: Node, needs: &[Mention<'_>]) -> usize {
        let values: Vec<_> = needs.iter().map(|need| self.value(need)).collect();
        let added = self.graph.nodes.len();
        self.graph.nodes.push(node);
        values.into_iter().zip(needs).for_each(|(value, need)| self.link(value, added, need));
        added
    }

    fn link(&mut self, from: usize, to: usize, mention: &Mention<'_>) {
        let label = mention.detail.clone();
        if self.drawn.insert((from, to, label.clone())) {
            self.graph.edges.push(Edge { from, to, label, is_dashed: mention.is_optional });
        }
    }
}
