//! Finds the facts that stand between a state and a goal.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::{Blocker, Cause, Reach, Unmet};
use crate::{
    ActionRef, Comparison, FactId, Operand, State, Value,
    goal::Compiled,
    likely_meant,
    model::rules::{Change, Facts, Test},
    task::{AtomId, OpId, Task, Update, VarId},
};

/// Enough to show a chain of causes, and few enough to read.
const MAX_BLOCKERS: usize = 24;

pub struct Blame<'a> {
    goal: &'a Compiled,
    task: &'a Task,
    start: &'a State,
    /// Infinite for an operator that is switched off.
    costs: &'a [f64],
    /// For variables with many values, the operators that set each one.
    setters: HashMap<(VarId, i64), Vec<OpId>>,
    is_indexed: Vec<bool>,
}

impl<'a> Blame<'a> {
    pub fn new(goal: &'a Compiled, start: &'a State, costs: &'a [f64]) -> Self {
        const FEW: usize = 16;
        let task = &goal.task;
        let mut setters: HashMap<_, Vec<_>> = HashMap::default();
        let index = |(var, writers): (VarId, &Vec<(OpId, Update)>)| {
            writers.len() > FEW
                && writers.iter().all(|&(op, update)| {
                    let Update::Set(code) = update else { return false };
                    setters.entry((var, code)).or_default().push(op);
                    true
                })
        };
        let is_indexed = (0..).zip(&task.writers).map(index).collect();
        Self { goal, task, start, costs, setters, is_indexed }
    }

    /// The parts of the invariant that the start state breaks.
    pub fn broken_invariant(&self) -> Vec<Blocker> {
        let mut broken = Vec::new();
        self.task.domain.0.invariant.for_each_unmet(self.start, &mut |&test| broken.push(test));
        self.bare(&broken, Cause::BrokenInvariant)
    }

    /// The parts of the invariant that some step could break.
    pub fn invariant(&self) -> Vec<Blocker> {
        let mut tests = Vec::new();
        self.task.domain.0.invariant.for_each_test(&mut |&test| tests.push(test));
        tests.retain(|test| self.can_change(test));
        self.bare(&tests, Cause::Invariant)
    }

    /// For a goal whose parts can each be reached: those that are unmet, those that could be
    /// lost, and unmet needs on the way that [`Reach`] cannot judge.
    pub fn conflict(&self) -> Vec<Blocker> {
        let mut tests = Vec::new();
        self.goal.formula.for_each_test(&mut |&test| tests.push(test));
        tests.retain(|test| !test.holds(self.start) || self.can_change(test));
        tests.sort_by_key(|test| test.holds(self.start));
        tests.truncate(MAX_BLOCKERS / 2);
        let atom_of = |test| self.task.tests.iter().position(|known| known == test);
        let mut blockers: Vec<_> = (tests.iter())
            .map(|test| Blocker {
                providers: atom_of(test)
                    .map_or_else(Vec::new, |atom| self.providers(atom as AtomId)),
                ..self.blocker(test, None, Cause::Conflict)
            })
            .collect();

        let mut told = HashSet::default();
        let is_unmet = |atom: AtomId| !self.task.tests[atom as usize].holds(self.start);
        self.walk(is_unmet, |atom, _, queue| {
            for op in self.achievers(atom).into_iter().filter(|&op| self.is_on(op)) {
                let needs = &self.task.operator(op).precondition;
                queue.extend(needs.atoms.iter().map(|&atom| (atom, Some(op))));
                needs.rest.for_each_unmet(self.start, &mut |test| {
                    if blockers.len() < MAX_BLOCKERS && told.insert(*test) {
                        blockers.push(self.blocker(test, Some(op), Cause::Conflict));
                    }
                });
            }
        });
        blockers
    }

