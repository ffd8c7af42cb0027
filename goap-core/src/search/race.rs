//! A long search, which chooses its own effort.
//!
//! Pattern databases make states cheap to judge, and LM-cut judges them better; which wins differs
//! by orders of magnitude from task to task. So a search of each kind runs in its own lane, and
//! most of the work goes to the one that has raised its bound for less. A builder improves the
//! databases meanwhile. All is scheduled by counted ticks, so every run takes the same course.

use super::{
    astar::{AStar, Job, Stop, TICKS},
    guides::{PruningTrial, Quick, QuickMemory, Thorough},
    registry::Registry,
    stubborn::Stubborn,
};
use crate::{
    PlanError,
    heuristic::{Allowance, Builder, Cuts, Lookup, Novelty},
    techniques::Lanes,
};

/// The ticks that one activity runs for, at least, before the next is chosen.
const TURN: u64 = 100_000;
/// The weights of the searches that look for a plan soon, one after the other.
const HASTE: [f64; 6] = [100.0, 5.0, 2.5, 1.7, 1.3, 1.1];
/// Preparing a larger task takes longer than a frame can spare.
const MAX_SMOOTH_OPERATORS: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Tables,
    Cuts,
    /// A weighted search, in anytime mode.
    Hasty,
    Building,
}

/// How the caller wants a long search run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Manner {
    pub anytime: bool,
    pub smooth: bool,
}

#[derive(Clone, Debug, Default)]
struct Lane {
    search: AStar,
    cuts: Option<Cuts>,
    /// Each bound that it has reached, with its ticks by then.
    milestones: Vec<(f64, u64)>,
}

impl Lane {
    fn bytes(&self) -> usize {
        self.search.claim()
            + self.cuts.as_ref().map_or(0, Cuts::bytes)
            + size_of_val(&self.milestones[..])
    }
}

#[derive(Clone, Debug)]
pub struct Race {
    lanes: [Option<Lane>; 3],
    /// The highest bound at the end of a turn, which outlasts the lane that proved it.
    bound: f64,
    memory: usize,
    builder: Builder,
    lookup: Lookup,
    trial: PruningTrial,
    prunes: bool,
    /// What a tick adds to each activity's debt. The one with the least debt goes next.
    rates: [u64; 4],
    debts: [u64; 4],
    turn: (Activity, u64),
    haste: usize,
    novelty: Novelty,
    consults_quick: bool,
    pub ticks: u64,
    pub expanded: u64,
}

impl Race {
    pub fn is_possible(job: Job<'_>, manner: Manner) -> bool {
        job.goal.heuristic.is_some()
            && job.goal.techniques.lanes != Lanes::None
            && (!manner.smooth || job.goal.task.operators.len() <= MAX_SMOOTH_OPERATORS)
    }

    /// Takes over the short search. `costs` is infinite for operators that can never run.
    pub fn new(
        job: Job<'_>,
        mut short: AStar,
        costs: &[f64],
        manner: Manner,
        memory: usize,
    ) -> Self {
        let share = |part| Allowance { bytes: memory / part, smooth: manner.smooth };
        let (task, lanes) = (&job.goal.task, job.goal.techniques.lanes);
        let builder = Builder::new(task, short.registry.state::<0>(0), costs, share(4));
        let cuts = (lanes != Lanes::Tables).then(|| Cuts::new(task, costs, share(8))).flatten();
        let fresh = |cuts| {
            let mut lane = Lane { cuts, ..Lane::default() };
            lane.search.begin(job, |_| 0.0);
            lane
        };
        (short.ticks, short.expanded) = (0, 0);
        let bound = short.bound;
        let tables = Lane { search: short, ..Lane::default() };
        Self {
            lanes: [
                Some(tables).filter(|_| lanes != Lanes::Cuts || cuts.is_none()),
                cuts.clone().map(|cuts| fresh(Some(cuts))),
                manner.anytime.then(|| fresh(cuts)),
            ],
            bound,
            memory,
            builder,
            rates: [0; 4],
            prunes: job.goal.techniques.stubborn_sets && Stubborn::is_affordable(task, share(8)),
            lookup: Lookup::default(),
            trial: PruningTrial::default(),
            debts: [0; 4],
            turn: (Activity::Building, 0),
            haste: 0,
            novelty: Novelty::default(),
            consults_quick: job
                .goal
                .heuristic
                .as_ref()
                .is_some_and(crate::heuristic::Heuristic::is_specialised),
            ticks: 4 * TICKS * task.operators.len() as u64,
            expanded: 0,
        }
    }

    pub fn search(&self, activity: Activity) -> Option<&AStar> {
        Some(&self.lanes.get(activity as usize)?.as_ref()?.search)
    }

    /// No plan costs less.
    pub fn bound(&self) -> f64 {
        self.lanes[..2].iter().flatten().map(|lane| lane.search.bound).fold(self.bound, f64::max)
    }

    #[cfg(feature = "testing")]
    pub fn searches(&self) -> impl Iterator<Item = &AStar> {
        self.lanes.iter().flatten().map(|lane| &lane.search)
    }

    fn bytes(&self) -> usize {
        self.lanes.iter().flatten().map(Lane::bytes).sum::<usize>() + self.builder.bytes()
    }

    /// Starts the hasty lane again with a lower weight, or ends it.
    pub fn slow_down(&mut self, job: Job<'_>) {
        self.haste += 1;
        let lane = &mut self.lanes[Activity::Hasty as usize];
        lane.take_if(|_| self.haste == HASTE.len());
        if let Some(lane) = lane {
            lane.search.begin(job, |_| 0.0);
            lane.cuts.iter_mut().for_each(Cuts::forget);
        }
        self.turn.1 = 0;
    }

