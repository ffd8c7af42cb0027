//! One episode: its PEI as a line, and its decisions as a story.

use goap_agent::{Decision, Event, Reason};
use goap_sim::{Fault, FaultKind};
use maud::{Markup, html};

use super::{
    chart::{Chart, Sample},
    parts::key,
};
use crate::{
    log::worked,
    text::{counted, cut, number, percent, short},
};

const MAX_EVENTS: usize = 400;
const MAX_DECISIONS: usize = 40;
const MAX_STEPS: usize = 12;

/// An event, with the number of attempts that were over by then.
type Timed<'a> = (u32, &'a Event);

pub fn story(events: &[Event], threshold: Option<f64>, fault: Option<&Fault>) -> Markup {
    let (mut attempts, mut decided, mut timed) = (0, 0, Vec::new());
    for event in events.iter().take(MAX_EVENTS) {
        decided += usize::from(is_decision(event));
        if decided > MAX_DECISIONS {
            break;
        }
        attempts += u32::from(event.decision == Decision::Observe);
        timed.push((attempts, event));
    }
    let chapters = timed.split_inclusive(|(_, event)| is_decision(event));
    html! {
        .legend {
            (key("full", "PEI, by attempts made"))
            @if threshold.is_some() { (key("oracle", "below this, it looks for a better plan")) }
            (key("failed dot", "a failed attempt"))
        }
        .scroll { (chart(&timed, threshold, fault)) }
        ol.story {
            @for (place, chapter) in (1..).zip(chapters) {
                @let attempts: Vec<_> =
                    chapter.iter().filter(|(_, it)| it.decision == Decision::Observe).collect();
                @if !attempts.is_empty() {
                    li.attempts { @for (_, event) in attempts { (attempt(event)) } }
                }
                @if let Some((_, event)) = chapter.last().filter(|(_, event)| is_decision(event)) {
                    (decision(place, event))
                }
            }
        }
        @if timed.len() < events.len() {
            p {
                "The episode goes on for "
                (counted((events.len() - timed.len()) as u64, "more event")) "."
            }
        }
    }
}

fn is_decision(event: &Event) -> bool {
    !matches!(event.decision, Decision::Act | Decision::Observe)
}

/// The decision's class, and its words.
fn headline(event: &Event) -> (&'static str, &'static str) {
    match event.decision {
        Decision::Plan | Decision::Act | Decision::Observe => ("plan", "Makes a plan"),
        Decision::Persist => ("persist", "Keeps its plan"),
        Decision::Refine => ("refine", "Changes its plan"),
        Decision::Escalate => ("persist", "Asks for approval"),
        Decision::Stop => ("persist", "Stops the action"),
        Decision::Concede => ("failed", "Gives up"),
        Decision::Abandon => ("failed", "Leaves the goal"),
        Decision::Done => ("done", "Reaches the goal"),
    }
}

fn chart(timed: &[Timed<'_>], threshold: Option<f64>, fault: Option<&Fault>) -> Markup {
    let end = f64::from(timed.last().map_or(1, |&(attempts, _)| attempts.max(1)));
    let lowest = timed.iter().map(|(_, event)| event.pei).fold(threshold.unwrap_or(0.7), f64::min);
    let floor = (((lowest - 0.1) * 5.0).floor() / 5.0).max(0.0);
    let chart = Chart { size: (960.0, 230.0), x: (-0.02 * end, end + 0.5), y: (floor, 1.0) };
    // A decision stands just after the attempt that led to it, so that both can be seen.
    let place = |&(attempts, event): &Timed<'_>| match event.decision {
        Decision::Observe | Decision::Plan => f64::from(attempts),
        _ => f64::from(attempts) + 0.4,
    };
    let points = timed.iter().filter(|(_, event)| event.decision != Decision::Act);
    let line: Vec<_> = points.map(|it| Sample::new(place(it), it.1.pei)).collect();
    let marks = html! {
        @if let Some(level) = threshold {
            (chart.line("oracle", &[chart.x.0, chart.x.1].map(|x| Sample::new(x, level))))
        }
        @if let Some(fault) = fault { (chart.moment(fault.step.into(), "injected fault")) }
        (chart.line("full", &line))
        @for it in timed {
            @if let Some(worked) = worked(it.1) {
                circle class=(if worked { "point full" } else { "point failed" })
                    r=(if worked { 3 } else { 5 })
                    cx=(chart.across(place(it))) cy=(chart.down(it.1.pei)) {
                        title { (action(it.1)) }
                    }
            }
        }
        @for (count, it) in (1..).zip(timed.iter().filter(|(_, event)| is_decision(event))) {
            @let (x, y, (class, words)) =
                (chart.across(place(it)), chart.down(it.1.pei), headline(it.1));
            a class={"badge " (class)} href={"#decision-" (count)} {
                title { (words) ": " (it.1.reason) }
                circle cx=(x) cy=(y) r="10" {}
                text x=(x) y=(y) dy="4" text-anchor="middle" { (count) }
            }
        }
    };
    chart.draw("PEI along the episode", number, &marks)
}

fn action(event: &Event) -> String {
    short(event.action.as_deref().unwrap_or_default())
}

fn attempt(event: &Event) -> Markup {
    let (class, sign) = match worked(event) {
        Some(true) => ("done", "✓"),
        Some(false) => ("failed", "✗"),
        None => ("static", "–"),
    };
    html! {
        code class={"chip " (class)} { b { (sign) } " " (action(event)) }
        @if event.reason != Reason::AsReported { small { (event.reason) } }
    }
}

fn decision(place: u32, event: &Event) -> Markup {
    let ((class, words), figures) = (headline(event), &event.figures);
    let other = if figures.persist_cost.is_some() { "best other way" } else { "expected cost" };
    let numbers = [
        ("failures in a row", figures.failures.map(|count| count.to_string())),
        ("chance that a retry works", figures.retry_chance.map(percent)),
        ("cost of keeping the plan", figures.persist_cost.map(number)),
        (other, figures.plan_cost.map(number)),
        ("gives up above", figures.worth.map(number)),
        ("risk", figures.risk.map(percent)),
        ("confidence", figures.confidence.map(percent)),
        ("PEI", (event.decision != Decision::Done).then(|| number(event.pei))),
    ];
    html! {
        li id={"decision-" (place)} class={"decision " (class)} {
            span.count { (place) }
            p {
                b { (words) } @if event.reason != Reason::GoalMet { ", because " (event.reason) }
                    "."
                @if let Some(obstacle) = &figures.obstacle { " " (cut(obstacle, 300)) }
            }
            p.numbers {
                @for (name, value) in numbers {
                    @if let Some(value) = value { span { (name) " " b { (value) } } }
                }
            }
            @if !figures.steps.is_empty() {
                p.steps {
                    @for step in figures.steps.iter().take(MAX_STEPS) { code { (short(step)) } " " }
                    @if figures.steps.len() > MAX_STEPS {
                        "and " (figures.steps.len() - MAX_STEPS) " more"
                    }
                }
            }
        }
    }
}

pub fn fault(Fault { kind, step, action }: &Fault) -> Markup {
    let what = match kind {
        FaultKind::ToolFailure => "was put out of order for a while",
        FaultKind::Latency => "was made slow and costly",
        FaultKind::CorruptedObservation => "had its outcome reported the wrong way round",
    };
    html! { "At attempt " (step) ", " code { (short(action)) } " " (what) "." }
}
