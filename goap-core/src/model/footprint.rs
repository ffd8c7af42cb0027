//! Which facts an action touches, and how: what it takes to reorder or to watch steps.

use super::{ActionRef, Domain, FactId, State, action::Verb, rules::Change};

impl<'a> ActionRef<'a> {
    /// The facts that decide whether it can run, what it does and what it costs, in order of id.
    /// If it changes a fact of an invariant, all facts of invariants are among them.
    pub fn reads(self) -> Vec<FactId> {
        let (rule, domain) = (self.rule(), self.domain());
        if rule.cost_reads_everything() {
            return domain.facts().collect();
        }
        let mut facts = Vec::new();
        domain.0.invariant.for_each_fact(&mut |fact| facts.push(fact));
        if !self.writes().any(|fact| facts.contains(&fact)) {
            facts.clear();
        }
        facts.extend(rule.cost_inputs());
        let mut read = |fact| facts.push(fact);
        rule.cost_conditions()
            .chain([&rule.precondition])
            .for_each(|formula| formula.for_each_fact(&mut read));
        rule.changes.iter().for_each(|change| change.for_each_input(&mut read));
        facts.sort_unstable();
        facts.dedup();
        facts
    }

    /// The facts that its effects may change. One can appear twice.
    pub fn writes(self) -> impl Iterator<Item = FactId> + 'a {
        self.rule().changes.iter().map(|change| change.fact)
    }

    /// The facts that it finds out.
    pub fn senses(self) -> impl Iterator<Item = FactId> + 'a {
        self.rule()
            .changes
            .iter()
            .filter(|change| change.verb == Verb::Sense)
            .map(|change| change.fact)
    }

    /// Whether it changes the fact, and only by adding or subtracting.
    #[doc(hidden)]
    pub fn adds_to(self, fact: FactId) -> bool {
        self.changes_to(fact).next().is_some() && self.changes_to(fact).all(Change::is_arithmetic)
    }

    /// Whether it sets the fact in every state, so that the old value is lost.
    #[doc(hidden)]
    pub fn always_sets(self, fact: FactId) -> bool {
        self.changes_to(fact).any(|change| change.verb == Verb::Set && change.when.is_trivial())
    }

    fn changes_to(self, fact: FactId) -> impl Iterator<Item = &'a Change> {
        self.rule().changes.iter().filter(move |change| change.fact == fact)
    }
}

impl Domain {
    /// Whether the state is of this domain, and meets every invariant.
    pub fn keeps_invariants(&self, state: &State) -> bool {
        state.domain() == self && self.0.invariant.holds(state)
    }
}
