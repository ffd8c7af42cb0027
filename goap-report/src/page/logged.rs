//! The page of a real run, where nobody knows the true odds.

use std::{cmp::Reverse, collections::BTreeMap};

use goap_agent::Decision;
use indexmap::IndexMap;
use maud::{Markup, html};

use super::{
    Section,
    chart::{Chart, Sample, extent, rounded_out},
    episode, page,
    parts::{self, Rate, card, key},
};
use crate::{
    Log, NoEpisode,
    graph::{Look, Node},
    log::{Episode, worked},
    text::{counted, number, percent, short},
};

const MAX_POINTS: usize = 40;
const MAX_ACTIONS: usize = 24;
const MAX_CAUSES: usize = 8;

/// One self-contained HTML page, under 2 MB, that tells what happened in a real run. It goes
/// through one episode: the one with this number, counted from 1, or else the most eventful.
///
/// # Errors
/// The log is empty, or lacks that episode.
pub fn log_page(title: &str, log: &Log, episode: Option<usize>) -> Result<String, NoEpisode> {
    let episodes = &log.episodes[..];
    let interest =
        |it: &Episode| (it.count(Decision::Refine).min(3), it.count(Decision::Persist).min(3));
    let eventful = (1..).zip(episodes).min_by_key(|(_, it)| Reverse(interest(it)));
    let place = episode.unwrap_or(eventful.ok_or(NoEpisode::Empty)?.0);
    let shown = episodes.get(place.wrapping_sub(1)).ok_or(NoEpisode::OutOfRange(episodes.len()))?;
    let sections = [
        Some(Section::new("curves", "Does it learn?", curves(episodes))),
        plans(episodes, shown).map(|it| Section::new("plans", "How the plan changed", it)),
        Some(Section::new("episode", "One episode", story(place, shown))),
        Some(Section::new("rates", "What it believes", rates(episodes))),
        Some(Section::new("causes", "What still goes wrong", causes(episodes))),
    ];
    Ok(page(title, &summary(episodes), &sections.into_iter().flatten().collect::<Vec<_>>()))
}

/// Means of values, for stretches of episodes by the number of their first.
#[derive(Default)]
struct Means(BTreeMap<usize, (f64, f64)>);

impl Means {
    fn add(&mut self, stretch: usize, value: f64) {
        let (sum, count) = self.0.entry(stretch).or_default();
        (*sum, *count) = (*sum + value, *count + 1.0);
    }

    fn samples(&self) -> Vec<Sample> {
        self.0.iter().map(|(&first, (sum, count))| Sample::new(first as f64, sum / count)).collect()
    }
}

fn stretches(episodes: &[Episode]) -> impl Iterator<Item = (usize, &Episode)> {
    let length = episodes.len().div_ceil(MAX_POINTS);
    episodes.iter().enumerate().map(move |(index, episode)| (index / length * length + 1, episode))
}

fn summary(episodes: &[Episode]) -> Markup {
    let done: Vec<_> = episodes.iter().filter(|it| it.is_done()).map(Episode::cost).collect();
    let outcomes: Vec<_> = episodes.iter().flat_map(|it| &it.events).filter_map(worked).collect();
    let failures = outcomes.iter().filter(|&&worked| !worked).count();
    let total = |decision| episodes.iter().map(|it| it.count(decision)).sum::<usize>();
    html! {
        p {
            (counted(episodes.len() as u64, "episode"))
            " of a real run. The true odds are unknown, so there is no oracle to compare with."
        }
        .cards {
            (card(
                &percent(done.len() as f64 / episodes.len() as f64),
                "of episodes reached their goal",
            ))
            @if !done.is_empty() {
                (card(
                    &number(done.iter().sum::<f64>() / done.len() as f64),
                    "was the mean cost of those",
                ))
            }
            (card(
                &failures.to_string(),
                &format!("of {} failed", counted(outcomes.len() as u64, "attempt")),
            ))
            (card(
                &total(Decision::Refine).to_string(),
                &format!("decisions changed the plan, and {} kept it", total(Decision::Persist)),
            ))
        }
    }
}

