use std::{fmt, time::Duration};

/// The effort that a search is given in one turn. Short turns keep the clock in view, and let
/// easy decisions past a hard one.
const SLICE: u64 = 500;

/// How much thinking one frame may do: watching, searching, enriching, recording and all.
///
/// No turn begins once it is spent, so a frame passes it by one turn at most, unless watching takes
/// over half of it: turns always get a half, so that a crowd too large for its budget still thinks.
#[derive(Clone, Copy)]
#[must_use]
pub struct Budget<'a>(Limit<'a>);

#[derive(Clone, Copy)]
enum Limit<'a> {
    Effort(u64),
    Time(Duration, &'a dyn Fn() -> Duration),
}

impl<'a> Budget<'a> {
    /// A budget in [effort](crate::Workspace::effort), so that a game replays exactly. One unit is
    /// an expansion of a small search, or roughly a tenth of a microsecond.
    pub fn effort(units: u64) -> Self {
        Self(Limit::Effort(units))
    }

    /// A budget in time. `clock` gives the time since any fixed moment, and is read once a turn.
    pub fn time(limit: Duration, clock: &'a dyn Fn() -> Duration) -> Self {
        Self(Limit::Time(limit, clock))
    }

    /// A reading of whatever the budget is counted in, given the workspace's effort so far.
    pub(super) fn read(self, effort: u64) -> u128 {
        match self.0 {
            Limit::Effort(_) => effort.into(),
            Limit::Time(_, clock) => clock().as_nanos(),
        }
    }

    /// Its size, in the units of `read`.
    pub(super) fn size(self) -> u128 {
        match self.0 {
            Limit::Effort(units) => units.into(),
            Limit::Time(limit, _) => limit.as_nanos(),
        }
    }

    pub(super) fn slice(self) -> u64 {
        match self.0 {
            Limit::Effort(units) => units.min(SLICE),
            Limit::Time(..) => SLICE,
        }
    }
}

impl fmt::Debug for Budget<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Limit::Effort(units) => write!(f, "Budget({units} units of effort)"),
            Limit::Time(limit, _) => write!(f, "Budget({limit:?})"),
        }
    }
}
