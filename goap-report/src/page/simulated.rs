//! The page of a simulation.

use std::collections::BTreeMap;

use goap_sim::{
    AgentResult, Contender, CurvePoint, Plans, RateHistory, RatePoint, Results, SampleEpisode,
    ShownPlan, ShownStep,
};
use maud::{Markup, html};

use super::{
    Section,
    chart::{Chart, Sample, extent, rounded_out},
    comparison, episode, page,
    parts::{self, Rate, card, key},
};
use crate::{
    graph::{Look, Node},
    text::{counted, listed, number, percent},
};

/// The agents whose curves show until the reader picks others.
const SHOWN: [Contender; 4] =
    [Contender::Static, Contender::Replan, Contender::Full, Contender::Oracle];
/// A step that works less often than this is drawn in red.
const SHAKY: f64 = 0.8;

/// One self-contained HTML page, under 2 MB, that tells what a simulation found.
pub fn simulation_page(title: &str, results: &Results) -> String {
    let sections = [
        Some(Section::new("curves", "Does it learn?", curves(results))),
        results.plans.as_ref().map(|it| Section::new("plans", "How the plan changed", plans(it))),
        results.sample.as_ref().map(|it| Section::new("episode", "One episode", sample(it))),
        (!results.rates.is_empty())
            .then(|| Section::new("rates", "What it believes", rates(results))),
        Some(Section::new("ablation", "What each part adds", comparison::ablation(results))),
        Some(Section::new("agents", "Every agent", comparison::agents(results))),
        Some(Section::new("causes", "What still goes wrong", causes(results))),
    ];
    page(title, &summary(results), &sections.into_iter().flatten().collect::<Vec<_>>())
}

fn summary(results: &Results) -> Markup {
    let agents =
        [Contender::Full, Contender::Static, Contender::Oracle].map(|it| results.agent(it));
    html! {
        p {
            (counted(results.runs, "run")) " of " (counted(results.episodes, "episode"))
            " for each agent, from seed " (results.seed) ". Only the oracle sees the true odds"
            @if results.default_odds {
                ", which were drawn from the seed, as the problem gives none"
            } "."
        }
        @if let [Some(full), Some(blind), Some(oracle)] = agents {
            .cards {
                (card(
                    &percent(full.success_rate),
                    &format!("of episodes reach the goal; the oracle reaches {}", percent(oracle.success_rate)),
                ))
                (card(
                    &number(full.final_cost),
                    &format!("is an episode's cost once it has learned, from episode {}", results.final_from + 1),
                ))
                (against(full, blind, "an agent that never learns"))
                (against(full, oracle, "the oracle, which knows the odds"))
            }
        }
    }
}

fn against(full: &AgentResult, other: &AgentResult, who: &str) -> Markup {
    let excess = full.final_cost / other.final_cost - 1.0;
    let way = if excess < 0.0 { "less" } else { "more" };
    html! { @if excess.is_finite() {
        (card(
            &format!("{} {way}", percent(excess.abs())),
            &format!("than the {} paid by {who}", number(other.final_cost)),
        ))
    } }
}

fn curves(results: &Results) -> Markup {
    let points = || results.agents.iter().flat_map(|agent| &agent.curve);
    let x = extent(points().map(|point| f64::from(point.episode) + 1.0));
    let y = rounded_out(extent(points().map(|point| point.cost.mean)));
    let chart = Chart { size: (960.0, 320.0), x, y };
    let sample = |point: &CurvePoint| Sample {
        band: (point.cost.low, point.cost.high),
        ..Sample::new(point.episode + 1, point.cost.mean)
    };
    let marks = html! {
        @for change in &results.changes {
            @let words = format!("the odds change: {}", listed(change.actions.iter(), 2));
            g {
                title { (words) }
                    (chart.moment(
                        (change.episode + 1).into(),
                        if results.changes.len() == 1 { &words } else { "" },
                    ))
            }
        }
        @for agent in &results.agents {
            (chart.line(agent.name.name(), &agent.curve.iter().map(sample).collect::<Vec<_>>()))
        }
    };
    html! {
        p {
            "What an episode costs as experience builds up. Lower is better, and " b { "full" }
            " is your agent. Bands are 95% intervals"
            @if !results.changes.is_empty() {
                ", and an upright line marks a change in the odds"
            } "."
        }
        .legend { @for AgentResult { name, .. } in &results.agents {
            label title=(name.description()) {
                input type="checkbox" name=(name) checked[SHOWN.contains(name)];
                    (key(name.name(), name.name()))
            }
        } }
        .scroll { (chart.draw("Cost by episode", number, &marks)) }
    }
}

