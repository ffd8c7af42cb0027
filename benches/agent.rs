//! What each kind of tick costs, beside a plan for the same problem.

use std::hint::black_box;

use goap_games::{
    Family, Game, Kind, Pricing, SIZES, Variable,
    measure::{geometric_mean, median, seed_argument, timed},
};
use goap_kit::{Value, enrich::Enrichment, prelude::*};

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// Rounds that are timed with a young memory, and again with a seasoned one.
const ROUNDS: usize = 40;
/// Rounds between the two. A young memory often searches for the features that matter.
const SEASONING: usize = 400;
/// One agent in so many fails its first step.
const FAILING: usize = 8;
const QUIET_TICKS: usize = 10;
const ROWS: [&str; 10] = [
    "A bare plan",
    "Enriching and a plan",
    "A tick with nothing to decide",
    "The same, after an unrelated fact changes",
    "The same, after four sensors repeat values",
    "The same, after every sensor does",
    "The same, after `sense_all` does",
    "An episode's start",
    "A later step",
    "A failure",
];

struct Crowd {
    memory: Memory,
    workspace: Workspace,
    micros: i64,
}

impl Crowd {
    fn tick(&mut self, agent: &mut Agent) -> Fallible<()> {
        self.micros += 100;
        black_box(agent.tick(
            Time::from_micros(self.micros),
            &mut self.memory,
            &mut self.workspace,
        )?);
        Ok(())
    }

    fn report(&mut self, agent: &mut Agent, worked: bool) -> Fallible<()> {
        agent.report(worked)?;
        self.tick(agent)
    }
}

/// Microseconds an item; NaN if there are none.
fn each<T>(
    items: impl IntoIterator<Item = T>,
    mut work: impl FnMut(T) -> Fallible<()>,
) -> Fallible<f64> {
    let items: Vec<_> = items.into_iter().collect();
    let count = items.len() as f64;
    let (result, micros) = timed(|| items.into_iter().try_for_each(&mut work));
    result.map(|()| micros / count)
}

/// The time of each of the rows, and the bytes that an idle agent holds.
fn measure(mut game: Game, seasoning: usize) -> Fallible<([f64; ROWS.len()], f64)> {
    game.facts.push(Variable { name: "birdsong".into(), kind: Kind::Flag, initial: 0 });
    let domain = game.domain(Pricing::Fixed);
    let (goal, starts) = (domain.goal(game.goal_condition())?, game.states(&domain));
    let playbook =
        Playbook::builder(&domain).aim(Aim::new("win", game.goal_condition())).build()?;
    let birdsong = domain.fact("birdsong")?;
    let readings: Vec<Vec<_>> = starts
        .iter()
        .map(|start| domain.facts().zip(start.iter().map(|(_, value)| value)).collect())
        .collect();
    let feature = |(name, value): (&str, Value<'_>)| {
        (
            name.to_owned(),
            match value {
                Value::Flag(flag) => goap_kit::cbr::Feature::from(flag),
                Value::Number(number) => number.into(),
                other => other.to_string().as_str().into(),
            },
        )
    };
    let contexts: Vec<Context> =
        starts.iter().map(|start| start.iter().take(32).map(feature).collect()).collect();
    let mut agents = vec![Agent::new(&playbook); starts.len()];
    let mut crowd = Crowd { memory: Memory::default(), workspace: Workspace::new(), micros: 0 };
    let (mut planner, mut enrichment) = (Planner::new(), Enrichment::new(&domain));
    let mut plan = |query: goap_kit::Query<'_>| -> Fallible<()> {
        Ok(planner.plan(query).map(black_box).map(drop)?)
    };

    let mut rounds = Vec::new();
    for round in 0..seasoning + ROUNDS {
        let bare = each(&starts, |start| plan(goal.query(start)))?;
        let enriched = each(starts.iter().zip(&contexts), |(start, context)| {
            let now = Time::from_micros(crowd.micros);
            plan(goal.query(start).multipliers(crowd.memory.learner.enrich(
                &mut enrichment,
                context,
                now,
            )))
        })?;
        agents.iter_mut().zip(&starts).try_for_each(|(agent, start)| agent.restart(start))?;
        let begin = each(&mut agents, |agent| crowd.tick(agent))?;
        let mut quiet = |sensors: usize, sings: bool| {
            let micros = each(agents.iter_mut().zip(&readings), |(agent, readings)| {
                (0..QUIET_TICKS).try_for_each(|tick| {
                    for (fact, value) in readings.iter().take(sensors) {
                        agent.sense(*fact, value.clone())?;
                    }
                    if sings {
                        agent.sense(birdsong, tick % 2 == 0)?;
                    }
                    crowd.tick(agent)
                })
            });
            micros.map(|micros| micros / QUIET_TICKS as f64)
        };
        let [idle, unrelated, four, every] =
            [quiet(0, false)?, quiet(0, true)?, quiet(4, false)?, quiet(usize::MAX, false)?];
        let whole = each(agents.iter_mut().zip(&starts), |(agent, start)| {
            (0..QUIET_TICKS).try_for_each(|_| {
                agent.sense_all(start)?;
                crowd.tick(agent)
            })
        })? / QUIET_TICKS as f64;
        let failure = each(agents.iter_mut().skip(round % FAILING).step_by(FAILING), |agent| {
            crowd.report(agent, false)
        })?;
        let step =
            each(agents.iter_mut().filter(|agent| agent.plan().next().is_some()), |agent| {
                crowd.report(agent, true)
            })?;
        for agent in &mut agents {
            while agent.action().is_some() {
                crowd.report(agent, true)?;
            }
            crowd.tick(agent)?;
        }
        rounds.push([bare, enriched, idle, unrelated, four, every, whole, begin, step, failure]);
    }
    let times = std::array::from_fn(|row| {
        median(rounds[seasoning..].iter().map(|round| round[row]).filter(|time| !time.is_nan()))
    });
    let idle = agents.swap_remove(0);
    let heap = -allocation_counter::measure(|| drop(idle)).bytes_current;
    Ok((times, (size_of::<Agent>() as i64 + heap) as f64))
}

fn main() -> Fallible<()> {
    let seed = seed_argument();
    for (family, seasoning) in
        Family::ALL.into_iter().flat_map(|family| [(family, 0), (family, SEASONING)])
    {
        let games = (0..SIZES)
            .map(|size| measure(family.game(seed, size), seasoning))
            .collect::<Fallible<Vec<_>>>()?;
        let time = |row: usize| geometric_mean(games.iter().map(|(times, _)| times[row]));
        let title = format!("{}, after {seasoning} rounds", family.name());
        println!("{title:<44} {:>8} {:>8} {:>10}", "µs", "÷ bare", "÷ enriched");
        for (row, name) in ROWS.iter().enumerate() {
            println!(
                "{name:<44} {:>8.3} {:>8.2} {:>10.2}",
                time(row),
                time(row) / time(0),
                time(row) / time(1)
            );
        }
        let bytes = games.iter().map(|&(_, bytes)| bytes).fold(0.0, f64::max);
        println!("An idle agent holds at most {bytes} bytes.\n");
    }
    Ok(())
}
