//! What could be reached if no step ever undid another. What even that misses is impossible.

use std::ops::Range;

use crate::{
    model::rules::UNKNOWN,
    task::{Atom, AtomId, Impact, Operator, Task, Update, VarId},
};

/// Long searches consult it on their way to a plan, so it keeps its memory for the next time.
#[derive(Clone, Debug, Default)]
pub struct Reach {
    pub atoms: Vec<bool>,
    values: Vec<Values>,
    /// Equalities of listed variables, sorted by variable and code.
    equalities: Vec<(VarId, i64, AtomId)>,
    /// The other atoms, grouped by variable.
    others: Vec<AtomId>,
    /// Reached atoms whose watchers have not been told.
    news: Vec<AtomId>,
    jobs: Vec<Job>,
    /// Each job with each atom that it waits for, sorted by atom.
    watchers: Vec<(AtomId, usize)>,
    ready: Vec<usize>,
}

/// The values that a variable is found to take: an empty range until it is known.
#[derive(Clone, Debug)]
struct Values {
    low: i64,
    high: i64,
    /// The furthest that additions can take it, down and up, once it is known.
    bottom: i64,
    top: i64,
    /// The part of `others` that is not yet reached.
    waiting: Range<usize>,
}

/// One guarded impact of an operator or, with none, all the unguarded ones.
#[derive(Clone, Copy, Debug)]
struct Job {
    op: usize,
    impact: Option<usize>,
    missing: usize,
}

impl Reach {
    /// Works out what is reached from `start`. Operators with an infinite cost are switched off.
    pub fn spread(&mut self, task: &Task, start: &[u64], costs: &[f64]) {
        self.list_atoms(task);
        self.list_jobs(task, costs);
        for (var, variable) in (0..).zip(&task.layout.variables) {
            self.take(task, var, variable.field.get(start));
        }
        loop {
            while let Some(job) = self.ready.pop() {
                let Job { op, impact, .. } = self.jobs[job];
                let operator = &task.operators[op];
                match impact {
                    Some(impact) => self.apply(task, operator, &operator.impacts[impact]),
                    None => (operator.impacts.iter().filter(|impact| impact.guard.is_empty()))
                        .for_each(|impact| self.apply(task, operator, impact)),
                }
            }
            let Some(atom) = self.news.pop() else { return };
            let first = self.watchers.partition_point(|&(watched, _)| watched < atom);
            for &(_, job) in self.watchers[first..].iter().take_while(|(other, _)| *other == atom) {
                self.jobs[job].missing -= 1;
                self.ready.extend((self.jobs[job].missing == 0).then_some(job));
            }
        }
    }

    pub fn first_missing(&self, atoms: &[AtomId]) -> Option<AtomId> {
        atoms.iter().copied().find(|&atom| !self.atoms[atom as usize])
    }

    pub fn reaches_goal(&self, task: &Task) -> bool {
        task.goals.iter().any(|goal| self.first_missing(&goal.atoms).is_none())
    }

    fn list_atoms(&mut self, task: &Task) {
        self.atoms.clear();
        self.atoms.resize(task.atoms.len(), false);
        self.equalities.clear();
        self.others.clear();
        for (id, atom) in (0..).zip(&task.atoms) {
            match atom.only().filter(|_| !task.layout.variable(atom.var).is_raw()) {
                Some(code) => self.equalities.push((atom.var, code, id)),
                None => self.others.push(id),
            }
        }
        self.equalities.sort_unstable();
        self.others.sort_unstable_by_key(|&atom| task.atom(atom).var);
        let first = |var| self.others.partition_point(|&atom| task.atom(atom).var < var);
        self.values.clear();
        self.values.extend((0..task.layout.variables.len() as VarId).map(|var| Values {
            low: i64::MAX,
            high: -i64::MAX,
            bottom: i64::MAX,
            top: -i64::MAX,
            waiting: first(var)..first(var + 1),
        }));
    }

    fn list_jobs(&mut self, task: &Task, costs: &[f64]) {
        self.jobs.clear();
        self.watchers.clear();
        for (op, operator) in task.operators.iter().enumerate() {
            let guards = operator.impacts.iter().enumerate().map(|(at, i)| (Some(at), &*i.guard));
            let guards = guards.filter(|(_, guard)| !guard.is_empty());
            for (impact, guard) in guards.chain([(None, &[][..])]).filter(|_| costs[op].is_finite())
            {
                let (job, needs) = (self.jobs.len(), &operator.precondition.atoms);
                let missing = needs.len() + guard.len();
                self.watchers.extend(needs.iter().chain(guard).map(|&atom| (atom, job)));
                self.ready.extend((missing == 0).then_some(job));
                self.jobs.push(Job { op, impact, missing });
            }
        }
        self.watchers.sort_unstable();
    }

    fn apply(&mut self, task: &Task, operator: &Operator, impact: &Impact) {
        let var = impact.var;
        let needs = operator.precondition.atoms.iter().map(|&atom| task.atom(atom));
        let own = needs.filter(|atom| atom.var == var);
        let values = &mut self.values[var as usize];
        match impact.update {
            Update::Set(code) => return self.take(task, var, code),
            Update::Add(delta) if delta > 0 => {
                let most = own.map(|atom| atom.high).min().unwrap_or(i64::MAX);
                values.top = values.top.max(most.saturating_add(delta));
            }
            Update::Add(0) => {}
            Update::Add(delta) => {
                let least = own.map(|atom| atom.low).max().unwrap_or(-i64::MAX);
                values.bottom = values.bottom.min(least.saturating_add(delta));
            }
            Update::Unpredictable => {
                (values.low, values.high) = (-i64::MAX, i64::MAX);
                // A flag is the only listed variable that another fact can be copied into.
                if !task.layout.variable(var).is_raw() {
                    (2..4).for_each(|code| self.take(task, var, code));
                }
            }
        }
        self.widen(task, var);
    }

    fn take(&mut self, task: &Task, var: VarId, code: i64) {
        if !task.layout.variable(var).is_raw() {
            let first = self.equalities.partition_point(|&(v, c, _)| (v, c) < (var, code));
            let equal = self.equalities[first..].iter().take_while(|e| (e.0, e.1) == (var, code));
            for &(_, _, atom) in equal {
                if !std::mem::replace(&mut self.atoms[atom as usize], true) {
                    self.news.push(atom);
                }
            }
            self.release(task, var, |atom| atom.accepts(code));
        } else if code != UNKNOWN {
            let values = &mut self.values[var as usize];
            (values.low, values.high) = (values.low.min(code), values.high.max(code));
            self.widen(task, var);
        }
    }

    fn widen(&mut self, task: &Task, var: VarId) {
        let values = &self.values[var as usize];
        if values.low <= values.high {
            let (low, high) = (values.low.min(values.bottom), values.high.max(values.top));
            self.release(task, var, |atom| {
                let (low, high) = (low.max(atom.low), high.min(atom.high));
                low < high || (low == high && low != atom.except)
            });
        }
    }

    fn release(&mut self, task: &Task, var: VarId, is_met: impl Fn(&Atom) -> bool) {
        let waiting = &mut self.values[var as usize].waiting;
        for place in waiting.clone() {
            let atom = self.others[place];
            if is_met(task.atom(atom)) {
                self.others.swap(place, waiting.start);
                waiting.start += 1;
                self.atoms[atom as usize] = true;
                self.news.push(atom);
            }
        }
    }
}
