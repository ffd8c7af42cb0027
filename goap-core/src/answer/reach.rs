//! What could be reached if no step ever undid another. What even that misses is impossible.

use foldhash::{HashMap, HashMapExt};

use crate::{
    model::rules::UNKNOWN,
    task::{Atom, AtomId, Impact, Operator, Task, Update},
};

#[derive(Debug)]
pub struct Reach {
    pub atoms: Vec<bool>,
}

/// The values that a variable is found to take: an empty range until it is known.
#[derive(Clone)]
struct Values {
    low: i64,
    high: i64,
    /// The furthest that additions can take it, down and up, once it is known.
    bottom: i64,
    top: i64,
    /// Atoms not yet reached, apart from equalities of listed variables.
    waiting: Vec<AtomId>,
}

struct Spread<'a> {
    task: &'a Task,
    values: Vec<Values>,
    equalities: HashMap<(u32, i64), Vec<AtomId>>,
    reached: Vec<bool>,
    news: Vec<AtomId>,
}

impl Reach {
    /// Operators with an infinite cost are switched off.
    pub fn new(task: &Task, start: &[u64], costs: &[f64]) -> Self {
        let mut spread = Spread::new(task);
        for (var, variable) in (0..).zip(&task.layout.variables) {
            spread.take(var, variable.field.get(start));
        }
        // An operator waits for its atoms; each of its impacts, for it and for a guard.
        let mut jobs: Vec<(usize, &Operator, Option<&Impact>)> = Vec::new();
        let mut watchers = vec![Vec::new(); task.atoms.len()];
        let mut ready = Vec::new();
        for (operator, _) in task.operators.iter().zip(costs).filter(|(_, cost)| cost.is_finite()) {
            let guarded = operator.impacts.iter().filter(|impact| !impact.guard.is_empty());
            for impact in std::iter::once(None).chain(guarded.map(Some)) {
                let atoms =
                    operator.precondition.atoms.iter().chain(impact.iter().flat_map(|i| &i.guard));
                let count = atoms
                    .inspect(|&&atom| watchers[atom as usize].push(jobs.len()))
                    .fold(0, |n, _| n + 1);
                ready.extend((count == 0).then_some(jobs.len()));
                jobs.push((count, operator, impact));
            }
        }
        loop {
            while let Some(job) = ready.pop() {
                let (_, operator, impact) = jobs[job];
                match impact {
                    Some(impact) => spread.apply(operator, impact),
                    None => (operator.impacts.iter().filter(|impact| impact.guard.is_empty()))
                        .for_each(|impact| spread.apply(operator, impact)),
                }
            }
            let Some(atom) = spread.news.pop() else { return Self { atoms: spread.reached } };
            for &job in &watchers[atom as usize] {
                jobs[job].0 -= 1;
                ready.extend((jobs[job].0 == 0).then_some(job));
            }
        }
    }

    pub fn first_missing(&self, atoms: &[AtomId]) -> Option<AtomId> {
        atoms.iter().copied().find(|&atom| !self.atoms[atom as usize])
    }

    pub fn reaches_goal(&self, task: &Task) -> bool {
        task.goals.iter().any(|goal| self.first_missing(&goal.atoms).is_none())
    }
}

impl<'a> Spread<'a> {
    fn new(task: &'a Task) -> Self {
        let empty = Values {
            low: i64::MAX,
            high: -i64::MAX,
            bottom: i64::MAX,
            top: -i64::MAX,
            waiting: Vec::new(),
        };
        let mut values = vec![empty; task.layout.variables.len()];
        let mut equalities: HashMap<_, Vec<_>> = HashMap::new();
        for (id, atom) in (0..).zip(&task.atoms) {
            match atom.only().filter(|_| !task.layout.variable(atom.var).is_raw()) {
                Some(code) => equalities.entry((atom.var, code)).or_default().push(id),
                None => values[atom.var as usize].waiting.push(id),
            }
        }
        Self { task, values, equalities, reached: vec![false; task.atoms.len()], news: Vec::new() }
    }

    fn apply(&mut self, operator: &Operator, impact: &Impact) {
        let var = impact.var;
        let own = operator
            .precondition
            .atoms
            .iter()
            .map(|&atom| self.task.atom(atom))
            .filter(|atom| atom.var == var);
        let values = &mut self.values[var as usize];
        match impact.update {
            Update::Set(code) => return self.take(var, code),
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
                if !self.task.layout.variable(var).is_raw() {
                    (2..4).for_each(|code| self.take(var, code));
                }
            }
        }
        self.widen(var);
    }

    fn take(&mut self, var: u32, code: i64) {
        if !self.task.layout.variable(var).is_raw() {
            for atom in self.equalities.remove(&(var, code)).unwrap_or_default() {
                self.reached[atom as usize] = true;
                self.news.push(atom);
            }
            self.release(var, |atom| atom.accepts(code));
        } else if code != UNKNOWN {
            let values = &mut self.values[var as usize];
            (values.low, values.high) = (values.low.min(code), values.high.max(code));
            self.widen(var);
        }
    }

    fn widen(&mut self, var: u32) {
        let values = &self.values[var as usize];
        if values.low <= values.high {
            let (low, high) = (values.low.min(values.bottom), values.high.max(values.top));
            self.release(var, |atom| {
                let (low, high) = (low.max(atom.low), high.min(atom.high));
                low < high || (low == high && low != atom.except)
            });
        }
    }

    fn release(&mut self, var: u32, is_met: impl Fn(&Atom) -> bool) {
        for atom in
            self.values[var as usize].waiting.extract_if(.., |atom| is_met(self.task.atom(*atom)))
        {
            self.reached[atom as usize] = true;
            self.news.push(atom);
        }
    }
}
