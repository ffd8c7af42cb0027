//! What agents learn: success rates, the odds of a retry, and plans that went well.

mod recall;
mod retry;

use std::collections::BTreeMap;

use goap_cbr::{CaseBase, CaseRef, Context, Name};
use goap_enrich::Learner;
pub use recall::Recollection;
pub use retry::{FailureClass, RetryOdds};
use serde::{Deserialize, Serialize};

/// Situations share this many places for each goal, and for each failure on the way to it.
const PLACES: u64 = 32;

/// A memory that agents read and add to. [`Memory`] is the one that lives in the process.
pub trait Remember {
    /// The success rates.
    fn learner(&self) -> &Learner;
    /// Adds a case to the learner.
    fn record(&mut self, case: CaseRef<'_>);
    /// The odds of retries, and the remembered plans.
    fn lessons(&self) -> &Lessons;
    /// Adds a lesson, in place of any with the same [`key`](Lesson::key).
    fn learn(&mut self, lesson: Lesson);
}

/// All that one agent, or a whole crowd, has learned. It serialises, for save games.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Memory {
    /// The success rates.
    pub learner: Learner,
    /// The odds of retries, and the remembered plans.
    pub lessons: Lessons,
}

impl Memory {
    /// An empty memory with the default settings. For others, convert from a [`Learner`].
    pub fn new() -> Self {
        Self::default()
    }
}

impl From<Learner> for Memory {
    fn from(learner: Learner) -> Self {
        Self { learner, lessons: Lessons::default() }
    }
}

impl Remember for Memory {
    fn learner(&self) -> &Learner {
        &self.learner
    }

    fn record(&mut self, case: CaseRef<'_>) {
        self.learner.record(case);
    }

    fn lessons(&self) -> &Lessons {
        &self.lessons
    }

    fn learn(&mut self, lesson: Lesson) {
        self.lessons.insert(lesson);
    }
}

/// Something learned that is not a case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lesson {
    /// How retries of an action go.
    Retry {
        /// The action's name.
        action: Name,
        /// The class of failure, if the host gave one.
        class: Option<FailureClass>,
        /// The odds.
        odds: RetryOdds,
    },
    /// A plan or a repair that went well.
    Plan(Recollection),
}

impl Lesson {
    /// Lessons with the same key replace each other, which bounds their number.
    pub fn key(&self) -> String {
        match self {
            Self::Retry { action, class, .. } => {
                format!("retry {action:?} {}", class.map_or(0, |class| class as u8 + 1))
            }
            Self::Plan(plan) => format!(
                "plan {:?} {:?} {}",
                plan.goal,
                plan.failed.as_deref().unwrap_or(""),
                place(plan)
            ),
        }
    }
}

fn place(plan: &Recollection) -> u64 {
    plan.situation.fingerprint() % PLACES
}

/// The odds of retries, and the remembered plans.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Lesson>", into = "Vec<Lesson>")]
pub struct Lessons {
    retries: BTreeMap<(Name, Option<FailureClass>), RetryOdds>,
    plans: BTreeMap<(Name, Option<Name>), BTreeMap<u64, Recollection>>,
}

impl Lessons {
    /// Adds a lesson, in place of any with the same key.
    pub fn insert(&mut self, lesson: Lesson) {
        match lesson {
            Lesson::Retry { action, class, odds } => {
                self.retries.insert((action, class), odds);
            }
            Lesson::Plan(plan) => {
                self.plans
                    .entry((plan.goal.clone(), plan.failed.clone()))
                    .or_default()
                    .insert(place(&plan), plan);
            }
        }
    }

    /// What is known about retrying this action after this class of failure.
    pub fn retry_odds(&self, action: &Name, class: Option<FailureClass>) -> RetryOdds {
        RetryOdds::of(&self.retries, action, class)
    }

    /// The plans for a goal, or the repairs of a failure on the way to it, that were made in a
    /// situation like this one: a similarity of 0.87 for plans and 0.85 for repairs. The best by
    /// similarity × PEI comes first. Situations are compared by the rules and scales of `cases`.
    pub fn recall(
        &self,
        goal: &Name,
        failed: Option<&Name>,
        situation: &Context,
        cases: &CaseBase,
    ) -> Vec<&Recollection> {
        let kept =
            self.plans.get(&(goal.clone(), failed.cloned())).into_iter().flat_map(BTreeMap::values);
        let mut found: Vec<_> =
            kept.filter_map(|plan| Some((plan.merit(situation, cases)?, plan))).collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.into_iter().map(|(_, plan)| plan).collect()
    }

    /// Every remembered plan and repair.
    pub fn plans(&self) -> impl Iterator<Item = &Recollection> {
        self.plans.values().flat_map(BTreeMap::values)
    }
}

impl From<Vec<Lesson>> for Lessons {
    fn from(all: Vec<Lesson>) -> Self {
        let mut lessons = Self::default();
        for lesson in all {
            lessons.insert(lesson);
        }
        lessons
    }
}

impl From<Lessons> for Vec<Lesson> {
    fn from(lessons: Lessons) -> Self {
        let retries = lessons.retries.into_iter().map(|((action, class), odds)| Lesson::Retry {
            action,
            class,
            odds,
        });
        retries
            .chain(lessons.plans.into_values().flat_map(BTreeMap::into_values).map(Lesson::Plan))
            .collect()
    }
}
