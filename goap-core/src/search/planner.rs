use super::{
    Limits, Query,
    astar::{AStar, Job, Stop},
    open::Entry,
    registry::{Registry, StateId},
};
use crate::{
    ActionId, ActionRef, Answer, Goal, Host, Impossible, Limit, Plan, PlanError, State, Verdict,
    answer::{Checker, Reach, Replay},
};

/// A search this long may be hopeless, so it is worth a pass over the task to find out.
const REVIEW_AFTER: u64 = 1000;

/// Search memory. Keep one and reuse it: once warm, finding a plan allocates nothing.
///
/// It holds one search at a time, for any goal of any domain. What it did before never changes
/// an answer.
///
/// ```
/// use goap_core::{Action, Domain, Host, Planner, fact};
///
/// let domain = Domain::builder().fact("gold", 0).action(Action::new("work").adds("gold", 1)).build()?;
/// let (goal, state) = (domain.goal(fact("gold").at_least(100))?, domain.initial_state());
///
/// let mut planner = Planner::new();
/// planner.start(goal.query(&state))?;
/// let mut frames = 1;
/// while planner.resume(30, Host::new())?.is_none() {
///     frames += 1;
/// }
/// assert_eq!(frames, 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Planner {
    subject: Option<(Goal, State)>,
    work: Work,
    progress: Progress,
    answer: Option<Answer>,
    checker: Checker,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Progress {
    #[default]
    Idle,
    Searching,
    Answered,
}

#[derive(Clone, Debug, Default)]
struct Work {
    search: AStar,
    limits: Limits,
    review_at: u64,
    /// Actions that the veto has let pass, in order of id.
    cleared: Vec<ActionId>,
    /// The states of a plan, from its end.
    trail: Vec<StateId>,
    /// The last plan, whose memory the next one reuses.
    spare: Option<Plan>,
    reach: Reach,
    replay: Replay,
}

impl Planner {
    /// A planner that holds no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Finds the cheapest plan.
    ///
    /// # Errors
    /// The query mixes domains, a cost function misbehaves, or the plan would take a number out
    /// of its range.
    #[inline]
    pub fn plan(&mut self, query: Query<'_>) -> Result<&Answer, PlanError> {
        self.start(query)?;
        self.resume(u64::MAX, query.host)?.ok_or(PlanError::NotStarted)
    }

    /// Begins a search to be run in slices, dropping any other. It copies what it needs of the
    /// query, apart from the host.
    ///
    /// # Errors
    /// The query mixes domains.
    pub fn start(&mut self, query: Query<'_>) -> Result<(), PlanError> {
        self.progress = Progress::Idle;
        query.check_domain()?;
        let (goal, start) =
            self.subject.get_or_insert_with(|| (query.goal.clone(), query.state.clone()));
        if goal != query.goal {
            *goal = query.goal.clone();
        }
        start.clone_from(query.state);
        let work = &mut self.work;
        if let Some(Answer::Solved(plan)) = self.answer.take() {
            work.spare = Some(plan);
        }
        work.limits = query.limits;
        work.cleared.clear();
        work.search.expanded = 0;
        work.search.prices.load(&goal.0.task, query.multipliers);
        for &action in query.disabled {
            work.search.prices.disable(&goal.0.task, action);
        }
        work.begin(Job { goal: &goal.0, start, data: None });
        self.progress = Progress::Searching;
        Ok(())
    }

    /// Expands at most this many states, and gives the answer if there is one by then. However a
    /// search is sliced, it ends with the same answer.
    ///
    /// # Errors
    /// No search was started, or as for [`plan`](Self::plan). An error ends the search.
    pub fn resume(
        &mut self,
        expansions: u64,
        host: Host<'_>,
    ) -> Result<Option<&Answer>, PlanError> {
        match (self.progress, &self.subject) {
            (Progress::Searching, Some((goal, start))) => {
                self.progress = Progress::Idle;
                let job = Job { goal: &goal.0, start, data: host.data };
                self.answer = self.work.advance(job, expansions, host)?;
                self.progress =
                    if self.answer.is_some() { Progress::Answered } else { Progress::Searching };
            }
            (Progress::Answered, _) => {}
            _ => return Err(PlanError::NotStarted),
        }
        Ok(self.answer.as_ref())
    }

    /// As [`Query::check`], without allocating for steps that work. A search under way is not
    /// disturbed.
    ///
    /// # Errors
    /// As for [`plan`](Self::plan).
    pub fn check(
        &mut self,
        query: Query<'_>,
        steps: impl IntoIterator<Item = ActionId>,
    ) -> Result<&Verdict, PlanError> {
        self.checker.run(query, steps)
    }

    /// How many states the present search has expanded.
    pub fn expanded(&self) -> u64 {
        self.work.search.expanded
    }

