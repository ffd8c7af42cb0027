//! What a run reads from the memory, and adds to it.

use std::collections::HashSet;

use goap_agent::{FailureClass, Lesson, Recollection, Remember};
use goap_cbr::{Attempt, CaseRef, Context, Name};
use goap_core::ActionRef;
use goap_enrich::{Estimate, Query};

use super::{Course, Run};
use crate::{Failure, PlanNode, Prospect, Worker, task::MEANING};

/// A memory keeps only a few plans under one name, so tasks are spread over this many.
const SHELVES: u64 = 32;

/// What makes two steps the same attempt, whatever their ids.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Work {
    /// The name that outcomes are recorded under: `role`, or `role(action)`. A worker's actions
    /// thus form one schema, and lend each other evidence.
    pub skill: Name,
    /// The description, where no action says what the step does.
    words: String,
}

impl Work {
    pub fn of(step: &PlanNode) -> Self {
        Self::new(step.role(), step.action.as_deref(), &step.description)
    }

    fn new(role: &str, action: Option<&str>, words: &str) -> Self {
        match action {
            Some(action) => {
                Self { skill: format!("{role}({action})").into(), words: String::new() }
            }
            None => Self { skill: role.into(), words: words.into() },
        }
    }
}

/// A run of failures of one piece of work.
#[derive(Clone, Copy)]
pub(super) struct Trouble {
    pub failures: u32,
    /// The attempts that its next success should take.
    pub attempts: f64,
    class: Option<FailureClass>,
    usual_rate: f64,
}

impl<'a, M: Remember> Run<'a, M> {
    pub(super) fn estimate(&self, skill: &str) -> Estimate {
        let action = skill.split_once('(').and_then(|(_, rest)| rest.strip_suffix(')'));
        let action = action.and_then(|name| self.state.as_ref()?.domain().action(name).ok());
        let query = Query::new(skill, &self.task.context, (self.runner.clock)());
        self.memory.learner().estimate(query.risky(action.is_some_and(|it| it.risk() > 0.0)))
    }

    pub(super) fn prospects(&self) -> Vec<Prospect<'a>> {
        let prospect = |worker: &'a Worker, action: Option<ActionRef<'_>>| {
            let work = Work::new(&worker.role, action.map(ActionRef::name), "");
            let Estimate { success_rate, samples, multiplier, .. } = self.estimate(&work.skill);
            (!self.refused.contains(&work)).then(|| Prospect {
                role: &worker.role,
                about: &worker.about,
                action: action.map(ActionRef::id),
                success_rate,
                samples,
                multiplier: self.troubles.get(&work).map_or(multiplier, |it| it.attempts),
            })
        };
        let allowed = |worker: &&Worker| self.runner.constraints.allows_role(&worker.role);
        let mut prospects = Vec::new();
        for worker in self.runner.workers.values().filter(allowed) {
            match &self.task.goal {
                Some((goal, _)) => {
                    let actions = goal.domain().actions().filter(|&it| worker.can_perform(it));
                    prospects.extend(actions.filter_map(|action| prospect(worker, Some(action))));
                }
                None => prospects.extend(prospect(worker, None)),
            }
        }
        prospects
    }

    /// Learns from an attempt. `earlier` is the trouble that the work was in when it started.
    pub(super) fn record(
        &mut self,
        work: &Work,
        earlier: Option<Trouble>,
        failure: Option<&Failure>,
    ) {
        let (skill, worked) = (&work.skill, failure.is_none());
        let failures = earlier.map_or(0, |trouble| trouble.failures);
        if let Some(Trouble { class, usual_rate, .. }) = earlier {
            let odds = self.memory.lessons().retry_odds(skill, class);
            let odds = odds.after(failures, usual_rate, worked);
            self.memory.learn(Lesson::Retry { action: skill.clone(), class, odds });
        }
        if let Some(&Failure { class, .. }) = failure {
            let usual_rate =
                earlier.map_or_else(|| self.estimate(skill).success_rate, |it| it.usual_rate);
            let (odds, failures) = (self.memory.lessons().retry_odds(skill, class), failures + 1);
            let attempts = odds.attempts_per_success(failures, usual_rate);
            self.troubles.insert(work.clone(), Trouble { failures, attempts, class, usual_rate });
        } else if earlier.is_some() {
            self.troubles.remove(work);
        }
        let attempts = [Attempt::new(skill, worked).with_retry(failures)];
        self.memory.record(CaseRef::new((self.runner.clock)(), &self.task.context, &attempts));
    }

    /// Counts the failures that a revision does not retry, so that one day a retry finds out
    /// whether they clear. A risky action is never retried just to learn about it.
    pub(super) fn pass_up(&mut self, old: &Course, revised: &Course) {
        let kept: HashSet<_> = revised.pending().map(|(_, step)| &step.work).collect();
        for step in old.failed_steps().filter(|step| !kept.contains(&step.work)) {
            if let Some(&Trouble { failures: 1, class, .. }) = self.troubles.get(&step.work)
                && self.action(step).is_none_or(|action| action.risk() == 0.0)
            {
                let action = step.work.skill.clone();
                let odds = self.memory.lessons().retry_odds(&action, class).passed_up();
                self.memory.learn(Lesson::Retry { action, class, odds });
            }
        }
    }

    /// What tasks are compared by: their meaning, or else their exact words.
    fn situation(&self) -> Context {
        match self.task.context.get(MEANING) {
            Some(meaning) => Context::new().with(MEANING, meaning),
            None => Context::new().with("task words", self.task.description.as_str()),
        }
    }

    fn shelf(&self, number: u64) -> Name {
        match &self.task.goal {
            Some((goal, _)) => format!("task tree {number} for {}", goal.condition()).into(),
            None => format!("task tree {number}").into(),
        }
    }

    pub(super) fn recall(&self) -> Option<PlanNode> {
        let (situation, cases) = (self.situation(), self.memory.learner().cases());
        let merit = |plan: &Recollection| cases.likeness(&situation, &plan.situation) * plan.pei;
        let lessons = self.memory.lessons();
        let found =
            (0..SHELVES).flat_map(|n| lessons.recall(&self.shelf(n), None, &situation, cases));
        let best = found.max_by(|a, b| merit(a).total_cmp(&merit(b)))?;
        serde_json::from_str(best.steps.first()?).ok()
    }

    /// Remembers a tree that did the whole task, if the agent's scores say that it went well.
    pub(super) fn keep(&mut self, course: &Course) {
        let (tree, finished) = (&self.history.plans[course.plan], self.history.finished.len());
        let failures = self.history.setbacks.iter();
        let failures = failures.filter(|it| matches!(it, crate::Setback::Failed { .. })).count();
        let share = |part: usize| (part as f64 / (finished + failures).max(1) as f64).min(1.0);
        let pei = share(self.baseline.map_or(0, |(_, steps)| steps));
        if tree.steps().count() >= finished
            && Recollection::is_worth_keeping(pei, 1.0 + 4.0 * share(finished))
            && let Ok(json) = serde_json::to_string(tree)
        {
            let goal = self.shelf(Name::from(&self.task.description).fingerprint() % SHELVES);
            let (situation, steps) = (self.situation(), vec![json.into()]);
            let plan = Recollection { goal, failed: None, situation, steps, pei };
            self.memory.learn(Lesson::Plan(plan));
        }
    }
}
