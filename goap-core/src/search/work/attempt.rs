//! A query under fixed prices: a short search, then a long one. A veto starts it again.

use crate::{
    ActionRef, Answer, CostFault, Impossible, Limit, Limits, Plan, PlanError,
    answer::Reach,
    search::{
        astar::{AStar, Job, Stop, TICKS},
        guides::{Quick, QuickMemory},
        open::Entry,
        race::{Activity, Manner, Race},
        registry::{Registry, StateId},
    },
    task::Operator,
};

/// A search of this much effort may be hopeless, so it is worth a pass over the task to find out.
const REVIEW_AFTER: u64 = 1000;
/// One of this much, in a task of up to 64 operators, is worth preparing for.
const LONG_AFTER: u64 = 16_000;
/// A search that wastes few expansions needs no help, until it may be on a road without end.
const MAX_STRAIGHT: u64 = 250_000;

#[derive(Clone, Debug, Default)]
pub struct Attempt {
    pub limits: Limits,
    pub manner: Manner,
    pub short: AStar,
    pub quick: QuickMemory,
    pub race: Option<Box<Race>>,
    reach: Reach,
    /// When the short search is next looked at, in its ticks.
    checkpoint: u64,
    /// The ticks and expansions of searches that are over.
    past: (u64, u64),
    /// The states of a plan, from its end.
    trail: Vec<StateId>,
}

pub enum Outcome {
    Found(Activity, StateId),
    Over(Answer),
    Paused,
}

impl Attempt {
    #[inline]
    pub fn begin(&mut self, job: Job<'_>, past: (u64, u64)) {
        (self.past, self.race) = (past, None);
        self.checkpoint = if job.goal.techniques.patience { REVIEW_AFTER * TICKS } else { 0 };
        self.short.begin(job, |start| {
            if let Some(heuristic) = &job.goal.heuristic {
                self.quick.estimator.aim(heuristic, start);
            }
            Quick { job, memory: &mut self.quick }.judge(start)
        });
    }

    #[inline]
    pub fn spent(&self) -> (u64, u64) {
        let now = self
            .race
            .as_ref()
            .map_or((self.short.ticks, self.short.expanded), |race| (race.ticks, race.expanded));
        (self.past.0 + now.0, self.past.1 + now.1)
    }

    #[inline]
    pub fn run(&mut self, job: Job<'_>, pause_at: u64) -> Result<Outcome, PlanError> {
        let limit = self.limits.effort.saturating_mul(TICKS);
        loop {
            let until = pause_at.min(limit).saturating_sub(self.past.0);
            let (lane, stop) = if let Some(race) = &mut self.race {
                race.run(job, &mut self.quick, until)?
            } else {
                let bytes =
                    Registry::bytes_per_state(job.goal.task.layout.words) + size_of::<Entry>();
                let max_states = (self.limits.memory / bytes).min(Registry::MAX_STATES);
                let mut guide = Quick { job, memory: &mut self.quick };
                (
                    Activity::Tables,
                    self.short.run(job, &mut guide, until.min(self.checkpoint), max_states)?,
                )
            };
            return Ok(Outcome::Over(match stop {
                Stop::Found(end) => return Ok(Outcome::Found(lane, end)),
                Stop::Exhausted if self.search(lane).losses.out_of_range => {
                    self.give_up(job, Limit::NumberRange)
                }
                Stop::Exhausted => self.disproof(job).unwrap_or_else(|| self.explain(job, lane)),
                Stop::Full => self.give_up(job, Limit::Memory(self.limits.memory)),
                Stop::Paused if self.spent().0 >= limit => {
                    self.give_up(job, Limit::Effort(self.limits.effort))
                }
                Stop::Paused if self.race.is_none() && self.short.ticks >= self.checkpoint => {
                    let Some(proof) = self.take_stock(job) else { continue };
                    proof
                }
                Stop::Paused => return Ok(Outcome::Paused),
            }));
        }
    }

    /// Proves a long search hopeless, or else prepares for it once it is long enough.
    #[cold]
    fn take_stock(&mut self, job: Job<'_>) -> Option<Answer> {
        if let Some(proof) = self.disproof(job) {
            return Some(proof);
        }
        let (task, is_patient) = (&job.goal.task, job.goal.techniques.patience);
        let long_after = match task.operators.len() as u64 {
            ..=64 => LONG_AFTER * TICKS,
            // The quick heuristic sees only a part, so it gets about as long as preparing takes.
            operators => (LONG_AFTER / 4 + 8 * operators) * TICKS,
        };
        if !Race::is_possible(job, self.manner) {
            self.checkpoint = u64::MAX;
        } else if self.short.ticks < long_after && is_patient {
            self.checkpoint = long_after;
        } else if is_patient && self.short.expanded < MAX_STRAIGHT && self.short.goes_straight() {
            self.checkpoint = 2 * self.short.ticks;
        } else {
            let can_run =
                |op: &Operator| self.reach.first_missing(&op.precondition.atoms).is_none();
            let costs = job.least_costs();
            let costs = costs
                .iter()
                .zip(&task.operators)
                .map(|(&cost, op)| if can_run(op) { cost } else { f64::INFINITY });
            self.past = self.spent();
            self.race = Some(Box::new(Race::new(
                job,
                std::mem::take(&mut self.short),
                &costs.collect::<Vec<_>>(),
                self.manner,
                self.limits.memory,
            )));
        }
        None
    }

    #[inline]
    fn search(&self, lane: Activity) -> &AStar {
        self.race.as_ref().and_then(|race| race.search(lane)).unwrap_or(&self.short)
    }

    #[inline]
    pub fn extract(
        &mut self,
        job: Job<'_>,
        lane: Activity,
        end: StateId,
        plan: &mut Plan,
    ) -> Result<(), PlanError> {
        let mut trail = std::mem::take(&mut self.trail);
        let (task, registry) = (&job.goal.task, &self.search(lane).registry);
        trail.clear();
        let mut id = end;
        while id != 0 {
            trail.push(id);
            id = registry.nodes[id as usize].parent;
        }
        for &id in trail.iter().rev() {
            let node = registry.nodes[id as usize];
            let before = task.view(registry.state::<0>(node.parent), job.start);
            let action = task.operator(node.op()).action;
            let cost = job.step(node.op(), &before)?.ok_or_else(|| PlanError::Cost {
                action: ActionRef::new(&task.domain, action).name().into(),
                fault: CostFault::Unsteady,
            })?;
            plan.steps.push((action, cost));
        }
        self.trail = trail;
        Ok(())
    }

    /// Follows [`disproof`](Self::disproof), which works out what can be reached.
    fn explain(&self, job: Job<'_>, lane: Activity) -> Answer {
        Answer::Impossible(Impossible::new(
            job.goal,
            job.start,
            &self.reach,
            &job.prices.least,
            self.search(lane).losses,
        ))
    }

    #[cold]
    fn disproof(&mut self, job: Job<'_>) -> Option<Answer> {
        let task = &job.goal.task;
        // A long search has been through this already.
        if self.race.is_none() {
            self.reach.spread(task, self.short.registry.state::<0>(0), &job.prices.least);
        }
        (!self.reach.reaches_goal(task)).then(|| self.explain(job, Activity::Tables))
    }

    #[cold]
    fn give_up(&mut self, job: Job<'_>, limit: Limit) -> Answer {
        self.disproof(job).unwrap_or(Answer::Limit(limit))
    }
}