    /// The heuristic's estimate for any state, under the present search's costs.
    #[cfg(feature = "testing")]
    pub(crate) fn estimate(&mut self, state: &State) -> f64 {
        let Some((goal, _)) = &self.subject else { return 0.0 };
        let mut packed = Vec::new();
        goal.0.task.layout.pack(state, &mut packed);
        let estimator = &mut self.work.search.estimator;
        goal.0.heuristic.as_ref().map_or(0.0, |heuristic| estimator.estimate(heuristic, &packed))
    }
}

impl Work {
    #[inline]
    fn begin(&mut self, job: Job<'_>) {
        self.review_at = self.search.expanded + REVIEW_AFTER;
        self.search.begin(job);
    }

    #[inline]
    fn advance(
        &mut self,
        job: Job<'_>,
        expansions: u64,
        host: Host<'_>,
    ) -> Result<Option<Answer>, PlanError> {
        let task = &job.goal.task;
        let pause_at = self.search.expanded.saturating_add(expansions);
        let bytes = Registry::bytes_per_state(task.layout.words) + size_of::<Entry>();
        let max_states = (self.limits.memory / bytes).min(Registry::MAX_STATES);
        loop {
            let until = pause_at.min(self.review_at).min(self.limits.expansions);
            let stop = self.search.run(job, until, max_states)?;
            let expanded = self.search.expanded;
            return Ok(Some(match stop {
                Stop::Found(0) => Answer::AlreadyMet,
                Stop::Found(end) => {
                    let plan = self.extract(job, end)?;
                    if host.veto.is_some_and(|veto| self.is_vetoed(job, &plan, veto)) {
                        self.spare = Some(plan);
                        self.begin(job);
                        continue;
                    }
                    if !job.goal.range_guard.is_safe(job.start, plan.len()) {
                        self.replay.run(&plan, job.start)?;
                    }
                    Answer::Solved(plan)
                }
                Stop::Exhausted if self.search.losses.out_of_range => {
                    self.give_up(job, Limit::NumberRange)
                }
                Stop::Exhausted => self.disproof(job).unwrap_or_else(|| self.explain(job)),
                Stop::Full => self.give_up(job, Limit::Memory(self.limits.memory)),
                Stop::Paused if expanded >= self.limits.expansions => {
                    self.give_up(job, Limit::Expansions(self.limits.expansions))
                }
                Stop::Paused if expanded >= self.review_at => {
                    self.review_at = u64::MAX;
                    let Some(proof) = self.disproof(job) else { continue };
                    proof
                }
                Stop::Paused => return Ok(None),
            }));
        }
    }

    #[inline]
    fn extract(&mut self, job: Job<'_>, end: StateId) -> Result<Plan, PlanError> {
        let (task, registry) = (&job.goal.task, &self.search.registry);
        let mut plan = Plan::reusing(self.spare.take(), &task.domain);
        self.trail.clear();
        let mut id = end;
        while id != 0 {
            self.trail.push(id);
            id = registry.nodes[id as usize].parent;
        }
        for &id in self.trail.iter().rev() {
            let node = registry.nodes[id as usize];
            let before = task.view(registry.state::<0>(node.parent), job.start);
            let action = task.operator(node.op()).action;
            let cost = self.search.prices.step(job, node.op(), &before)?.ok_or_else(|| {
                PlanError::Cost {
                    action: ActionRef::new(&task.domain, action).name().into(),
                    fault: crate::CostFault::Unsteady,
                }
            })?;
            plan.steps.push((action, cost));
        }
        Ok(plan)
    }

    /// Asks about the plan's actions in turn, and switches off the first that is forbidden.
    fn is_vetoed(
        &mut self,
        job: Job<'_>,
        plan: &Plan,
        forbids: &dyn Fn(ActionRef<'_>) -> bool,
    ) -> bool {
        for step in plan.steps() {
            let Err(place) = self.cleared.binary_search(&step.action.id()) else { continue };
            if forbids(step.action) {
                self.search.prices.disable(&job.goal.task, step.action.id());
                return true;
            }
            self.cleared.insert(place, step.action.id());
        }
        false
    }

    /// Follows [`disproof`](Self::disproof), which works out what can be reached.
    fn explain(&self, job: Job<'_>) -> Answer {
        let (costs, losses) = (&self.search.prices.least, self.search.losses);
        Answer::Impossible(Impossible::new(job.goal, job.start, &self.reach, costs, losses))
    }

    #[cold]
    fn disproof(&mut self, job: Job<'_>) -> Option<Answer> {
        let (task, search) = (&job.goal.task, &self.search);
        self.reach.spread(task, search.registry.state::<0>(0), &search.prices.least);
        (!self.reach.reaches_goal(task)).then(|| self.explain(job))
    }

    #[cold]
    fn give_up(&mut self, job: Job<'_>, limit: Limit) -> Answer {
        self.disproof(job).unwrap_or(Answer::Limit(limit))
    }
}