fn circumstances(context: &BTreeMap<String, String>) -> Markup {
    let features = context.iter().map(|(name, value)| format!("{name} = {value}"));
    html! { @if !context.is_empty() { ", with " code { (listed(features, 8)) } } }
}

fn plans(plans: &Plans) -> Markup {
    let node = |step: &ShownStep| {
        let is_old = plans.before.steps.iter().any(|old| old.action == step.action);
        let look = match (step.true_rate < SHAKY, is_old) {
            (true, _) => Look::Shaky,
            (false, true) => Look::Action,
            (false, false) => Look::Fresh,
        };
        let caption = format!("cost {} · works {}", number(step.cost), percent(step.true_rate));
        (Node { label: step.action.clone(), caption, look }, step.after.clone())
    };
    let column = |names, plan: &ShownPlan| {
        let truly = plan
            .true_cost
            .map_or("but a step never works".into(), |it| format!("{} with retries", number(it)));
        let caption = format!("{} on paper, {truly}", number(plan.declared_cost));
        parts::plan(names, &caption, plan.steps.iter().map(node))
    };
    html! {
        p {
            "Plans from the start state" (circumstances(&plans.context))
            ". Steps side by side can run at once."
        }
        .legend {
            (key("failed dot", &format!("works less than {} of the time", percent(SHAKY))))
            (key("done dot", "not in the first plan"))
        }
        .plans {
            (column(("before", "Before learning"), &plans.before))
            (column(("after", "After learning"), &plans.after))
            (column(("best", "The oracle's"), &plans.oracle))
        }
    }
}

fn sample(sample: &SampleEpisode) -> Markup {
    html! {
        p {
            "Episode " (sample.episode + 1) " of the first run" (circumstances(&sample.context))
            ". It "
            (if sample.reached { "reached" } else { "missed" }) " the goal, at a cost of "
            (number(sample.cost)) ". "
            @if let Some(fault) = &sample.fault { (episode::fault(fault)) }
        }
        (episode::story(&sample.events, Some(sample.pei_threshold), sample.fault.as_ref()))
    }
}

fn rate(history: &RateHistory) -> Rate<'_> {
    let learned = |it: &RatePoint| Sample {
        band: (it.low, it.high),
        ..Sample::new(it.episode + 1, it.learned)
    };
    Rate {
        action: &history.action,
        attempts: history.attempts,
        failures: history.failures,
        learned: history.points.iter().map(learned).collect(),
        actual: history.points.iter().map(|it| Sample::new(it.episode + 1, it.truth)).collect(),
    }
}

fn rates(results: &Results) -> Markup {
    let rates: Vec<_> = results.rates.iter().map(rate).collect();
    let episodes = extent([1.0, results.episodes.into()].into_iter());
    html! {
        p {
            "How likely each action is to work, by episode of the first run"
            @if let Some(plans) = &results.plans { (circumstances(&plans.context)) }
            ". The band is the agent's 90% interval. Failures are counted in all circumstances, "
            "and include injected faults, which the truth leaves out."
        }
        (parts::rates(&rates, episodes, ("oracle", "the truth")))
    }
}

fn causes(results: &Results) -> Markup {
    let causes = results.agent(Contender::Full).map_or(&[][..], |full| &full.causes);
    html! {
        @if causes.is_empty() { p { "Your agent reached the goal in every episode." } } @else {
            p { "Why your agent missed the goal, over all runs." }
            ul {
                @for it in causes {
                    (parts::cause(it.episodes, &it.description, it.action.as_deref()))
                }
            }
        }
    }
}
