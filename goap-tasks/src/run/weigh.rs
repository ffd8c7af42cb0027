//! Persist, refine or concede. As for an agent, a step that has failed is priced at the attempts
//! that its next success is expected to take.

use std::collections::HashSet;

use goap_agent::{Decision, Reason, Remember, RetryOdds};

use super::{Course, Run, course::Step};

impl<M: Remember> Run<'_, M> {
    /// Whether a revision would cost more than it saved, even if it found sure steps that are no
    /// dearer than the failed ones.
    pub(super) fn retry_beats_revision(&self, course: &Course) -> bool {
        let sure: f64 = course.failed_steps().map(|step| step.declared).sum();
        let retries: f64 = course.failed_steps().filter_map(|step| self.retry_cost(step)).sum();
        let is_cheaper = retries <= sure + self.runner.revision_cost;
        (is_cheaper || self.may_revise().is_err()) && self.is_worth_retrying(course)
    }

    pub(super) fn is_worth_retrying(&self, course: &Course) -> bool {
        let may_retry = |step: &Step| {
            let trouble = self.troubles.get(&step.work);
            !self.refused.contains(&step.work)
                && self.runner.max_retries >= trouble.map_or(1, |trouble| trouble.failures)
        };
        course.failed_steps().all(may_retry) && self.is_worth(course, course.failed_steps())
    }

    /// With no stated value, a tree that tries anything new is always worth it.
    pub(super) fn is_worth_following(&self, course: &Course, old: Option<&Course>) -> bool {
        let tried: HashSet<_> =
            old.into_iter().flat_map(Course::pending).map(|(_, step)| &step.work).collect();
        let steps = || course.pending().map(|(_, step)| step);
        // Once a piece of work has succeeded again, its later steps cost as usual.
        let mut seen = HashSet::new();
        (self.task.value.is_none() && steps().any(|step| !tried.contains(&step.work)))
            || self.is_worth(course, steps().filter(|step| seen.insert(&step.work)))
    }

    fn is_worth<'s>(&self, course: &Course, suspects: impl Iterator<Item = &'s Step>) -> bool {
        let (mut usual, mut retries) = (course.to_go, 0.0);
        let mut stake = self.baseline.map_or(0.0, |(cost, _)| cost);
        for (step, cost) in suspects.filter_map(|step| Some((step, self.retry_cost(step)?))) {
            (usual, retries) = (usual - step.expected, retries + cost);
            stake = stake.max(step.declared);
        }
        usual + retries <= self.task.value.unwrap_or(usual + RetryOdds::PATIENCE * stake)
    }

    fn retry_cost(&self, step: &Step) -> Option<f64> {
        self.troubles.get(&step.work).map(|trouble| step.declared * trouble.attempts)
    }

    pub(super) fn may_revise(&self) -> Result<(), Reason> {
        if self.history.revisions >= self.runner.max_revisions {
            Err(Reason::TooManyRevisions)
        } else if self.task.value.is_some_and(|value| self.runner.revision_cost > value) {
            Err(Reason::NotWorthIt)
        } else {
            Ok(())
        }
    }

    pub(super) fn persist(&mut self, course: &mut Course) {
        self.history.decisions.push((Decision::Persist, Reason::RetryIsCheapest));
        course.ready.append(&mut course.failed);
    }
}
