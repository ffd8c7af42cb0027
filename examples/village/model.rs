//! The villagers and their world. Nothing here draws, and nobody tells them about the bridge.

use std::error::Error;

use goap_kit::{ActionRef, enrich::Query, prelude::*};

use crate::map::{self, BRIDGE, FORD, ROADS};

const NAMES: [&str; 6] = ["Ada", "Bram", "Cora", "Dirk", "Edda", "Finn"];
/// An action, where it is done, and what it yields.
const TRADES: [[&str; 3]; 2] = [["reap", "field", "wheat"], ["chop", "wood", "logs"]];

/// What villagers can do. A cost is the ticks that the action takes.
fn domain() -> Result<Domain, Box<dyn Error>> {
    let at = |place| fact("at").is(place);
    let walk = |[from, to]: [&'static str; 2]| {
        let walk = Action::new("walk").arguments([from, to]).cost(map::length([from, to]));
        walk.requires(at(from)).sets("at", to)
    };
    // One action for both directions, so that there is one thing to learn.
    let cross = |name, [west, east]: [&'static str; 2]| {
        Action::new(name)
            .requires(at(west).or(at(east)))
            .effect(Effect::set("at", east).when(at(west)))
            .effect(Effect::set("at", west).when(at(east)))
    };
    let work = |[name, place, goods]: [&'static str; 3]| {
        Action::new(name).cost(20).requires(at(place)).sets("load", goods)
    };
    let unload = Action::new("unload").cost(6).requires(at("barn"));
    Ok(Domain::builder()
        .fact("at", "barn")
        .fact("load", "nothing")
        .fact("brought", "nothing")
        .actions(ROADS.into_iter().flat_map(|[a, b]| [walk([a, b]), walk([b, a])]))
        .action(cross("bridge", BRIDGE).cost(map::length(BRIDGE)))
        .action(cross("ford", FORD).cost(2.0 * map::length(FORD)))
        .actions(TRADES.map(work))
        .action(unload.sets("brought", fact("load")).sets("load", "nothing"))
        .build()?)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chapter {
    Fair,
    Rain,
    Storm,
    /// It still rains, so only trying the bridge can show that it is sound.
    Mended,
}

impl Chapter {
    fn weather(self) -> Context {
        Context::new().with("raining", self != Self::Fair)
    }
}

/// An action as it plays out in the world.
pub struct Job {
    pub name: String,
    pub works: bool,
    /// From 0 to 1.
    pub progress: f64,
    pace: f64,
    /// The world after it.
    pub outcome: State,
}

impl Job {
    fn new(action: ActionRef<'_>, world: &State, works: bool) -> Result<Self, Box<dyn Error>> {
        let mut outcome = world.clone();
        action.apply(world, &mut outcome)?;
        let (name, pace) = (action.schema().into(), action.cost().recip());
        Ok(Self { name, works, progress: 0.0, pace, outcome })
    }
}

pub struct Villager {
    pub name: &'static str,
    pub agent: Agent,
    pub world: State,
    pub job: Option<Job>,
    wakes_at: u64,
}

/// The times that the river was tried, in the present chapter.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub bridge: u32,
    pub slips: u32,
    pub ford: u32,
}

pub struct Village {
    pub villagers: Vec<Villager>,
    pub now: u64,
    pub chapter: Chapter,
    chapter_began: u64,
    pub tally: Tally,
    pub loads: u32,
    /// All share one memory, as gossip would have it.
    memory: Memory,
    workspace: Workspace,
    luck: fastrand::Rng,
}

impl Village {
    pub fn new(seed: u64) -> Result<Self, Box<dyn Error>> {
        let domain = domain()?;
        let playbook = Playbook::builder(&domain).build()?;
        let mut villagers = Vec::new();
        for (index, name) in NAMES.into_iter().enumerate() {
            let (mut agent, [.., goods]) = (Agent::new(&playbook), TRADES[index % TRADES.len()]);
            agent.pursue(Aim::new("work", fact("brought").is(goods)))?;
            let (world, wakes_at) = (domain.initial_state(), 23 * index as u64);
            villagers.push(Villager { name, agent, world, job: None, wakes_at });
        }
        Ok(Self {
            villagers,
            now: 0,
            chapter: Chapter::Fair,
            chapter_began: 0,
            tally: Tally::default(),
            loads: 0,
            memory: Memory::default(),
            workspace: Workspace::new(),
            luck: fastrand::Rng::with_seed(seed),
        })
    }

    pub fn turn_page(&mut self) {
        self.chapter = match self.chapter {
            Chapter::Fair => Chapter::Rain,
            Chapter::Rain => Chapter::Storm,
            Chapter::Storm => Chapter::Mended,
            Chapter::Mended => Chapter::Fair,
        };
        (self.chapter_began, self.tally) = (self.now, Tally::default());
    }

    /// The game loop's share: for each villager, report, sense, tick, and carry out the order.
    pub fn tick(&mut self) -> Result<(), Box<dyn Error>> {
        let is_over = match self.chapter {
            Chapter::Fair | Chapter::Rain => self.now - self.chapter_began >= 180,
            Chapter::Storm => self.now - self.chapter_began >= 420,
            Chapter::Mended => self.tally.bridge >= 20,
        };
        if is_over {
            self.turn_page();
        }
        self.now += 1;
        let awake = self.villagers.iter_mut().filter(|villager| villager.wakes_at < self.now);
        for Villager { agent, world, job, .. } in awake {
            if let Some(job) = job {
                job.progress += job.pace;
            }
            if let Some(done) = job.take_if(|job| job.progress >= 1.0) {
                agent.report(done.works)?;
                self.tally.bridge += u32::from(done.name == "bridge" && done.works);
                self.tally.slips += u32::from(!done.works);
                self.tally.ford += u32::from(done.name == "ford");
                if done.works {
                    *world = done.outcome;
                }
            }
            agent.sense_all(world)?;
            agent.set_context(self.chapter.weather());
            match agent.tick(Time::from_ticks(self.now), &mut self.memory, &mut self.workspace)? {
                Order::Start(action) => {
                    let is_shaky = action.name() == "bridge" && self.chapter == Chapter::Storm;
                    *job = Some(Job::new(action, world, !is_shaky || self.luck.f64() < 0.1)?);
                }
                Order::Stop(_) => {
                    *job = None;
                    agent.report(Outcome::Cancelled)?;
                }
                // The barn takes the load, which gives the villager a reason to fetch another.
                Order::Ended(_) => self.loads += u32::from(world.set("brought", "nothing")?),
                _ => {}
            }
        }
        Ok(())
    }

    /// The chance that the villagers give the bridge, in this weather.
    pub fn trust(&self) -> f64 {
        let (weather, now) = (self.chapter.weather(), Time::from_ticks(self.now));
        self.memory.learner.estimate(Query::new("bridge", &weather, now)).success_rate
    }
}
