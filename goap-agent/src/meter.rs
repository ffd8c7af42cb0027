//! The measures of an episode: PEI, FRR and TI.

use std::fmt;

use goap_cbr::Name;
use serde::{Deserialize, Serialize};

use crate::Reason;

/// A recovery within this many steps counts in full.
const QUICK_RECOVERY: u32 = 2;

/// How an episode ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The goal holds.
    Done,
    /// The agent gave up.
    Conceded,
    /// Another aim took over, or the host called it off.
    Abandoned,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The account of one episode.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The aim's name.
    pub goal: Name,
    /// How it ended.
    pub ending: Ending,
    /// Why.
    pub reason: Reason,
    /// Every attempt, in order.
    pub attempts: Vec<Name>,
    /// What they cost: as reported, or else as declared.
    pub cost: f64,
    /// The attempts that failed.
    pub failures: u32,
    /// The changes of plan.
    pub revisions: u32,
    /// The broken invariants, and the violations that the host noted.
    pub violations: u32,
    /// Planning efficiency, 0 to 1: steps of the first plan ÷ attempts × the quality factor. It is
    /// 0 unless the goal was reached.
    pub pei: f64,
    /// Failure resilience: 1 if the goal was reached and each fault was made up within two steps,
    /// 0.5 if that took longer, 0 if the goal was missed. `None` if there was no fault.
    pub frr: Option<f64>,
    /// Traceability, 1 to 5: by default, from the share of attempts that had their predicted
    /// effects. Each attempt follows from a stated reason.
    pub ti: f64,
}

/// As in `eat: done, as the goal holds: attempts 4, failures 1, cost 10`.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { goal, ending, reason, attempts, failures, cost, .. } = self;
        write!(f, "{goal}: {ending}, as {reason}: attempts {}, ", attempts.len())?;
        write!(f, "failures {failures}, cost {}", (cost * 100.0).round() / 100.0)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Meter {
    pub attempts: Vec<Name>,
    pub spent: f64,
    pub failures: u32,
    pub revisions: u32,
    violations: u32,
    as_predicted: u32,
    /// The steps and the declared cost that the episode is measured against.
    pub baseline: (usize, f64),
    window: Window,
    /// The cost to go just before the fault that is not yet made up, and the steps since.
    fault: Option<(f64, u32)>,
    slowest_recovery: Option<u32>,
}

/// What PEI is measured over. It starts afresh whenever the plan is reconsidered, or one setback
/// would trip it for ever.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Window {
    baseline: f64,
    spent: f64,
    violations: u32,
}

fn quality(violations: u32) -> f64 {
    (1.0 - 0.2 * f64::from(violations)).max(0.0)
}

impl Meter {
    pub fn restart(&mut self, baseline: f64) {
        self.window = Window { baseline, ..Window::default() };
    }

    pub fn pei(&self, to_go: f64) -> f64 {
        let projected = self.window.spent + to_go;
        let efficiency = if projected > self.window.baseline * (1.0 + 1e-9) {
            self.window.baseline / projected
        } else {
            1.0
        };
        efficiency * quality(self.window.violations)
    }

    pub fn violation(&mut self) {
        self.violations = self.violations.saturating_add(1);
        self.window.violations = self.window.violations.saturating_add(1);
    }

    pub fn attempt(&mut self, action: Name, cost: f64, as_predicted: bool) {
        self.attempts.push(action);
        self.spent += cost;
        self.window.spent += cost;
        self.as_predicted += u32::from(as_predicted);
        self.fault.iter_mut().for_each(|(_, steps)| *steps += 1);
    }

    /// `to_go` is what the plan would have had left without the fault.
    pub fn fault(&mut self, to_go: f64) {
        self.fault.get_or_insert((to_go, 0));
    }

    /// Called with a sound plan in hand.
    pub fn progress(&mut self, to_go: f64) {
        if let Some((_, steps)) = self.fault.take_if(|(level, _)| to_go <= *level * (1.0 + 1e-9)) {
            self.slowest_recovery = self.slowest_recovery.max(Some(steps));
        }
    }

    pub fn summary(mut self, goal: Name, ending: Ending, reason: Reason) -> Summary {
        self.progress(0.0);
        let (reached, steps) = (ending == Ending::Done, self.attempts.len() as f64);
        let share = |part: f64| if steps == 0.0 { 1.0 } else { (part / steps).min(1.0) };
        let frr = |recovery| match recovery {
            _ if !reached => 0.0,
            ..=QUICK_RECOVERY => 1.0,
            _ => 0.5,
        };
        Summary {
            goal,
            ending,
            reason,
            cost: self.spent,
            failures: self.failures,
            revisions: self.revisions,
            violations: self.violations,
            pei: if reached {
                share(self.baseline.0 as f64) * quality(self.violations)
            } else {
                0.0
            },
            frr: self.slowest_recovery.map(frr),
            ti: 1.0 + 4.0 * share(self.as_predicted.into()),
            attempts: self.attempts,
        }
    }
}
