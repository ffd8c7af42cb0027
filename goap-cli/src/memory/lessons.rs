//! What agents have learned beyond cases, as `goap memory show` gives it.

use std::fmt;

use goap_agent::{FailureClass, Lesson, Lessons};
use goap_cbr::Name;
use serde::Serialize;

use crate::{
    output::printable,
    table::{Column, Table},
};

#[derive(Default, Serialize)]
pub struct ShownLessons {
    retries: Vec<Retry>,
    plans: Vec<Plan>,
}

#[derive(Serialize)]
struct Retry {
    action: Name,
    class: Option<FailureClass>,
    /// That the first retry works.
    chance: f64,
}

#[derive(Serialize)]
struct Plan {
    goal: Name,
    failed: Option<Name>,
    steps: Vec<Name>,
    pei: f64,
}

impl ShownLessons {
    pub fn new(lessons: &Lessons, usual_rate: impl Fn(&Name) -> f64) -> Self {
        let mut shown = Self::default();
        for lesson in Vec::from(lessons.clone()) {
            match lesson {
                Lesson::Retry { action, class, .. } => {
                    let chance = lessons.retry_odds(&action, class).chance(1, usual_rate(&action));
                    shown.retries.push(Retry { action, class, chance });
                }
                Lesson::Plan(plan) => shown.plans.push(Plan {
                    goal: plan.goal,
                    failed: plan.failed,
                    steps: plan.steps,
                    pei: plan.pei,
                }),
            }
        }
        shown
    }
}

impl fmt::Display for ShownLessons {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.retries.is_empty() {
            let names = self.retries.iter().map(|retry| match retry.class {
                Some(class) => format!("{} ({class:?})", printable(&retry.action)),
                None => printable(&retry.action),
            });
            let chances = self.retries.iter().map(|retry| format!("{:.0}%", 100.0 * retry.chance));
            let columns = vec![
                Column::left("after a failure of", names),
                Column::right("a retry works", chances),
            ];
            writeln!(f, "{}", Table(columns))?;
        }
        if !self.plans.is_empty() {
            let column = |heading, cell: fn(&Plan) -> String| {
                Column::left(heading, self.plans.iter().map(|plan| printable(&cell(plan))))
            };
            let columns = vec![
                column("remembered for", |plan| plan.goal.to_string()),
                column("after a failure of", |plan| plan.failed.as_deref().unwrap_or("").into()),
                column("PEI", |plan| format!("{:.2}", plan.pei)),
                column("steps", |plan| {
                    plan.steps.iter().map(Name::as_str).collect::<Vec<_>>().join(", ")
                }),
            ];
            writeln!(f, "{}", Table(columns))?;
        }
        Ok(())
    }
}
