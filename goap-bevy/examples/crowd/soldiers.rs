//! The game: soldiers are sent against sentries, and roofs are slippery in the rain.

use std::ops::RangeInclusive;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use goap_bevy::{Brain, Decided, Directive, GoapSystems};
use goap_kit::prelude::*;

/// The frames from one of a soldier's missions to the next.
const BETWEEN_MISSIONS: RangeInclusive<u32> = 60..=180;

/// Name, cost, what it needs, and what it does. A `!` means that the flag is down.
const ACTIONS: [(&str, u32, &str, &str); 18] = [
    ("take_rifle", 3, "!rifle", "rifle !hidden"),
    ("take_clip", 2, "!clip", "clip !hidden"),
    ("take_knife", 3, "!knife", "knife !hidden"),
    ("take_mine", 4, "!mine", "mine !hidden"),
    ("take_radio", 2, "!radio", "radio !hidden"),
    ("load", 1, "rifle clip !loaded", "loaded !clip"),
    ("climb", 1, "!on_roof", "on_roof !hidden !close"),
    ("climb_down", 1, "on_roof", "!on_roof"),
    ("spot", 1, "on_roof !spotted", "spotted"),
    ("track", 4, "!on_roof !spotted", "spotted !hidden"),
    ("ask_for_position", 1, "radio hidden", "spotted"),
    ("hide", 2, "!hidden", "hidden !close"),
    ("throw_stone", 2, "hidden !distracted", "distracted"),
    ("sneak_up", 4, "spotted hidden !on_roof", "close"),
    ("snipe", 2, "on_roof spotted loaded", "sentry_down !loaded"),
    ("stab", 3, "close knife", "sentry_down"),
    ("lay_trap", 5, "mine distracted !on_roof", "sentry_down !mine"),
    ("fire_from_hip", 4, "loaded spotted distracted", "sentry_down !loaded !distracted"),
];

/// Each mission starts with a random choice of these flags up, and the rest down.
const KIT: [&str; 7] = ["rifle", "clip", "loaded", "knife", "mine", "radio", "hidden"];
const PROGRESS: [&str; 5] = ["on_roof", "spotted", "close", "distracted", "sentry_down"];

#[derive(Component)]
struct Soldier {
    in_rain: bool,
    next_mission: u32,
    /// The frames that the running action still takes.
    busy_for: u32,
}

/// A soldier has begun to wait for its brain. Only the measurements need to know.
#[derive(Message)]
pub struct Wants(pub Entity, pub Need);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    FirstPlan,
    PlanAfterFailure,
    NextStep,
}

#[derive(Resource)]
struct Dice(fastrand::Rng);

fn playbook() -> Result<Playbook> {
    let flags = |text: &'static str| {
        text.split(' ').map(|word| (word.trim_start_matches('!'), !word.starts_with('!')))
    };
    let actions = ACTIONS.map(|(name, cost, needs, does)| {
        let action = Action::new(name).cost(cost);
        let action = flags(needs).fold(action, |it, (flag, up)| it.requires(fact(flag).is(up)));
        flags(does).fold(action, |it, (flag, up)| it.sets(flag, up))
    });
    let facts = KIT.into_iter().chain(PROGRESS);
    let domain = facts.fold(Domain::builder(), |it, flag| it.fact(flag, flag == "sentry_down"));
    let domain = domain.actions(actions).build()?;
    Ok(Playbook::builder(&domain).aim(Aim::new("clear", fact("sentry_down"))).build()?)
}

pub fn add_to(app: &mut App, soldiers: u32, seed: u64) -> Result {
    let (playbook, mut dice) = (playbook()?, fastrand::Rng::with_seed(seed));
    for _ in 0..soldiers {
        let soldier =
            Soldier { in_rain: false, next_mission: first_mission(&mut dice), busy_for: 0 };
        app.world_mut().spawn((soldier, Brain::new(&playbook)));
    }
    app.insert_resource(Dice(dice))
        .add_message::<Wants>()
        .add_systems(Update, brief.in_set(GoapSystems::Sense))
        .add_systems(Update, (begin_actions, work).chain().in_set(GoapSystems::Act));
    Ok(())
}

/// As if the game had long been running, so that missions come at an even rate from the start.
fn first_mission(dice: &mut fastrand::Rng) -> u32 {
    loop {
        let frame = dice.u32(1..=*BETWEEN_MISSIONS.end());
        if frame <= dice.u32(BETWEEN_MISSIONS) {
            return frame;
        }
    }
}

fn brief(
    mut soldiers: Query<(Entity, &mut Soldier, &mut Brain)>,
    mut dice: ResMut<Dice>,
    mut wants: MessageWriter<Wants>,
) -> Result {
    for (entity, mut soldier, mut brain) in &mut soldiers {
        soldier.next_mission -= 1;
        if soldier.next_mission > 0 {
            continue;
        }
        let next_mission = dice.0.u32(BETWEEN_MISSIONS);
        *soldier = Soldier { in_rain: dice.0.bool(), next_mission, busy_for: 0 };
        let mut state = brain.playbook().domain().initial_state();
        state.set("sentry_down", false)?;
        for flag in KIT {
            state.set(flag, dice.0.bool())?;
        }
        brain.restart(&state)?;
        brain.set_feature("rain", soldier.in_rain);
        wants.write(Wants(entity, Need::FirstPlan));
    }
    Ok(())
}

fn begin_actions(
    mut decisions: MessageReader<Decided>,
    mut soldiers: Query<&mut Soldier>,
    mut dice: ResMut<Dice>,
) {
    for Decided { entity, directive } in decisions.read() {
        let Ok(mut soldier) = soldiers.get_mut(*entity) else { continue };
        match directive {
            Directive::Start(_) => soldier.busy_for = dice.0.u32(5..=20),
            Directive::Stop(_) => soldier.busy_for = 0,
            _ => {}
        }
    }
}

fn work(
    mut soldiers: Query<(Entity, &mut Soldier, &mut Brain)>,
    mut dice: ResMut<Dice>,
    mut wants: MessageWriter<Wants>,
) -> Result {
    for (entity, mut soldier, mut brain) in soldiers.iter_mut().filter(|it| it.1.busy_for > 0) {
        soldier.busy_for -= 1;
        if soldier.busy_for == 0 {
            let slips = soldier.in_rain && brain.action().is_some_and(|it| it.name() == "climb");
            let worked = dice.0.f64() < if slips { 0.1 } else { 0.95 };
            brain.report(worked)?;
            wants
                .write(Wants(entity, if worked { Need::NextStep } else { Need::PlanAfterFailure }));
        }
    }
    Ok(())
}
