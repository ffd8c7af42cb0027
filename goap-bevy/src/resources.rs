use std::time::Duration;

use bevy_ecs::prelude::*;
use goap_agent::{Memory, Scheduler};
use goap_cbr::Time;

/// How much all brains together may think each time that the schedule runs. Insert or change it
/// at any time; the default is 2 ms.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameBudget {
    /// Real time.
    Time(Duration),
    /// Units of [effort](goap_agent::Budget::effort), so that a lockstep game replays exactly.
    Effort(u64),
}

impl Default for FrameBudget {
    fn default() -> Self {
        Self::Time(Duration::from_millis(2))
    }
}

/// The time that agents go by. Save it with their memory, so that cases keep their ages.
///
/// It advances with Bevy's `Time`, and so stands still while the game is paused. In an app without
/// one, or [when told to](crate::GoapPlugin::counting_ticks), it counts runs of the schedule.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock(pub Time);

/// What all brains without an [`OwnMemory`](crate::OwnMemory) have learned together.
#[derive(Resource, Clone, Debug, Default)]
pub struct SharedMemory(pub Memory);

/// The scheduler of all brains: set the capacities of scarce resources here, or see who holds them.
#[derive(Resource, Debug, Default)]
pub struct Crowd(pub Scheduler<Entity>);
