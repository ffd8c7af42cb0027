//! The limits of a search. The planner reads no clock, so the limit in time is kept here.

use std::{
    num::NonZeroU32,
    time::{Duration, Instant},
};

use goap_agent::Settings;
use goap_core::{Domain, Host, Limits, PlanError, Planner, Query};

use crate::{
    files::Files,
    report::{Outcome, Progress, Report, out_of_time},
    watch::Watch,
};

const DEFAULT_TIME: Duration = Duration::from_millis(1500);
const PDDL_MEMORY: NonZeroU32 = NonZeroU32::new(4096).unwrap();
const FIRST_SLICE: u64 = 256;
/// Slices double until they take this long, which bounds how late the limit is noticed.
const SLICE_TIME: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, clap::Args)]
pub struct SizeLimits {
    /// Give up after this much effort; one unit is about one expansion in a small problem
    #[arg(long, value_name = "COUNT")]
    max_effort: Option<u64>,
    /// Give up when the states of one search fill this many MiB [default: 1024; PDDL: 4096]
    #[arg(long, value_name = "MIB")]
    max_memory: Option<NonZeroU32>,
}

impl SizeLimits {
    /// PDDL tasks are far larger than a game's, so by default only memory ends their search.
    pub fn suiting(mut self, files: &Files) -> Self {
        if files.are_pddl() {
            self.max_effort.get_or_insert(u64::MAX);
            self.max_memory.get_or_insert(PDDL_MEMORY);
        }
        self
    }

    /// The limits given, and the defaults for the rest.
    pub fn or(self, defaults: Limits) -> Limits {
        let bytes = |mib: NonZeroU32| (mib.get() as usize).saturating_mul(1 << 20);
        Limits {
            effort: self.max_effort.unwrap_or(defaults.effort),
            memory: self.max_memory.map_or(defaults.memory, bytes),
        }
    }
}

#[derive(Clone, Copy, clap::Args)]
pub struct SearchLimits {
    /// Give up a search after this many seconds; `inf` never does [default: 1.5; PDDL: inf]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    size: SizeLimits,
    #[arg(skip)]
    spent: Duration,
}

impl SearchLimits {
    /// See [`SizeLimits::suiting`].
    pub fn suiting(self, files: &Files) -> Self {
        let time_limit = self.time_limit.or(files.are_pddl().then_some(Duration::MAX));
        Self { time_limit, size: self.size.suiting(files), ..self }
    }

    /// Counts time spent on loading, but leaves the search a third of the limit at least.
    pub fn after(self, loading: Duration) -> Self {
        Self { spent: (self.spent + loading).min(self.time() / 3 * 2), ..self }
    }

    pub fn time(self) -> Duration {
        self.time_limit.unwrap_or(DEFAULT_TIME)
    }

    /// An agent's settings, with the limits given in place of its own.
    pub fn over(self, stated: Settings) -> Settings {
        Settings {
            max_effort: self.size.max_effort.unwrap_or(stated.max_effort),
            max_memory: self.size.max_memory.map_or(stated.max_memory, NonZeroU32::get),
            ..stated
        }
    }

    pub fn search<'a>(
        self,
        planner: &mut Planner,
        domain: &'a Domain,
        query: Query<'_>,
        mut watch: Option<&mut Watch>,
    ) -> Result<Report<'a>, PlanError> {
        let started = Instant::now();
        let limits = self.size.or(Limits { effort: u64::MAX, ..Limits::default() });
        planner.start(query.limits(limits))?;
        let (mut slice, mut elapsed) = (FIRST_SLICE, Duration::ZERO);
        if let Some(watch) = &mut watch {
            watch.begin();
        }
        let outcome = loop {
            if let Some(answer) = planner.resume(slice, Host::new())? {
                break Outcome::of(answer, domain);
            }
            let before = std::mem::replace(&mut elapsed, started.elapsed());
            if self.spent + elapsed >= self.time() {
                break Outcome::Limit { reason: out_of_time(self.time()) };
            }
            if watch.as_mut().is_some_and(|watch| !watch.look(planner, domain, elapsed)) {
                break Outcome::Limit { reason: "the search was interrupted".into() };
            }
            if elapsed.saturating_sub(before) < SLICE_TIME {
                slice *= 2;
            }
        };
        if let Some(watch) = watch {
            watch.end();
        }
        let progress =
            matches!(outcome, Outcome::Limit { .. }).then(|| Progress::of(planner, domain));
        Ok(Report { outcome, progress, expanded: planner.expanded() })
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse::<f64>() {
        Ok(seconds) if seconds > 0.0 => {
            Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        _ => Err("expected a number of seconds above 0, such as 0.5"),
    }
}