    /// Follows unreachable atoms from the goal to what their achievers lack.
    pub fn unreachable(&self, reach: &Reach) -> Vec<Blocker> {
        let (task, mut blockers) = (self.task, Vec::new());
        let is_missing = |atom: AtomId| !reach.atoms[atom as usize];
        self.walk(is_missing, |atom, needed_by, queue| {
            let achievers = self.achievers(atom);
            let mut cause = achievers.first().map_or(Cause::NoProvider, |_| Cause::ProvidersOff);
            for op in achievers.into_iter().filter(|&op| self.is_on(op)) {
                let operator = task.operator(op);
                let mut guards =
                    operator.impacts.iter().filter(|impact| impact.var == task.atom(atom).var);
                let missing = (reach.first_missing(&operator.precondition.atoms))
                    .or_else(|| guards.find_map(|impact| reach.first_missing(&impact.guard)));
                queue.extend(missing.map(|missing| (missing, Some(op))));
                if cause != Cause::ProvidersBlocked {
                    cause = missing.map_or(Cause::ProvidersFallShort, |_| Cause::ProvidersBlocked);
                }
            }
            // The middle of a long chain says less than its root, so room is kept for roots.
            let is_root = cause != Cause::ProvidersBlocked;
            if blockers.len() < if is_root { MAX_BLOCKERS } else { MAX_BLOCKERS / 2 } {
                blockers.push(Blocker {
                    providers: self.providers(atom),
                    ..self.blocker(&task.tests[atom as usize], needed_by, cause)
                });
            }
        });
        blockers
    }

    /// Visits each wanted atom once, with an operator that needs it: first those of the goal,
    /// then those that the visits queue.
    fn walk(
        &self,
        is_wanted: impl Fn(AtomId) -> bool,
        mut visit: impl FnMut(AtomId, Option<OpId>, &mut VecDeque<(AtomId, Option<OpId>)>),
    ) {
        let goals = self.task.goals.iter().flat_map(|clause| &clause.atoms);
        let mut queue: VecDeque<_> = goals.map(|&atom| (atom, None)).collect();
        let mut seen = vec![false; self.task.atoms.len()];
        while let Some((atom, needed_by)) = queue.pop_front() {
            if !std::mem::replace(&mut seen[atom as usize], true) && is_wanted(atom) {
                visit(atom, needed_by, &mut queue);
            }
        }
    }

    /// As [`Task::achievers`], without a pass over every road of a map for each place.
    fn achievers(&self, id: AtomId) -> Vec<OpId> {
        let atom = self.task.atom(id);
        match atom.only().filter(|_| self.is_indexed[atom.var as usize]) {
            Some(code) => self.setters.get(&(atom.var, code)).cloned().unwrap_or_default(),
            None => self.task.achievers(id).collect(),
        }
    }

    fn is_on(&self, op: OpId) -> bool {
        self.costs[op as usize].is_finite()
    }

    fn can_change(&self, test: &Test) -> bool {
        let mut vars = test.facts().filter_map(|fact| self.task.layout.var_of(fact));
        vars.any(|var| !self.task.writers[var as usize].is_empty())
    }

    fn name(&self, op: OpId) -> String {
        ActionRef::new(&self.task.domain, self.task.operator(op).action).name().into()
    }

    fn providers(&self, atom: AtomId) -> Vec<String> {
        let mut ops = self.achievers(atom);
        ops.dedup_by_key(|op| self.task.operator(*op).action);
        ops.into_iter().map(|op| self.name(op)).collect()
    }

    fn blocker(&self, test: &Test, needed_by: Option<OpId>, cause: Cause) -> Blocker {
        let unmet = Unmet::new(test, self.start, &self.goal.strangers);
        let likely = match (&unmet.wanted, test.comparison, cause) {
            (Operand::Value(Value::Symbol(wanted)), Comparison::Equal, Cause::NoProvider) => {
                likely_meant(wanted, self.given_symbols(test.fact)).map(Into::into)
            }
            _ => None,
        };
        Blocker {
            unmet,
            likely,
            needed_by: needed_by.map(|op| self.name(op)),
            cause,
            providers: Vec::new(),
        }
    }

    /// The symbols that the fact starts with or is set to. One can appear twice.
    fn given_symbols(&self, fact: FactId) -> impl Iterator<Item = &str> {
        let changes = self.task.domain.0.rules.iter().flat_map(|rule| &rule.changes);
        let codes = changes.filter(move |change| change.fact == fact).filter_map(Change::constant);
        codes.chain([self.start.raw(fact)]).map(|code| self.start.symbol_name(code))
    }

    fn bare(&self, tests: &[Test], cause: Cause) -> Vec<Blocker> {
        tests.iter().take(MAX_BLOCKERS).map(|test| self.blocker(test, None, cause)).collect()
    }
}