fn curves(episodes: &[Episode]) -> Markup {
    let (mut paid, mut expected) = (Means::default(), Means::default());
    for (stretch, episode) in stretches(episodes).filter(|(_, it)| it.is_done()) {
        paid.add(stretch, episode.cost());
        if let Some(cost) = episode.plan().and_then(|plan| plan.figures.plan_cost) {
            expected.add(stretch, cost);
        }
    }
    let (paid, expected) = (paid.samples(), expected.samples());
    let y = rounded_out(extent(paid.iter().chain(&expected).map(|sample| sample.y)));
    let chart = Chart { size: (960.0, 300.0), x: extent(paid.iter().map(|sample| sample.x)), y };
    let marks = html! { (chart.line("oracle", &expected)) (chart.line("full", &paid)) };
    html! {
        @if paid.is_empty() {
            p { "No episode reached its goal, so there are no costs to compare." }
        } @else {
            p {
                "What it cost to reach a goal, by episode. The two lines "
                "meet as the agent learns what to expect."
            }
            .legend {
                (key("full", "what it paid")) (key("oracle", "what its first plan expected"))
            }
            .scroll { (chart.draw("Cost by episode", number, &marks)) }
        }
    }
}

fn plans(episodes: &[Episode], shown: &Episode) -> Option<Markup> {
    let goal = &shown.events[0].goal;
    let mut plans = episodes.iter().filter_map(Episode::plan).filter(|plan| plan.goal == *goal);
    let first = &plans.next()?.figures;
    let last = plans.next_back().map_or(first, |plan| &plan.figures);
    let columns = [(("before", "The first"), first), (("after", "The latest"), last)];
    Some(html! {
        p {
            "Opening plans for " code { (short(goal)) }
            ", each from the state that its episode began in."
        }
        .legend { (key("done dot", "not in the first plan")) }
        .plans { @for (names, plan) in columns {
            @let steps = plan.steps.iter().enumerate().map(|(place, step)| {
                let look = if first.steps.contains(step) { Look::Action } else { Look::Fresh };
                let node = Node { label: step.to_string(), caption: String::new(), look };
                (node, Vec::from_iter(place.checked_sub(1)))
            });
            (parts::plan(
                names,
                &plan.plan_cost.map(|it| format!("expected to cost {}", number(it))).unwrap_or_default(),
                steps,
            ))
        } }
    })
}

fn story(place: usize, shown: &Episode) -> Markup {
    html! {
        p {
            "Episode " (place) @if !shown.agent.is_empty() {
                ", by " code { (short(&shown.agent)) }
            }
            ", for " code { (short(&shown.events[0].goal)) } ". It cost " (number(shown.cost()))
            @if shown.ending().is_none() { ", and the log does not have its end" } "."
        }
        (episode::story(&shown.events, None, None))
    }
}

fn rates(episodes: &[Episode]) -> Markup {
    #[derive(Default)]
    struct Record {
        attempts: u64,
        failures: u64,
        believed: Means,
        seen: Means,
    }
    let mut records = IndexMap::<&str, Record>::new();
    for (stretch, episode) in stretches(episodes) {
        for event in &episode.events {
            let Some(action) = &event.action else { continue };
            let record = records.entry(action).or_default();
            if let Some(worked) = worked(event) {
                record.attempts += 1;
                record.failures += u64::from(!worked);
                record.seen.add(stretch, worked.into());
            } else if let (Decision::Act, Some(rate)) = (event.decision, event.figures.success_rate)
            {
                record.believed.add(stretch, rate);
            }
        }
    }
    records.sort_by(|_, one, _, other| other.failures.cmp(&one.failures));
    let rates: Vec<_> = (records.iter().take(MAX_ACTIONS))
        .map(|(action, Record { attempts, failures, believed, seen })| {
            let (learned, actual) = (believed.samples(), seen.samples());
            Rate { action, attempts: *attempts, failures: *failures, learned, actual }
        })
        .collect();
    html! {
        p {
            "How likely each action was thought to work as it began, by "
            "episode. Those that failed most come first."
        }
        (parts::rates(
            &rates,
            extent([1.0, episodes.len() as f64].into_iter()),
            ("static", "the share that worked"),
        ))
    }
}

fn causes(episodes: &[Episode]) -> Markup {
    let mut causes = IndexMap::<_, u64>::new();
    for episode in episodes.iter().filter(|it| !it.is_done()) {
        let failure = episode.events.iter().rfind(|event| worked(event) == Some(false));
        let action = failure.and_then(|event| event.action.as_deref());
        *causes.entry((episode.ending().map(|event| event.reason), action)).or_default() += 1;
    }
    causes.sort_by(|_, one, _, other| other.cmp(one));
    html! {
        @if causes.is_empty() { p { "Every episode reached its goal." } } @else {
            ul { @for (&(reason, action), &count) in causes.iter().take(MAX_CAUSES) {
                (parts::cause(
                    count,
                    &reason.map_or("the log does not have the end".into(), |it| it.to_string()),
                    action,
                ))
            } }
        }
    }
}
