use super::{
    Lanes, estimates, goal_with,
    graph::{Graph, Length},
    variants::variants,
};
use crate::{Answer, Host, Limit, Limits, ModelError, Plan, PlanError, Planner, Query, Verdict};

/// Checks the planner's answers against a plain Dijkstra search over whole states.
///
/// With all optimisations, with each one off and with none, it checks that:
/// - the plan replays at the costs that it states, and no plan is cheaper;
/// - no plan of the same cost has fewer zero-cost steps;
/// - "impossible" is said only where the plain search finds no plan;
/// - the heuristic overestimates in no reachable state;
/// - a search in slices, by a planner that has been used before, gives the same answer.
///
/// It also plans from a sample of the reachable states. Cost functions are called in all of them,
/// so one that breaks its contract anywhere is found. Keep one checker for many queries.
///
/// ```
/// use goap_core::{Action, CostFunction, Domain, fact, testing::Checker};
///
/// let tiring = CostFunction::new(|step| 3.0 - step.number("wood").unwrap_or(0.0)).at_least(1.0);
/// let chop = Action::new("chop").requires(fact("wood").below(4)).adds("wood", 1);
/// let domain = Domain::builder().fact("wood", 0).action(chop.cost_function(tiring)).build()?;
/// let (goal, state) = (domain.goal(fact("wood").at_least(1))?, domain.initial_state());
///
/// let failure = Checker::new().check(goal.query(&state)).unwrap_err();
/// assert_eq!(
///     failure.to_string(),
///     "the cost function of `chop` returned 0, below its declared bound of 1"
/// );
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Checker {
    max_states: usize,
    reused: Planner,
}

/// What a passed check covered.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Checked {
    /// The planner's answer.
    pub answer: Answer,
    /// How many states the plain search saw.
    pub states: usize,
    /// Whether those were enough to confirm the answer. If not, they only fail to refute it.
    pub is_confirmed: bool,
}

/// Why a check failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// The query or a cost function is at fault.
    #[error(transparent)]
    Plan(#[from] PlanError),
    /// The goal is at fault.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// The planner is at fault, unless a cost function or a veto changes its mind.
    #[error("with {techniques}: {finding}")]
    Mismatch {
        /// Which optimisations were on.
        techniques: &'static str,
        /// What went wrong.
        finding: String,
    },
}

impl Default for Checker {
    fn default() -> Self {
        Self { max_states: 20_000, reused: Planner::new() }
    }
}

impl Checker {
    /// A checker whose plain search sees the nearest 20,000 states.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how many states the plain search sees.
    pub fn max_states(mut self, count: usize) -> Self {
        self.max_states = count;
        self
    }

    /// Runs every check on one query. The query's limits are not used.
    ///
    /// # Errors
    /// The first check that fails.
    pub fn check(&mut self, query: Query<'_>) -> Result<Checked, Failure> {
        query.check_domain()?;
        let truth = Truth::new(query, self.max_states)?;
        // Where the plain search settles the matter, the planner gets ample room to do so too.
        let room = if truth.is_finite { 10_000 } else { 2 };
        let effort = (self.max_states as u64).saturating_add(1).saturating_mul(room);
        let query = query.limits(Limits { effort, ..Limits::default() });
        let answer = query.plan()?;
        let mut cost = answer.cost();
        Trial { name: "all techniques", query, truth: &truth }
            .check_later_starts(&mut self.reused)?;
        for (name, techniques) in variants() {
            let goal = goal_with(query.goal.domain(), query.goal.condition().clone(), techniques)?;
            // Tables take effort before the first state is expanded.
            let effort = effort.saturating_add(if techniques.patience { 0 } else { 5000 });
            let query = Query { goal: &goal, ..query }.limits(Limits { effort, ..query.limits });
            let trial = Trial { name, query, truth: &truth };
            trial.check_estimates()?;
            let other = trial.check_slices(&mut self.reused)?;
            trial.check_answer(&other)?;
            if !techniques.patience && techniques.lanes == Lanes::Both {
                trial.check_anytime(&mut self.reused)?;
            }
            cost = cost.or(other.cost());
            let agrees = match (cost, other.cost()) {
                (Some(a), Some(b)) => !exceeds(a, b) && !exceeds(b, a),
                (Some(_), None) => matches!(other, Answer::Limit(_)),
                (None, _) => true,
            };
            let is_denied = cost.is_some() && matches!(answer, Answer::Impossible(_));
            trial
                .ensure(agrees && !is_denied, || format!("`{other}`, but by default `{answer}`"))?;
        }
        Ok(Checked { answer, states: truth.graph.states.len(), is_confirmed: truth.is_settled })
    }
}

/// What the plain search knows.
struct Truth {
    graph: Graph,
    best: Option<Length>,
    remaining: Vec<Length>,
    /// Whether `best` is the last word.
    is_settled: bool,
    /// Whether the planner has no excuse for reaching a limit.
    is_finite: bool,
}

impl Truth {
    fn new(query: Query<'_>, max_states: usize) -> Result<Self, PlanError> {
        let (graph, goal) = (Graph::explore(query, max_states)?, query.goal);
        let best = graph.nearest(|state| goal.is_met(state));
        let remaining = graph.distances_to(|state| goal.is_met(state));
        let is_settled =
            graph.horizon.is_none_or(|horizon| best.is_some_and(|best| best <= horizon));
        // The planner asks a veto late, so it may wander where only vetoed actions lead.
        let unvetoed = query.host(Host { veto: None, ..query.host });
        let is_finite = is_settled
            && (query.host.veto.is_none()
                || Graph::explore(unvetoed, max_states)?.horizon.is_none());
        Ok(Self { graph, best, remaining, is_settled, is_finite })
    }
}