    /// Works until `ticks` reaches `until`, or a lane stops for another reason.
    pub fn run(
        &mut self,
        job: Job<'_>,
        quick: &mut QuickMemory,
        until: u64,
    ) -> Result<(Activity, Stop), PlanError> {
        loop {
            if self.ticks >= until {
                return Ok((self.turn.0, Stop::Paused));
            }
            if self.ticks >= self.turn.1 {
                self.note_milestones();
                if self.bytes() > self.memory && !self.make_room() {
                    return Ok((self.turn.0, Stop::Full));
                }
                self.turn = (self.neediest(), self.ticks + TURN.min(64 + self.ticks / 8));
            }
            let (activity, before) = (self.turn.0, self.ticks);
            let stop = match activity {
                Activity::Building => self.build(),
                _ => self.advance(job, quick, self.turn.1.min(until) - self.ticks)?,
            };
            self.debts[activity as usize] += (self.ticks - before) * self.rates[activity as usize];
            if !matches!(stop, Stop::Paused) {
                return Ok((activity, stop));
            }
        }
    }

    fn build(&mut self) -> Stop {
        let search_bytes = self.lanes.iter().flatten().map(|lane| lane.search.claim()).sum();
        let source = self.lanes[self.leader() as usize].as_ref().map(|lane| &lane.search.registry);
        let sample = |pick: u32| source.map_or(&[][..], |registry| registry.sample(pick));
        self.ticks += self.builder.step(&sample, search_bytes);
        Stop::Paused
    }

    fn advance(
        &mut self,
        job: Job<'_>,
        quick: &mut QuickMemory,
        ticks: u64,
    ) -> Result<Stop, PlanError> {
        let activity = self.turn.0;
        let Some(lane) = &mut self.lanes[activity as usize] else { return Ok(Stop::Exhausted) };
        let mut guide = Thorough {
            quick: Quick { job, memory: quick },
            consults_quick: self.consults_quick,
            partitions: self.builder.partitions(),
            lookup: &mut self.lookup,
            cuts: lane.cuts.as_mut(),
            stubborn: self.prunes.then(|| job.goal.stubborn()),
            trial: &mut self.trial,
            weight: if activity == Activity::Hasty { HASTE[self.haste] } else { 1.0 },
            novelty: (activity == Activity::Hasty && self.haste == 0).then_some(&mut self.novelty),
            ticks: 0,
        };
        let search = &mut lane.search;
        let before = (search.ticks, search.expanded);
        let stop = search.run(job, &mut guide, before.0 + ticks, Registry::MAX_STATES);
        self.ticks += search.ticks - before.0;
        self.expanded += search.expanded - before.1;
        stop
    }

    fn note_milestones(&mut self) {
        self.bound = self.bound();
        for lane in self.lanes[..2].iter_mut().flatten() {
            if lane.milestones.last().is_none_or(|&(bound, _)| lane.search.bound > bound) {
                lane.milestones.push((lane.search.bound, lane.search.ticks));
            }
        }
    }

    /// The lane that needed fewer ticks for the highest bound that both have reached.
    fn leader(&self) -> Activity {
        let [Some(tables), Some(cuts), _] = &self.lanes else {
            return if self.lanes[0].is_some() { Activity::Tables } else { Activity::Cuts };
        };
        let reached = |lane: &Lane| lane.milestones.last().map_or(0.0, |&(bound, _)| bound);
        let ticks_for = |lane: &Lane, bound: f64| {
            let index = lane.milestones.partition_point(|&(reached, _)| reached < bound);
            lane.milestones.get(index).map_or(lane.search.ticks, |&(_, ticks)| ticks)
        };
        let (common, highest) =
            (reached(tables).min(reached(cuts)), reached(tables).max(reached(cuts)));
        // A lane that is behind may already have spent more than the other took to get ahead.
        let (ahead, behind) =
            if reached(tables) >= reached(cuts) { (tables, cuts) } else { (cuts, tables) };
        let is_beaten =
            highest > common && behind.search.ticks >= ticks_for(ahead, common.next_up());
        let keeps_lead = is_beaten || ticks_for(ahead, common) <= ticks_for(behind, common);
        if std::ptr::eq(ahead, tables) == keeps_lead { Activity::Tables } else { Activity::Cuts }
    }

    fn neediest(&mut self) -> Activity {
        if self.builder.is_starting() {
            return Activity::Building;
        }
        let leader = self.leader();
        let building = match (self.builder.is_productive(), leader) {
            (true, Activity::Tables) => 2,
            (true, _) => 4,
            (false, _) => 12,
        };
        // A leader that the other has caught up with is stuck, so its lead means little.
        let is_level =
            matches!(&self.lanes, [Some(a), Some(b), _] if a.search.bound == b.search.bound);
        let trailing = if is_level { 2 } else { 8 };
        self.rates = [trailing, trailing, 1, building];
        self.rates[leader as usize] = 1;
        let all = [Activity::Tables, Activity::Cuts, Activity::Hasty, Activity::Building];
        let is_live = |activity: &Activity| match activity {
            Activity::Building => !self.builder.is_done(),
            lane => self.lanes[*lane as usize].is_some(),
        };
        all.into_iter()
            .filter(is_live)
            .min_by_key(|&activity| self.debts[activity as usize])
            .unwrap_or(leader)
    }

    /// Gives up the lane that holds the most, but never the last that can prove a plan optimal.
    fn make_room(&mut self) -> bool {
        let spared = if self.lanes[..2].iter().all(Option::is_some) { 0 } else { 2 };
        let largest =
            self.lanes[spared..].iter_mut().max_by_key(|lane| lane.as_ref().map(Lane::bytes));
        largest.and_then(Option::take).is_some()
    }
}
