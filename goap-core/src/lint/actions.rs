//! Actions that can never run.

use foldhash::{HashMap, HashSet};

use super::{Finding, Lint, Severity, Slip};
use crate::{
    ActionRef, Comparison, State, Techniques, Unmet,
    answer::Reach,
    model::rules::{Formula, Term, Test},
    task::{AtomId, Task},
};

/// The preconditions tested and values copied in visiting every state, before that is given up.
const MAX_WORK: usize = 2_000_000;

/// What stops each action, if anything is proved to.
pub struct Runnable(Vec<Option<Obstacle>>);

#[derive(Clone, Copy)]
enum Obstacle {
    Contradiction,
    /// Nothing that can run makes the test true.
    Lacks(Test),
    /// Every state was visited, and it ran in none.
    Untried,
}

impl Runnable {
    pub fn find(lint: &Lint<'_>) -> Self {
        let mut obstacles = relaxed(lint);
        let ran = lint.sensed.is_empty().then(|| run_everywhere(lint.start)).flatten();
        for (obstacle, _) in obstacles.iter_mut().zip(ran.unwrap_or_default()).filter(|o| !o.1) {
            obstacle.get_or_insert(Obstacle::Untried);
        }
        Self(obstacles)
    }

    pub fn may_run(&self, action: ActionRef<'_>) -> bool {
        self.0[action.id().index()].is_none()
    }

    pub fn findings(&self, lint: &Lint<'_>) -> Vec<Finding> {
        let actions = lint.start.domain().actions();
        let alive = actions.clone().filter(|&action| self.may_run(action));
        let alive: HashSet<_> = alive.map(ActionRef::schema).collect();
        let finding = |(action, obstacle): (ActionRef<'_>, &Option<Obstacle>)| {
            let (kind, severity, why) = match (*obstacle)? {
                Obstacle::Contradiction => (
                    Slip::Contradiction,
                    Severity::Error,
                    ": its precondition contradicts itself".into(),
                ),
                Obstacle::Lacks(test) => {
                    let unmet = Unmet::new(&test, lint.start, &[]);
                    let why = format!(" unless sensors step in: it needs {unmet}");
                    (Slip::NeverRuns, Severity::Warning, why)
                }
                Obstacle::Untried => {
                    let why =
                        " unless sensors step in: no state that follows from the start allows it";
                    (Slip::NeverRuns, Severity::Warning, why.into())
                }
            };
            // A template is expected to make some combinations that never come up.
            let severity = if alive.contains(action.schema()) { Severity::Note } else { severity };
            let message = format!("`{action}` can never run{why}");
            Some(Finding::new(kind, severity, action.name(), message))
        };
        actions.zip(&self.0).filter_map(finding).collect()
    }
}

/// The obstacles that stand even if no step ever undoes another.
fn relaxed(lint: &Lint<'_>) -> Vec<Option<Obstacle>> {
    let domain = lint.start.domain();
    let techniques = Techniques { relevance: false, saturation: false, ..Techniques::default() };
    let mut task = Task::compile(domain, &Formula::default(), techniques);
    let mut costs = Vec::new();
    for operator in &mut task.operators {
        let test = |&atom: &AtomId| task.tests[atom as usize];
        let is_off = contradict(operator.precondition.atoms.iter().map(test));
        costs.push(if is_off { f64::INFINITY } else { 0.0 });
        let guards = operator.impacts.iter_mut().map(|impact| &mut impact.guard);
        for atoms in guards.chain([&mut operator.precondition.atoms]) {
            atoms.retain(|atom| !lint.is_sensed(test(atom).fact));
        }
    }
    let (mut reach, mut start) = (Reach::default(), Vec::new());
    task.layout.pack(lint.start, &mut start);
    reach.spread(&task, &start, &costs);

    let obstacle = |action: ActionRef<'_>| {
        let mut obstacle = Obstacle::Contradiction;
        for op in task.operators_of(action.id()).rev().filter(|&op| costs[op].is_finite()) {
            let missing = reach.first_missing(&task.operators[op].precondition.atoms)?;
            obstacle = Obstacle::Lacks(task.tests[missing as usize]);
        }
        Some(obstacle)
    };
    domain.actions().map(obstacle).collect()
}

/// Whether no values meet all the comparisons with constants.
fn contradict(tests: impl Iterator<Item = Test>) -> bool {
    let (mut ranges, mut excluded) = (HashMap::default(), HashSet::default());
    for test in tests {
        let Term::Constant(value) = test.operand else { continue };
        let (low, high) = ranges.entry(test.fact).or_insert((i64::MIN, i64::MAX));
        match test.comparison {
            Comparison::Equal => (*low, *high) = (value.max(*low), value.min(*high)),
            Comparison::NotEqual => _ = excluded.insert((test.fact, value)),
            Comparison::Less => *high = (value - 1).min(*high),
            Comparison::AtMost => *high = value.min(*high),
            Comparison::Greater => *low = (value + 1).max(*low),
            Comparison::AtLeast => *low = value.max(*low),
        }
    }
    (ranges.into_iter())
        .any(|(fact, (low, high))| low > high || (low == high && excluded.contains(&(fact, low))))
}

/// Whether each action runs in some state that follows from the start, if there are few of those.
fn run_everywhere(start: &State) -> Option<Vec<bool>> {
    let domain = start.domain();
    // The goal's finding tells of a start that breaks an invariant.
    domain.keeps_invariants(start).then_some(())?;
    let (mut ran, mut work) = (vec![false; domain.actions().len()], MAX_WORK);
    let (mut open, mut next) = (vec![start.clone()], start.clone());
    let mut seen = HashSet::from_iter([start.values.clone()]);
    while let Some(state) = open.pop() {
        work = work.checked_sub(ran.len())?;
        for action in domain.actions().filter(|action| action.can_run(&state)) {
            work = work.checked_sub(state.values.len() + 16)?;
            if action.apply(&state, &mut next).is_ok() && domain.keeps_invariants(&next) {
                ran[action.id().index()] = true;
                if seen.insert(next.values.clone()) {
                    open.push(next.clone());
                }
            }
        }
    }
    Some(ran)
}
