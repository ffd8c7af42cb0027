//! A simulation's main figures, and the plan before and after learning.

use std::fmt;

use goap_sim::{AgentResult, Contender, Plans, Results, ShownPlan, ShownStep, Verdict};

use crate::table::{Column, Table, counted};

const SHOWN: [Contender; 5] =
    [Contender::Static, Contender::Replan, Contender::Episodic, Contender::Full, Contender::Oracle];

pub struct Overview<'a>(pub &'a Results);

impl fmt::Display for Overview<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Results { runs, episodes, seed, default_odds, ablation, plans, .. } = self.0;
        let (runs, episodes) =
            (counted((*runs).into(), "run"), counted((*episodes).into(), "episode"));
        writeln!(f, "{runs} of {episodes}, seed {seed}. The final cost is over the last quarter.")?;
        if *default_odds {
            writeln!(f, "The problem gives no odds, so they are drawn from the seed.")?;
        }
        writeln!(f, "\n{}", self.table())?;
        for verdict in [Verdict::Helps, Verdict::AddsNothing, Verdict::Hurts] {
            let alike = ablation.iter().filter(|comparison| comparison.verdict == verdict);
            let components: Vec<_> =
                alike.map(|comparison| comparison.component.as_str()).collect();
            if !components.is_empty() {
                writeln!(f, "What {}: {}.", in_words(verdict), components.join(", "))?;
            }
        }
        plans.iter().try_for_each(|plans| write_plans(f, plans))
    }
}

impl Overview<'_> {
    fn table(&self) -> Table {
        let agents: Vec<_> = SHOWN.iter().filter_map(|&name| self.0.agent(name)).collect();
        let best = self.0.agent(Contender::Oracle).map_or(0.0, |oracle| oracle.final_cost);
        let excess = |agent: &AgentResult| match agent.final_cost / best - 1.0 {
            excess if excess.is_finite() => format!("{:+.1}%", excess * 100.0),
            _ => "-".into(),
        };
        let column = |heading, cell: &dyn Fn(&AgentResult) -> String| {
            Column::right(heading, agents.iter().map(|agent| cell(agent)))
        };
        Table(vec![
            Column::left("agent", agents.iter().map(|agent| agent.name.to_string())),
            column("success", &|agent| format!("{:.1}%", agent.success_rate * 100.0)),
            column("mean cost", &|agent| with_margin(agent, "mean_cost", 1)),
            column("final cost", &|agent| with_margin(agent, "final_cost", 1)),
            column("over oracle", &excess),
            column("PEI", &|agent| format!("{:.2}", agent.pei)),
            column("FRR", &|agent| agent.frr.map_or("-".into(), |frr| format!("{frr:.2}"))),
        ])
    }
}

pub fn in_words(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Helps => "helps",
        Verdict::AddsNothing => "adds nothing",
        Verdict::Hurts => "hurts",
    }
}

/// A figure with the wider side of its interval.
pub fn with_margin(agent: &AgentResult, figure: &str, decimals: usize) -> String {
    agent.intervals.get(figure).map_or("-".into(), |interval| {
        let margin = (interval.high - interval.mean).max(interval.mean - interval.low);
        format!("{:.decimals$} ±{margin:.decimals$}", interval.mean)
    })
}

fn write_plans(f: &mut fmt::Formatter<'_>, plans: &Plans) -> fmt::Result {
    let Plans { context, before, after, oracle } = plans;
    let context: Vec<_> = context.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    let when =
        if context.is_empty() { String::new() } else { format!(" when {}", context.join(", ")) };
    writeln!(f, "\nThe plan{when}, with each step's true success rate:\n")?;
    let rows = before.steps.len().max(after.steps.len());
    let columns =
        [("before learning", before), ("after learning", after)].map(|(heading, plan)| {
            let cells = |cell: fn(&ShownStep) -> String| {
                (0..rows).map(move |row| plan.steps.get(row).map(cell).unwrap_or_default())
            };
            [
                Column::left(heading, cells(|step| step.action.clone())),
                Column::right("", cells(|step| format!("{:.0}%  ", step.true_rate * 100.0))),
            ]
        });
    for line in Table(columns.into_iter().flatten().collect()).to_string().lines() {
        writeln!(f, "{}", line.trim_end())?;
    }
    let [before, after, oracle] = [before, after, oracle].map(expected_cost);
    writeln!(f, "\nExpected cost, with retries: {before} before, {after} after, {oracle} at best.")
}

fn expected_cost(plan: &ShownPlan) -> String {
    match plan.true_cost {
        _ if plan.steps.is_empty() => "no plan".into(),
        Some(cost) => format!("{cost:.1}"),
        None => "endless".into(),
    }
}
