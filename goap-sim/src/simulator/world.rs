//! One episode's world. It carries out attempts, and scores every agent in the same way.

use std::collections::BTreeMap;

use goap_agent::Reason;
use goap_cbr::Context;
use goap_core::{ActionId, ActionRef, Host, State};

use super::{
    dice::{Dice, Purpose},
    stage::Stage,
    truth::Ambush,
};
use crate::{Fault, FaultKind, SimulationError};

/// A fault that is made up within this many attempts counts in full.
const QUICK_RECOVERY: u32 = 2;

pub struct World<'a> {
    stage: &'a Stage,
    rates: &'a [f64],
    /// The steps of the oracle's plan: `L_min`.
    fewest_steps: usize,
    dice: Dice,
    ambush: Option<Ambush>,
    /// The action that is out of order, and for how many more attempts.
    outage: Option<(ActionId, u32)>,
    tries: BTreeMap<ActionId, u64>,
    pub context: Context,
    pub state: State,
    /// What the sensors show in place of the state, until the next attempt.
    illusion: Option<State>,
    spare: State,
    /// The steps that the plan would have had left without the fault, until it is made up.
    behind: Option<usize>,
    recovery: u32,
    as_predicted: u32,
    violations: u32,
    attempts: u32,
    score: Score,
}

/// What an agent is told of an attempt.
pub struct Observation {
    pub worked: bool,
    pub cost: f64,
}

/// How an episode went.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Score {
    pub reached: bool,
    pub cost: f64,
    pub pei: f64,
    pub ti: f64,
    /// The fault, and the PEI just before it.
    pub fault: Option<(Fault, f64)>,
    pub frr: f64,
    pub gave_up: Option<Reason>,
    pub last_failure: Option<ActionId>,
}

impl<'a> World<'a> {
    pub fn new(
        stage: &'a Stage,
        context: Context,
        rates: &'a [f64],
        fewest_steps: usize,
        dice: Dice,
    ) -> Self {
        Self {
            stage,
            rates,
            fewest_steps,
            dice: dice.to(Purpose::Attempt),
            ambush: stage.truth.draw_fault(dice),
            outage: None,
            tries: BTreeMap::new(),
            context,
            state: stage.start.clone(),
            illusion: None,
            spare: stage.start.clone(),
            behind: None,
            recovery: 0,
            as_predicted: 0,
            violations: 0,
            attempts: 0,
            score: Score::default(),
        }
    }

    pub fn sensed(&self) -> &State {
        self.illusion.as_ref().unwrap_or(&self.state)
    }

    /// Takes a second look, and says whether the first was wrong.
    pub fn dispel_illusion(&mut self) -> bool {
        self.illusion.take().is_some()
    }

    pub fn outage(&self) -> Option<(ActionId, u32)> {
        self.outage.filter(|&(_, left)| left > 0)
    }

    pub fn is_out_of_time(&self) -> bool {
        self.attempts as usize >= 1000 + 100 * self.fewest_steps
    }

    /// `steps_after` is what the agent's plan has left after this action.
    pub fn attempt(
        &mut self,
        action: ActionRef<'_>,
        steps_after: usize,
    ) -> Result<Observation, SimulationError> {
        if !self.dispel_illusion() {
            self.behind.take_if(|level| steps_after < *level);
        }
        self.recovery += u32::from(self.behind.is_some());
        self.attempts += 1;
        let fault = self.spring_ambush(action, steps_after);

        let price = action.price(&self.state, Some(&self.stage.two_attempts), Host::new())?;
        let can_run = price.is_some()
            && action.can_run(&self.state)
            && action.apply(&self.state, &mut self.spare).is_ok();
        let worked = self.is_lucky(action.id()) && can_run;
        let declared = price.map_or(action.cost(), |price| price.declared());
        let delay = match fault {
            Some(FaultKind::Latency) => declared * (self.stage.truth.faults.slowdown - 1.0),
            _ => 0.0,
        };
        // A failure costs what the planner reckons that a second attempt adds.
        let paid = price.filter(|_| !worked).map_or(declared, |price| price.learned);
        self.score.cost += paid + delay;

        if worked {
            std::mem::swap(&mut self.state, &mut self.spare);
            self.violations += u32::from(!action.domain().keeps_invariants(&self.state));
        } else {
            self.score.last_failure = Some(action.id());
        }
        // The spare state is now the outcome that did not happen.
        let is_misread = can_run && fault == Some(FaultKind::CorruptedObservation);
        self.illusion = is_misread.then(|| self.spare.clone());
        self.as_predicted += u32::from(worked && !is_misread);
        Ok(Observation { worked: worked != is_misread, cost: declared + delay })
    }

    fn spring_ambush(&mut self, action: ActionRef<'_>, steps_after: usize) -> Option<FaultKind> {
        let Ambush { kind, step, outage } = self.ambush.take_if(|due| due.step == self.attempts)?;
        let pei = self.pei(self.attempts as usize + steps_after);
        self.score.fault = Some((Fault { kind, step, action: action.name().into() }, pei));
        self.behind = Some(steps_after);
        self.outage = (kind == FaultKind::ToolFailure).then_some((action.id(), outage));
        Some(kind)
    }

    fn is_lucky(&mut self, action: ActionId) -> bool {
        if let Some((_, left)) = self.outage.as_mut().filter(|(a, left)| *a == action && *left > 0)
        {
            *left -= 1;
            return false;
        }
        let tries = self.tries.entry(action).or_default();
        *tries += 1;
        self.dice.with(action.index() as u64).with(*tries).rng().f64() < self.rates[action.index()]
    }

    fn pei(&self, steps: usize) -> f64 {
        let quality = (1.0 - 0.2 * f64::from(self.violations)).max(0.0);
        share(self.fewest_steps as f64, steps as f64) * quality
    }

    pub fn finish(self, gave_up: Option<Reason>) -> Score {
        let reached = self.stage.goal.is_met(&self.state);
        let (pei, frr) = match self.recovery {
            _ if !reached => (0.0, 0.0),
            ..=QUICK_RECOVERY => (self.pei(self.attempts as usize), 1.0),
            _ => (self.pei(self.attempts as usize), 0.5),
        };
        let ti = 1.0 + 4.0 * share(self.as_predicted.into(), self.attempts.into());
        Score { reached, pei, ti, frr, gave_up, ..self.score }
    }
}

fn share(part: f64, whole: f64) -> f64 {
    if part < whole { part / whole } else { 1.0 }
}
