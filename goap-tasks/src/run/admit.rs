//! The checks that a tree passes before any of it runs. Each objection is worded for the planner.

use std::collections::{HashMap, HashSet};

use goap_agent::Remember;

use super::{Course, Run, Work, course::Step};
use crate::PlanNode;

impl<M: Remember> Run<'_, M> {
    pub(super) fn admit(&self, tree: &PlanNode, old: Option<&Course>) -> Result<Course, String> {
        let constraints = &self.runner.constraints;
        let mut course = Course::lay_out(tree, self.history.plans.len(), constraints.max_depth)?;
        if self.task.goal.is_none() && course.pending().next().is_none() {
            return Err("it has no steps".into());
        }
        self.pass_over_finished(&mut course, old)?;
        for (_, step) in course.pending() {
            self.check_step(step).map_err(|why| format!("step {:?}: {why}", step.node.id))?;
        }
        self.replay(&mut course)?;
        let (steps, limit) =
            (self.history.finished.len() + course.pending().count(), constraints.max_steps);
        if steps > limit {
            return Err(format!("it makes {steps} steps in all, and the limit is {limit}"));
        }
        constraints.validators.iter().try_for_each(|validate| validate(tree))?;

        let mut multipliers = HashMap::new();
        for step in course.pending_mut() {
            let skill = &step.work.skill;
            let multiplier = multipliers.entry(skill.clone());
            step.expected =
                step.declared * *multiplier.or_insert_with(|| self.estimate(skill).multiplier);
        }
        course.start();
        Ok(course)
    }

    fn check_step(&self, step: &Step) -> Result<(), String> {
        let (role, constraints) = (step.node.role(), &self.runner.constraints);
        if !(self.runner.workers.contains_key(role) && constraints.allows_role(role)) {
            let roles: Vec<_> =
                self.runner.workers.keys().filter(|role| constraints.allows_role(role)).collect();
            return Err(format!("the role {role:?} is not among the allowed ones, {roles:?}"));
        }
        if self.refused.contains(&step.work) {
            return Err("it has already been refused".into());
        }
        step.node.tools.iter().try_for_each(|tool| constraints.check_tool(tool))
    }

    /// A finished step is known by its id or, as planners renumber, by its worker and its words.
    fn pass_over_finished(&self, course: &mut Course, old: Option<&Course>) -> Result<(), String> {
        let finished = self.history.finished.iter().map(|done| (&done.step.id, &*done.step));
        let mut unclaimed: HashMap<_, _> = finished.collect();
        let mut clash = None;
        course.pass_over(|Step { node, .. }| {
            let Some(done) = unclaimed.remove(&node.id) else { return false };
            if (&done.description, &done.action) != (&node.description, &node.action) {
                clash.get_or_insert(done);
            }
            true
        });
        // Passing it over might lose work, and running it might repeat some.
        if let Some(PlanNode { id, description, .. }) = clash {
            return Err(format!(
                "the id {id:?} belongs to the finished step {description:?}: \
                 leave that step as it is, and give other work a new id"
            ));
        }

        // A domain may need an action many times over, so there the replay decides.
        if self.task.goal.is_none() {
            let mut spare = HashMap::<Work, usize>::new();
            for done in unclaimed.into_values() {
                *spare.entry(Work::of(done)).or_default() += 1;
            }
            let owed = old.into_iter().flat_map(Course::pending);
            let owed: HashSet<_> = owed.map(|(_, step)| (&step.node.id, &step.work)).collect();
            course.pass_over(|step| {
                let is_owed = owed.contains(&(&step.node.id, &step.work));
                let left = spare.get_mut(&step.work).filter(|left| **left > 0 && !is_owed);
                left.map(|left| *left -= 1).is_some()
            });
        }
        Ok(())
    }
}
