//! What the pages of simulations and of logs share.

use maud::{Markup, html};

use super::chart::{Chart, Sample};
use crate::{
    Graph,
    graph::Node,
    text::{counted, cut, percent, short},
};

const MAX_STEPS: usize = 60;

pub fn card(figure: &str, meaning: &str) -> Markup {
    html! { .card { b { (figure) } span { (meaning) } } }
}

pub fn key(class: &str, meaning: &str) -> Markup {
    html! { span class={"key " (class)} { i {} (meaning) } }
}

/// One column of plans. Each step comes with the earlier ones that it waits for.
pub fn plan(
    (id, heading): (&str, &str),
    caption: &str,
    steps: impl ExactSizeIterator<Item = (Node, Vec<usize>)>,
) -> Markup {
    let left_out = steps.len().saturating_sub(MAX_STEPS) as u64;
    html! {
        figure {
            figcaption { h3 { (heading) } p { (caption) } }
            @match Graph::of_steps(steps.take(MAX_STEPS)).picture(id) {
                Ok(picture) => .scroll { (picture) },
                Err(why) => p { "It is not drawn: " (why) "." },
            }
            @if left_out > 0 { p { "Then " (counted(left_out, "more step")) "." } }
        }
    }
}

/// One action's success rate over the episodes.
pub struct Rate<'a> {
    pub action: &'a str,
    pub attempts: u64,
    pub failures: u64,
    pub learned: Vec<Sample>,
    /// The truth or, where that is unknown, what was seen.
    pub actual: Vec<Sample>,
}

/// `actual` is the class and the name of the second line.
pub fn rates(rates: &[Rate<'_>], episodes: (f64, f64), actual: (&str, &str)) -> Markup {
    const OPEN: usize = 6;
    let chart = Chart { size: (310.0, 140.0), x: episodes, y: (0.0, 1.0) };
    let figure = |rate: &Rate<'_>| {
        let marks =
            html! { (chart.line(actual.0, &rate.actual)) (chart.line("full", &rate.learned)) };
        html! {
            figure {
                figcaption {
                    h3 { code { (short(rate.action)) } }
                    p {
                        "Failed " (rate.failures) " of " (rate.attempts) "."
                        @if let Some(last) = rate.learned.last() {
                            " Last believed: " (percent(last.y)) "."
                        }
                    }
                }
                (chart.draw("Success rate by episode", percent, &marks))
            }
        }
    };
    let (first, rest) = rates.split_at(rates.len().min(OPEN));
    html! {
        .legend { (key("full", "what the agent believed")) (key(actual.0, actual.1)) }
        .rates { @for rate in first { (figure(rate)) } }
        @if !rest.is_empty() {
            details {
                summary { (counted(rest.len() as u64, "more action")) }
                .rates { @for rate in rest { (figure(rate)) } }
            }
        }
    }
}

/// One reason why episodes missed the goal.
pub fn cause(episodes: u64, why: &str, action: Option<&str>) -> Markup {
    html! {
        li {
            b { (counted(episodes, "episode")) } ": " (cut(why, 200))
            @if let Some(action) = action { ", after " code { (short(action)) } " failed" }
        }
    }
}
