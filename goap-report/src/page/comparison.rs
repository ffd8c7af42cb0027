//! Agents against one another.

use goap_sim::{AgentResult, Comparison, Contender, Difference, Interval, Results, Verdict};
use maud::{Markup, html};

use super::parts::key;
use crate::text::{number, percent, px, short};

pub fn ablation(results: &Results) -> Markup {
    let all = results.ablation.iter().chain(&results.comparisons);
    let ends = all.flat_map(|it| [it.cost.difference.low, it.cost.difference.high]);
    let reach = ends.map(f64::abs).fold(f64::MIN_POSITIVE, f64::max);
    html! {
        p {
            "Each row sets an agent against one that lacks "
            "something. A bar to the left of the line "
            "means cheaper episodes; its whisker is the 95% "
            "interval. Verdicts rest on Welch's t-test "
            "over independent runs, with Bonferroni's correction, and go by goals reached, "
            "then cost, then FRR. Bold figures have p below 0.05, and d is Cohen's."
        }
        .scroll { table {
            thead { tr {
                th { "What differs" } th { "Verdict" } th colspan="2" { "Cost" }
                th { "Goals reached" } th { "FRR" }
            } }
            @for group in [&results.ablation, &results.comparisons] {
                tbody { @for comparison in group { (row(comparison, reach)) } }
            }
        } }
    }
}

fn row(comparison: &Comparison, reach: f64) -> Markup {
    let Comparison { component, agent, baseline, cost, success_rate, frr, verdict } = comparison;
    let (class, verdict) = match verdict {
        Verdict::Helps => ("done", "helps"),
        Verdict::AddsNothing => ("static", "adds nothing"),
        Verdict::Hurts => ("failed", "hurts"),
    };
    let Interval { mean, low, high } = cost.difference;
    let at = |cost: f64| px(100.0 + 96.0 * cost / reach);
    let pair = format!("{agent} against {baseline}");
    html! {
        tr {
            th { (short(component)) @if *component != pair { small { (pair) } } }
            td { span class={"chip " (class)} { (verdict) } }
            td { svg class={"bar " (class)} width="200" height="22" aria-hidden="true" {
                rect x=(at(mean.min(0.0))) y="4" width=(px(at(mean.abs()) - 100.0)) height="14" {}
                path d={"M100 0V22M" (at(low)) " 11H" (at(high))} {}
            } }
            td { (difference(cost, number)) }
            td { (difference(success_rate, percent)) }
            td { @if let Some(frr) = frr { (difference(frr, number)) } }
        }
    }
}

fn difference(
    &Difference { difference, p, cohens_d }: &Difference,
    show: fn(f64) -> String,
) -> Markup {
    let signed = |value: f64, show: fn(f64) -> String| match show(value.abs()) {
        size if size == show(0.0) => size,
        size => format!("{}{size}", if value < 0.0 { "−" } else { "+" }),
    };
    html! {
        span.sure[p < 0.05] { (signed(difference.mean, show)) }
        small {
            @if p < 0.001 { "p < 0.001" } @else { "p = " (number(p)) }
            @if let Some(d) = cohens_d { ", d = " (signed(d, number)) }
        }
    }
}

pub fn agents(results: &Results) -> Markup {
    let headings = [
        "Goals reached",
        "Cost",
        "Cost at the end",
        "PEI",
        "PEI before a fault",
        "PEI after",
        "FRR",
        "TI",
        "States expanded",
    ];
    html! {
        p { "Means for an episode, with the 95% interval below." }
        .scroll { table {
            thead { tr { th { "Agent" } @for heading in headings { th { (heading) } } } }
            tbody { @for agent in &results.agents { (figures(agent)) } }
        } }
        @if let Some(gap) = results.estimation_gap {
            p {
                "The estimation gap, or what knowing the best plan's length adds to FRR, is "
                (number(gap)) "."
            }
        }
    }
}

fn figures(agent: &AgentResult) -> Markup {
    let cell = |name: &str, value: Option<f64>, show: fn(f64) -> String| {
        html! { td {
            (value.map_or("–".into(), show))
            @if let Some(it) = agent.intervals.get(name).filter(|it| it.low < it.high) {
                small { (show(it.low)) "–" (show(it.high)) }
            }
        } }
    };
    html! {
        tr.ours[agent.name == Contender::Full] {
            th {
                (key(agent.name.name(), agent.name.name()))
                small {
                    (agent.name.description()) @if let Some(tuning) = &agent.tuning {
                        " (" (short(tuning)) ")"
                    }
                }
            }
            (cell("success_rate", Some(agent.success_rate), percent))
            (cell("mean_cost", Some(agent.mean_cost), number))
            (cell("final_cost", Some(agent.final_cost), number))
            (cell("pei", Some(agent.pei), number))
            (cell("pei_before_fault", agent.pei_before_fault, number))
            (cell("pei_after_fault", agent.pei_after_fault, number))
            (cell("frr", agent.frr, number))
            (cell("ti", Some(agent.ti), number))
            (cell("expansions", Some(agent.expansions), number))
        }
    }
}
