//! What the person at the terminal sees of a long search, and their way to stop it.

use std::{
    io::{self, Write},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use goap_core::{Domain, Planner};
use indicatif::{HumanCount, ProgressBar, ProgressFinish};

use crate::{output::printable, table::rounded};

/// A search that ends sooner than this shows nothing.
const QUIET_TIME: Duration = Duration::from_millis(500);
const REDRAW_TIME: Duration = Duration::from_millis(100);

pub struct Watch {
    interrupted: Arc<AtomicBool>,
    /// It draws on standard error, and only if that is a terminal.
    spinner: Option<ProgressBar>,
    next_draw: Duration,
    /// The cost of the last plan announced.
    best_cost: f64,
    announces: bool,
}

impl Watch {
    /// From now on, Ctrl-C stops searches and not the process. It can announce each better plan.
    pub fn new(announces: bool) -> Self {
        let interrupted = Arc::default();
        // If this fails, Ctrl-C just keeps its usual meaning.
        _ = signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::clone(&interrupted));
        let (next_draw, best_cost) = (QUIET_TIME, f64::INFINITY);
        Self { interrupted, spinner: None, next_draw, best_cost, announces }
    }

    pub fn begin(&mut self) {
        (self.next_draw, self.best_cost) = (QUIET_TIME, f64::INFINITY);
    }

    pub fn end(&mut self) {
        self.spinner = None;
    }

    /// Shows how the search is going, and says whether it may go on.
    pub fn look(&mut self, planner: &Planner, domain: &Domain, elapsed: Duration) -> bool {
        let bound = || format!("no plan costs less than {}", rounded(planner.lower_bound()));
        if let Some(plan) = planner.best_so_far()
            && self.announces
            && plan.cost() < self.best_cost
        {
            self.best_cost = plan.cost();
            let steps: Vec<_> =
                plan.actions().filter_map(|id| Some(domain.get(id)?.name())).collect();
            let line = format!(
                "{elapsed:.1?}: found a plan of cost {}; {}.\n  {}",
                rounded(plan.cost()),
                bound(),
                printable(&steps.join(" → ")),
            );
            let print = || _ = writeln!(io::stderr(), "{line}");
            self.spinner.as_ref().map_or_else(print, |spinner| spinner.suspend(print));
        }
        if elapsed >= self.next_draw {
            self.next_draw = elapsed + REDRAW_TIME;
            let new = || ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
            let spinner = self.spinner.get_or_insert_with(new);
            let (seconds, expanded) = (elapsed.as_secs(), HumanCount(planner.expanded()));
            spinner.set_message(format!("{seconds} s, {expanded} states expanded; {}", bound()));
            spinner.tick();
        }
        !self.interrupted.load(Ordering::Relaxed)
    }
}
