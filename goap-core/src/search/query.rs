use super::race::Manner;
use crate::{ActionId, Goal, Host, Multipliers, PlanError, State};

/// When a search gives up. The planner reads no clock: for a limit in time,
/// [`resume`](crate::Planner::resume) in slices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most [effort](crate::Planner::effort) to spend. By default twenty million,
    /// which takes a few seconds.
    pub effort: u64,
    /// The most bytes to spend on states and tables. By default, 1 GiB.
    pub memory: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { effort: 20_000_000, memory: 1 << 30 }
    }
}

/// One request for a plan. Make it with [`Goal::query`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Query<'a> {
    pub(crate) goal: &'a Goal,
    pub(crate) state: &'a State,
    pub(crate) multipliers: Option<&'a Multipliers>,
    pub(crate) disabled: &'a [ActionId],
    pub(crate) limits: Limits,
    pub(crate) host: Host<'a>,
    pub(crate) manner: Manner,
}

impl<'a> Query<'a> {
    pub(crate) fn new(goal: &'a Goal, state: &'a State) -> Self {
        Self {
            goal,
            state,
            multipliers: None,
            disabled: &[],
            limits: Limits::default(),
            host: Host::new(),
            manner: Manner::default(),
        }
    }

    /// Plans under learned costs.
    pub fn multipliers(mut self, multipliers: &'a Multipliers) -> Self {
        self.multipliers = Some(multipliers);
        self
    }

    /// Plans without these actions.
    pub fn disabled(mut self, actions: &'a [ActionId]) -> Self {
        self.disabled = actions;
        self
    }

    /// Replaces the default limits.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Lends data to cost functions, or a veto.
    pub fn host(mut self, host: Host<'a>) -> Self {
        self.host = host;
        self
    }

    /// In a long search, also looks for plans that may not be the cheapest. Between slices, and
    /// after a limit, see [`best_so_far`](crate::Planner::best_so_far) and
    /// [`lower_bound`](crate::Planner::lower_bound). The answer is still the optimum, a little later.
    pub fn anytime(mut self) -> Self {
        self.manner.anytime = true;
        self
    }

    /// For a search that is sliced to fit frames: a long search then does without the tables that
    /// take more than a fraction of a millisecond to build.
    pub fn smooth(mut self) -> Self {
        self.manner.smooth = true;
        self
    }

    #[inline]
    pub(crate) fn check_domain(&self) -> Result<(), PlanError> {
        let domain = self.goal.domain();
        domain.check_same(self.state.domain())?;
        self.multipliers.map_or(Ok(()), |multipliers| domain.check_same(multipliers.domain()))?;
        self.disabled
            .iter()
            .try_for_each(|&action| domain.get(action).map(drop).ok_or(PlanError::OtherDomain))
    }
}
