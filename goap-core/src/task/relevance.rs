//! Finds the facts and actions that can matter to a goal.
//!
//! An action matters if it can make a test come true that the goal, an invariant or an action
//! that matters depends on. Any other step can be cut from a plan, which then still works.

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};

use crate::model::{
    Comparison, Domain, FactId,
    rules::{Change, Formula, Rule, Term, Test},
};

pub struct Relevance {
    pub facts: Vec<bool>,
    pub rules: Vec<bool>,
}

enum Need {
    /// Steps that can make the test true.
    Test(Test),
    /// Every step that changes the fact, as even a change for the worse can pay.
    Value(FactId),
}

#[derive(Clone, Default)]
struct Writers<'a> {
    all: Vec<(usize, &'a Change)>,
    /// Those not yet known to matter, apart from the ones that `setters` indexes.
    pending: Vec<(usize, &'a Change)>,
    pending_setters: Vec<(usize, &'a Change)>,
}

struct Walk<'a> {
    rules: &'a [Rule],
    found: Relevance,
    needs: Vec<Need>,
    writers: Vec<Writers<'a>>,
    setters: HashMap<(FactId, i64), Vec<usize>>,
    reads_everything: bool,
}

impl Relevance {
    pub fn everything(domain: &Domain) -> Self {
        Self { facts: vec![true; domain.facts().len()], rules: vec![true; domain.actions().len()] }
    }

    pub fn to(goal: &Formula, domain: &Domain) -> Self {
        let mut walk = Walk::new(domain);
        walk.need_formula(goal);
        walk.need_formula(&domain.0.invariant);
        let mut seen = HashSet::new();
        while let Some(need) = walk.needs.pop() {
            match need {
                Need::Test(test) if seen.insert(test) => walk.meet(test),
                Need::Test(_) => {}
                Need::Value(fact) => walk.keep_writers(fact, true, |_| true),
            }
        }
        walk.found
    }
}

impl<'a> Walk<'a> {
    fn new(domain: &'a Domain) -> Self {
        let rules = &domain.0.rules;
        let mut writers = vec![Writers::default(); domain.facts().len()];
        for (index, rule) in rules.iter().enumerate() {
            for change in &rule.changes {
                writers[change.fact.index()].all.push((index, change));
            }
        }
        let mut setters: HashMap<_, Vec<_>> = HashMap::new();
        for writers in &mut writers {
            // Setting a counter can help with any test, by way of later additions.
            let counter = writers.all.iter().any(|(_, change)| change.is_arithmetic());
            for &(index, change) in &writers.all {
                if let Some(constant) = change.constant().filter(|_| !counter) {
                    setters.entry((change.fact, constant)).or_default().push(index);
                    writers.pending_setters.push((index, change));
                } else {
                    writers.pending.push((index, change));
                }
            }
        }
        let found =
            Relevance { facts: vec![false; writers.len()], rules: vec![false; rules.len()] };
        Self { rules, found, needs: Vec::new(), writers, setters, reads_everything: false }
    }

    fn need_formula(&mut self, formula: &Formula) {
        formula.for_each_test(&mut |&test| self.needs.push(Need::Test(test)));
    }

    fn need_inputs(&mut self, change: &Change) {
        change.for_each_input(&mut |fact| self.needs.push(Need::Value(fact)));
    }

    fn meet(&mut self, test: Test) {
        use Comparison::{AtLeast, AtMost, Equal, Greater, Less};
        let Term::Constant(constant) = test.operand else {
            return self.needs.extend(test.facts().map(Need::Value));
        };
        let is_equality = test.comparison == Equal;
        if is_equality {
            for rule in self.setters.remove(&(test.fact, constant)).unwrap_or_default() {
                self.keep_rule(rule);
            }
        }
        self.keep_writers(test.fact, !is_equality, |(change, is_setter)| {
            match (change.constant(), change.delta(), test.comparison) {
                (Some(value), ..) if is_setter => test.accepts(value, constant),
                (_, Some(delta), AtLeast | Greater) => delta > 0,
                (_, Some(delta), AtMost | Less) => delta < 0,
                _ => true,
            }
        });
    }

    fn keep_writers(
        &mut self,
        fact: FactId,
        setters_too: bool,
        helps: impl Fn((&Change, bool)) -> bool,
    ) {
        if !std::mem::replace(&mut self.found.facts[fact.index()], true) {
            for (rule, change) in std::mem::take(&mut self.writers[fact.index()].all) {
                if self.found.rules[rule] {
                    self.need_inputs(change);
                }
            }
        }
        let writers = &mut self.writers[fact.index()];
        let mut kept: Vec<_> = writers.pending.extract_if(.., |w| helps((w.1, false))).collect();
        if setters_too {
            kept.extend(writers.pending_setters.extract_if(.., |w| helps((w.1, true))));
        }
        for (rule, _) in kept {
            self.keep_rule(rule);
        }
    }

    fn keep_rule(&mut self, index: usize) {
        if std::mem::replace(&mut self.found.rules[index], true) {
            return;
        }
        let rule = &self.rules[index];
        self.need_formula(&rule.precondition);
        for change in &rule.changes {
            if self.found.facts[change.fact.index()] {
                self.need_inputs(change);
            }
        }
        for condition in rule.cost_conditions() {
            condition.for_each_fact(&mut |fact| self.needs.push(Need::Value(fact)));
        }
        self.needs.extend(rule.cost_inputs().map(Need::Value));
        if rule.cost_reads_everything() && !std::mem::replace(&mut self.reads_everything, true) {
            self.needs.extend((0..self.writers.len() as u32).map(|fact| Need::Value(FactId(fact))));
        }
    }
}
