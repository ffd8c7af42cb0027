use super::{Query, work::Work};
use crate::{ActionId, Answer, Goal, Host, Plan, PlanError, State, Verdict, answer::Verifier};

/// Search memory. Keep one and reuse it: once warm, finding a plan allocates nothing, unless the
/// search is so long that it builds tables.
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
    verifier: Verifier,
    needs_veto: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Progress {
    #[default]
    Idle,
    Searching,
    Answered,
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
    /// query, apart from the host, which each [`resume`](Self::resume) lends.
    ///
    /// # Errors
    /// The query mixes domains.
    pub fn start(&mut self, query: Query<'_>) -> Result<(), PlanError> {
        self.progress = Progress::Idle;
        query.check_domain()?;
        let (goal, start) =
            self.subject.get_or_insert_with(|| (query.goal.clone(), query.state.clone()));
        let is_same_goal = goal == query.goal;
        if !is_same_goal {
            *goal = query.goal.clone();
        }
        start.clone_from(query.state);
        if let Some(Answer::Solved(plan)) = self.answer.take() {
            self.work.spare = Some(plan);
        }
        self.work.start(&query, is_same_goal);
        (self.progress, self.needs_veto) = (Progress::Searching, query.host.veto.is_some());
        Ok(())
    }

    /// Spends this much [effort](Self::effort), and gives the answer if there is one by then. However a
    /// search is sliced, it ends with the same answer.
    ///
    /// # Errors
    /// No search was started, the query had a veto and `host` has none, or as for
    /// [`plan`](Self::plan). An error ends the search.
    pub fn resume(&mut self, effort: u64, host: Host<'_>) -> Result<Option<&Answer>, PlanError> {
        match (self.progress, &self.subject) {
            (Progress::Searching, Some((goal, start))) => {
                self.progress = Progress::Idle;
                if self.needs_veto && host.veto.is_none() {
                    return Err(PlanError::MissingVeto);
                }
                self.answer = self.work.advance(&goal.0, start, effort, host)?;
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
        self.verifier.run(query, steps)
    }

    /// How many states the present search has expanded.
    pub fn expanded(&self) -> u64 {
        self.work.expanded()
    }

    /// The work that the present search has done. A short search among up to 64 actions counts 1
    /// for each expansion. Any other counts all that it does, in about tenths of a microsecond.
    pub fn effort(&self) -> u64 {
        self.work.effort()
    }

    /// The present search has proved that no plan costs less than this.
    pub fn lower_bound(&self) -> f64 {
        self.answer.as_ref().and_then(Answer::cost).unwrap_or_else(|| self.work.lower_bound())
    }

    /// The cheapest plan that the present search has found. See [`Query::anytime`].
    pub fn best_so_far(&self) -> Option<&Plan> {
        self.answer.as_ref().and_then(Answer::plan).or(self.work.incumbent.as_ref())
    }

    #[cfg(feature = "testing")]
    pub(crate) fn inside(&mut self) -> &mut Work {
        &mut self.work
    }
}
