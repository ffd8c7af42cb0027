//! How learning changed a plan, and why.

use std::{collections::HashSet, fmt};

use goap_agent::Playbook;
use goap_cbr::{Context, Name};
use goap_enrich::{Enrichment, Explanation, Learner, Query};
use goap_formats::Problem;
use serde::Serialize;

use crate::{
    error::Error,
    learned::Learned,
    output::printable,
    plan::describe,
    report::{Outcome, Report},
    table::{counted, rounded},
};

/// A multiplier closer to 1 than this is not worth explaining, unless the plan changed around it.
const NOTABLE: f64 = 0.05;
/// Finding the closest cases takes time, and nobody reads more explanations than this.
const MAX_EXPLAINED: usize = 8;

#[derive(Serialize)]
pub struct Change<'a> {
    #[serde(flatten)]
    pub after: Report<'a>,
    before: Report<'a>,
    /// What the plan from before costs under what was learned.
    before_repriced: Option<f64>,
    changed: bool,
    cases: u64,
    explanations: Vec<Explanation>,
    /// A misspelt feature, or an action under another name, would otherwise do nothing in silence.
    unknown_features: Vec<Name>,
    unknown_actions: Vec<Name>,
}

impl<'a> Change<'a> {
    pub fn find(
        problem: &'a Problem,
        Learned { learner, context, at }: &Learned,
        mut search: impl FnMut(goap_core::Query<'_>) -> Result<Report<'a>, Error>,
    ) -> Result<Self, Error> {
        let mut enrichment = Enrichment::new(&problem.domain);
        let multipliers =
            learner.enrich_with(&mut enrichment, context, *at, Playbook::describe_attempt);
        let query = || problem.goal.query(&problem.start);
        let (before, after) = (search(query())?, search(query().multipliers(multipliers))?);
        let [old, new] = [&before, &after].map(steps);
        let [in_old, in_new] = [old, new].map(|steps| steps.iter().collect::<HashSet<_>>());

        let actions = old.iter().chain(new).map(|name| problem.domain.action(name));
        let mut actions = actions.collect::<Result<Vec<_>, _>>()?;
        let old_plan = actions[..old.len()].iter().map(|action| action.id());
        let before_repriced = match query().multipliers(multipliers).check(old_plan)? {
            goap_core::Verdict::Valid(plan) => Some(plan.cost()),
            goap_core::Verdict::Invalid(_) => None,
        };

        let mut seen = HashSet::new();
        actions.retain(|action| seen.insert(action.id()));
        let mut ranked = Vec::new();
        for action in actions {
            let mut features = Context::new();
            Playbook::describe_attempt(action, &mut features);
            let query = Query::of(action, context, *at);
            let swapped = in_old.contains(&action.name()) != in_new.contains(&action.name());
            let factor = multipliers.get(action.id()) * multipliers.cost_scale(action.id());
            let shift = (factor - 1.0).abs();
            if shift >= NOTABLE || swapped && learner.estimate(query).samples > 0 {
                ranked.push((swapped, shift, query, features));
            }
        }
        ranked.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        ranked.truncate(MAX_EXPLAINED);
        let known: HashSet<_> = problem.domain.actions().map(goap_core::ActionRef::name).collect();
        let unknown_actions = learner.actions().filter(|name| !known.contains(name.as_str()));
        Ok(Self {
            unknown_actions: unknown_actions.cloned().collect(),
            unknown_features: unknown_features(learner, context),
            changed: old != new,
            before_repriced,
            cases: learner.cases().recorded(),
            explanations: ranked
                .into_iter()
                .map(|(_, _, query, features)| learner.explain(query.with_features(&features)))
                .collect(),
            before,
            after,
        })
    }
}

fn unknown_features(learner: &Learner, context: &Context) -> Vec<Name> {
    let mut unknown: Vec<_> = context.iter().map(|(name, _)| name.clone()).collect();
    let mut cases = learner.cases().iter().rev();
    while !unknown.is_empty()
        && let Some(case) = cases.next()
    {
        let contexts = || case.attempts.iter().map(|own| &own.features).chain([&case.context]);
        unknown.retain(|name| contexts().all(|context| context.find(name).is_none()));
    }
    unknown
}

fn steps<'r, 'a>(report: &'r Report<'a>) -> &'r [&'a str] {
    match &report.outcome {
        Outcome::Solved(plan) => &plan.steps,
        Outcome::NoPlan { .. } | Outcome::Limit { .. } => &[],
    }
}

impl fmt::Display for Change<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (cases, after) = (counted(self.cases, "case"), describe(&self.after));
        if self.changed {
            write!(f, "Before learning:\n{}\n\n", describe(&self.before))?;
            write!(f, "After learning from {cases}:\n{after}")?;
            if let Some(cost) = self.before_repriced {
                write!(f, "\nThe plan from before is now expected to cost {}.", rounded(cost))?;
            }
        } else {
            write!(f, "The same before and after learning from {cases}:\n{after}")?;
        }
        for explanation in &self.explanations {
            write!(f, "\n\n{}", printable(&explanation.to_string()))?;
        }
        for (names, remark) in [
            (&self.unknown_features, "In the context, but in no recent case"),
            (&self.unknown_actions, "On record, but not actions of this problem"),
        ] {
            if !names.is_empty() {
                let shown = names[..names.len().min(MAX_EXPLAINED)].join(", ");
                let more = if names.len() > MAX_EXPLAINED { ", …" } else { "" };
                write!(f, "\n\n{remark}: {}{more}", printable(&shown))?;
            }
        }
        Ok(())
    }
}
