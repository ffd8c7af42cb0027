//! One agent through one run of episodes.

use goap_agent::Playbook;

use super::{
    diary::{Diary, Findings},
    dice::Dice,
    oracle::{Oracle, Outlook},
    player::Player,
    stage::Stage,
    tally::{Periods, Tally},
    world::World,
};
use crate::{Contender, SimulationError};

pub struct Run<'a> {
    pub contender: Contender,
    pub playbook: &'a Playbook,
    pub dice: Dice,
    pub episodes: u32,
    pub keeps_diary: bool,
}

impl Run<'_> {
    /// Calls `progress` after each episode.
    pub fn play(
        &self,
        stage: &Stage,
        progress: &dyn Fn(),
    ) -> Result<(Tally, Option<Findings>), SimulationError> {
        let (mut oracle, mut player) = (Oracle::new(stage), Player::new(stage, self.playbook)?);
        let (periods, mut tally) = (Periods::new(self.episodes), Tally::default());
        let diary = self.keeps_diary.then(|| Diary::new(stage, &mut oracle, self.dice));
        let mut diary = diary.transpose()?;
        for episode in 0..self.episodes {
            let dice = self.dice.with(episode.into());
            let context = stage.truth.draw_context(dice);
            let outlook = oracle.outlook(&context, episode)?;
            let fewest_steps = outlook.best.steps.len();
            let mut world = World::new(stage, context.clone(), &outlook.rates, fewest_steps, dice);
            if let Some(diary) = diary.as_mut().filter(|_| periods.begins_at(episode)) {
                diary.note_rates(stage, &player, episode)?;
            }
            let gave_up = if self.contender == Contender::Oracle {
                oracle.play(&mut world, &outlook, &mut tally.effort)?
            } else {
                brief(self.contender, &mut player, &outlook);
                player.play(&mut world, diary.as_mut())?
            };
            let score = world.finish(gave_up);
            if let Some(diary) = &mut diary {
                diary.note_episode(stage, episode, &context, &score);
            }
            tally.add(periods, episode, &score);
            progress();
        }
        if self.contender != Contender::Oracle {
            tally.effort = player.effort();
        }
        Ok((tally, diary.map(|diary| diary.close(stage, &mut player, &mut oracle)).transpose()?))
    }
}

/// The only way from the truth to a real agent.
fn brief(contender: Contender, player: &mut Player, outlook: &Outlook) {
    if contender == Contender::FullLmin {
        player.agent.set_oracle_baseline(outlook.best.steps.len(), outlook.best.declared_cost);
    }
}
