//! Every figure of a simulation, for `--details`.

use std::fmt;

use goap_sim::{Comparison, Difference, Results};

use super::overview::{in_words, with_margin};
use crate::table::{Column, Table, counted};

/// A heading, the figure's name, and its decimals.
type Figure = (&'static str, &'static str, usize);

const OUTCOMES: [Figure; 5] = [
    ("success", "success_rate", 3),
    ("mean cost", "mean_cost", 2),
    ("final cost", "final_cost", 2),
    ("searches", "searches", 1),
    ("expansions", "expansions", 0),
];
const SCORES: [Figure; 5] = [
    ("PEI", "pei", 3),
    ("before fault", "pei_before_fault", 3),
    ("after fault", "pei_after_fault", 3),
    ("FRR", "frr", 3),
    ("TI", "ti", 2),
];

pub struct Details<'a>(pub &'a Results);

impl fmt::Display for Details<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Results { agents, estimation_gap, .. } = self.0;
        writeln!(f, "\nMeans for an episode, with 95% intervals over the runs:\n")?;
        writeln!(f, "{}\n{}", self.figures(OUTCOMES), self.figures(SCORES))?;
        for agent in agents {
            if let Some(tuning) = &agent.tuning {
                writeln!(f, "`{}` does best with {tuning}.", agent.name)?;
            }
        }
        writeln!(
            f,
            "\nDifferences, with Welch's p after Bonferroni's correction, and Cohen's d:\n"
        )?;
        writeln!(f, "{}", self.tests())?;
        if let Some(gap) = estimation_gap {
            writeln!(f, "The estimation gap in FRR is {gap:+.3}.")?;
        }
        if agents.iter().all(|agent| agent.causes.is_empty()) {
            return writeln!(f, "Every episode reached the goal.");
        }
        writeln!(f, "\nWhy episodes missed the goal:\n")?;
        for agent in agents {
            for cause in &agent.causes {
                let (episodes, why) = (counted(cause.episodes, "episode"), &cause.description);
                write!(f, "  {}, {episodes}: {why}", agent.name)?;
                cause.action.iter().try_for_each(|action| write!(f, ", after {action} failed"))?;
                writeln!(f)?;
            }
        }
        Ok(())
    }
}

impl Details<'_> {
    fn figures(&self, figures: [Figure; 5]) -> Table {
        let agents = &self.0.agents;
        let names = Column::left("agent", agents.iter().map(|agent| agent.name.to_string()));
        let columns = figures.map(|(heading, figure, decimals)| {
            Column::right(heading, agents.iter().map(|agent| with_margin(agent, figure, decimals)))
        });
        Table([names].into_iter().chain(columns).collect())
    }

    fn tests(&self) -> Table {
        let rows = || self.0.comparisons.iter().chain(&self.0.ablation);
        let pair = |row: &Comparison| format!("{} − {}", row.agent, row.baseline);
        let mut columns = vec![Column::left("agents", rows().map(pair))];
        let mut add = |heading, test: fn(&Comparison) -> Option<Difference>| {
            let cells = |cell: fn(Difference) -> Option<String>| {
                rows().map(move |row| test(row).and_then(cell).unwrap_or("-".into()))
            };
            columns.extend([
                Column::right(heading, cells(|test| Some(format!("{:+.3}", test.difference.mean)))),
                Column::right("p", cells(|test| Some(p_value(test.p)))),
                Column::right("d", cells(|test| Some(format!("{:.1}", test.cohens_d?)))),
            ]);
        };
        add("success", |row| Some(row.success_rate));
        add("cost", |row| Some(row.cost));
        add("FRR", |row| row.frr);
        columns.push(Column::right("verdict", rows().map(|row| in_words(row.verdict).into())));
        Table(columns)
    }
}

fn p_value(p: f64) -> String {
    if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") }
}