/// One query under one setting of the switches.
struct Trial<'a> {
    name: &'static str,
    query: Query<'a>,
    truth: &'a Truth,
}

impl Trial<'_> {
    fn ensure(&self, holds: bool, finding: impl FnOnce() -> String) -> Result<(), Failure> {
        holds
            .then_some(())
            .ok_or_else(|| Failure::Mismatch { techniques: self.name, finding: finding() })
    }

    fn check_estimates(&self) -> Result<(), Failure> {
        let Truth { graph, remaining, .. } = self.truth;
        let estimates = estimates(self.query, &graph.states)?;
        for ((state, estimate), Length { cost, .. }) in
            graph.states.iter().zip(estimates).zip(remaining)
        {
            self.ensure(estimate >= 0.0 && !exceeds(estimate, *cost), || {
                format!("the estimate is {estimate}, but a plan costs {cost}, from {state:?}")
            })?;
        }
        Ok(())
    }

    /// Pruning that loses the best plan often does so only from a few states.
    fn check_later_starts(&self, planner: &mut Planner) -> Result<(), Failure> {
        const SAMPLES: usize = 30;
        let Truth { graph, remaining, .. } = self.truth;
        let starts = graph.states.iter().zip(remaining).filter(|(_, left)| left.cost.is_finite());
        let limits = Limits { effort: graph.states.len() as u64, ..self.query.limits };
        for (state, Length { cost, .. }) in starts.step_by(graph.states.len() / SAMPLES + 1) {
            let answer = planner.plan(Query { state, limits, ..self.query })?;
            let is_right = match answer.cost() {
                Some(found) => !exceeds(found, *cost),
                None => matches!(answer, Answer::Limit(_)),
            };
            self.ensure(is_right, || {
                format!("`{answer}`, but a plan costs {cost}, from {state:?}")
            })?;
        }
        Ok(())
    }

    fn check_slices(&self, reused: &mut Planner) -> Result<Answer, Failure> {
        let mut fresh = Planner::new();
        let whole = fresh.plan(self.query)?.clone();
        reused.start(self.query)?;
        let mut slice = 0;
        let sliced = loop {
            if let Some(answer) = reused.resume(slice % 4, self.query.host)? {
                break answer.clone();
            }
            slice += 1;
        };
        let (once, again) = (fresh.expanded(), reused.expanded());
        self.ensure(whole == sliced && once == again, || {
            format!(
                "`{whole}` after {once} expansions, but `{sliced}` after {again} \
                 from a used planner in slices"
            )
        })?;
        Ok(whole)
    }

    /// Each plan on the way works, and each bound on the way is true.
    fn check_anytime(&self, planner: &mut Planner) -> Result<(), Failure> {
        planner.start(self.query.anytime())?;
        let (best, mut checked) = (self.truth.best.map_or(f64::INFINITY, |best| best.cost), None);
        loop {
            if let Some(answer) = planner.resume(20, self.query.host)? {
                return self.check_answer(answer);
            }
            let bound = planner.lower_bound();
            self.ensure(!exceeds(bound, best), || {
                format!("the bound is {bound}, but a plan costs {best}")
            })?;
            if let Some(plan) = planner
                .best_so_far()
                .filter(|plan| checked.replace(plan.cost()) != Some(plan.cost()))
            {
                let verdict = self.query.check(plan.actions())?;
                self.ensure(verdict == Verdict::Valid(plan.clone()), || {
                    format!("`{plan}` is {verdict:?}")
                })?;
            }
        }
    }

    fn check_answer(&self, answer: &Answer) -> Result<(), Failure> {
        let Truth { graph, best, is_settled, is_finite, .. } = self.truth;
        let is_met = graph.states.first().is_some_and(|start| self.query.goal.is_met(start));
        let is_right = match answer {
            Answer::AlreadyMet => is_met,
            Answer::Impossible(_) | Answer::Limit(Limit::NumberRange) => best.is_none(),
            Answer::Limit(_) => !is_finite,
            Answer::Solved(plan) => {
                self.check_plan(plan)?;
                !is_met && best.map_or(!is_settled, |best| !exceeds(plan.cost(), best.cost))
            }
        };
        self.ensure(is_right, || match best {
            Some(best) => format!("`{answer}`, but the plain search has a plan at {}", best.cost),
            None => format!("`{answer}`, but the plain search finds no plan"),
        })
    }

    fn check_plan(&self, plan: &Plan) -> Result<(), Failure> {
        let verdict = self.query.check(plan.actions())?;
        self.ensure(matches!(&verdict, Verdict::Valid(replayed) if replayed == plan), || {
            format!("{plan:?} replays as {verdict:?}")
        })?;
        let free: Vec<_> = (plan.steps().enumerate())
            .filter_map(|(index, step)| (step.cost.total == 0.0).then_some(index))
            .collect();
        if let Some(best) = self.truth.best.filter(|best| best.cost == plan.cost())
            && self.truth.graph.has_exact_costs()
        {
            self.ensure(free.len() <= best.free_steps, || {
                format!("`{plan}` has {} zero-cost steps, where {} do", free.len(), best.free_steps)
            })?;
        }
        for skipped in free {
            let rest = plan.actions().enumerate().filter(|&(index, _)| index != skipped);
            let verdict = self.query.check(rest.map(|(_, action)| action))?;
            let is_needless = matches!(verdict, Verdict::Valid(rest) if rest.cost() <= plan.cost());
            self.ensure(!is_needless, || format!("step {} of `{plan}` is needless", skipped + 1))?;
        }
        Ok(())
    }
}

/// Whether one cost is above another by more than rounding explains.
fn exceeds(cost: f64, other: f64) -> bool {
    cost > other * (1.0 + 1e-9)
}
