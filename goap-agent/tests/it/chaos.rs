//! Random domains, under a host that does anything that it may.

use std::{collections::BTreeMap, time::Duration};

use goap_agent::{
    Agent, AgentError, Aim, Ending, FailureClass, Handling, Memory, OnFailure, Order, Playbook,
    Report, Settings, Strategy, Workspace,
};
use goap_cbr::{Outcome, Time};
use goap_core::{ActionId, ActionRef, Goal, PlanError, State, Value, fact, testing::problems};
use proptest::{
    strategy::{Strategy as _, ValueTree},
    test_runner::TestRunner,
};
use rand::{
    Rng, SeedableRng,
    seq::{IndexedRandom, IteratorRandom},
};
use rand_pcg::Pcg32;

use crate::{
    rig::{river, step},
    saving::through_json,
};

const STORMY_TICKS: u64 = 120;
const CALM_TICKS: u64 = 3000;

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    Plain,
    /// The agent is saved and resumed, and given a new workspace, before each tick.
    Forgetful,
    /// Searches get a few expansions a tick, and the agent is saved now and then.
    Hurried,
}

fn any_action<'a>(state: &'a State, rng: &mut Pcg32) -> ActionRef<'a> {
    state.domain().actions().choose(rng).unwrap()
}

fn playbook(goal: &Goal, start: &State, rng: &mut Pcg32) -> Playbook {
    let settings = Settings {
        strategy: *[
            Strategy::Adaptive,
            Strategy::Adaptive,
            Strategy::Dispatch,
            Strategy::Decomposition,
        ]
        .choose(rng)
        .unwrap(),
        on_failure: *[OnFailure::Weigh, OnFailure::Weigh, OnFailure::Retry, OnFailure::Replan]
            .choose(rng)
            .unwrap(),
        max_retries: 4,
        max_revisions: 8,
        max_effort: 100,
        stop_timeout: Duration::from_secs(10_000).into(),
        cooldown: Duration::from_secs(10_000).into(),
        ..Settings::default()
    };
    let mut main = Aim::new("main", goal.condition().clone());
    main = match rng.random_range(0..6) {
        0 => main.value(30),
        1 => main.budget(30),
        _ => main,
    };
    let known = start.iter().filter(|(_, value)| *value != Value::Unknown).choose(rng);
    let keep = known.map(|(name, value)| fact(name).is(value)).unwrap_or_default();
    let keep = Aim::new("keep", keep).priority(2).emergency();
    let mut builder = Playbook::builder(goal.domain()).settings(settings).aim(main).aim(keep);
    for action in goal.domain().actions() {
        let (other, time) = (any_action(start, rng), Duration::from_secs(2));
        builder = builder.handle(
            action.name(),
            match rng.random_range(0..8) {
                0 => Handling::new().timeout(time),
                1 => Handling::new().settling_time(time),
                2 => Handling::new().uninterruptible(),
                3 if other.id() > action.id() => Handling::new().finer([other.name()]),
                _ => Handling::new(),
            },
        );
    }
    builder.build().unwrap()
}

fn apply(action: ActionRef<'_>, world: &mut State) {
    let before = world.clone();
    if action.apply(&before, world).is_err() {
        *world = before;
    }
}

fn meddle(agent: &mut Agent, world: &mut State, forbidden: &mut Option<ActionId>, rng: &mut Pcg32) {
    let before = world.clone();
    let action = any_action(&before, rng);
    match rng.random_range(0..40) {
        0..4 => apply(action, world),
        4 => *world = world.domain().initial_state(),
        5 => agent.cancel(),
        6 | 7 => agent.restart(world).unwrap(),
        8 => agent.set_priority("keep", rng.random_range(-0.5..3.0)).unwrap(),
        9 => agent.set_forbidden(&[*forbidden.insert(action.id())]).unwrap(),
        10 => agent.set_unavailable(&[action.id()]).unwrap(),
        11 => agent
            .set_unavailable(&agent.plan().take(1).map(ActionRef::id).collect::<Vec<_>>())
            .unwrap(),
        12 => agent.set_costs(&[(action.id(), rng.random_range(0.0..9.0))]).unwrap(),
        13 => agent.set_feature("wet", rng.random_bool(0.5)),
        14 => agent.note_violation(),
        _ => {}
    }
}

fn finish(action: ActionRef<'_>, world: &mut State, rng: &mut Pcg32) -> Report {
    match rng.random_range(0..12) {
        0 => Report::new(true),
        1 => Report::new(*Outcome::ALL[1..].choose(rng).unwrap()),
        2 => Report::new(false).class(FailureClass::Transient).cost(3.0),
        _ => {
            apply(action, world);
            Report::new(true)
        }
    }
}

/// The orders of one life, which must come to rest once the host stops meddling.
fn live(goal: &Goal, seed: u64, manner: Manner) -> Result<Vec<String>, AgentError> {
    let start = &goal.domain().initial_state();
    let rng = &mut Pcg32::seed_from_u64(seed);
    let (mut agent, mut world) = (Agent::new(&playbook(goal, start, rng)), start.clone());
    let (mut memory, mut workspace) = (Memory::default(), Workspace::new());
    let (mut orders, mut running) = (Vec::new(), None::<(ActionId, bool)>);
    let mut forbidden = None;
    for tick in 0..STORMY_TICKS + CALM_TICKS {
        if tick < STORMY_TICKS {
            meddle(&mut agent, &mut world, &mut forbidden, rng);
            running = running.filter(|_| agent.aim().is_some());
        } else {
            agent.set_unavailable(&[])?;
        }
        if let Some((action, _)) = running.take_if(|_| rng.random_bool(0.6)) {
            agent.report(finish(goal.domain().get(action).unwrap(), &mut world, rng))?;
        }
        match manner {
            Manner::Plain => world.iter().try_for_each(|(name, value)| agent.sense(name, value))?,
            _ => agent.sense_all(&world)?,
        }
        match manner {
            Manner::Plain => {}
            Manner::Forgetful => (agent, workspace) = (through_json(&agent), Workspace::new()),
            Manner::Hurried if tick < STORMY_TICKS && rng.random_bool(0.05) => {
                agent = through_json(&agent);
            }
            Manner::Hurried => workspace.allow(rng.random_range(0..12)),
        }
        let order = agent.tick(Time::from_ticks(tick), &mut memory, &mut workspace)?;
        orders.push(format!("{order:?}"));
        match order {
            Order::Start(action) => {
                assert_ne!(Some(action.id()), forbidden, "{orders:?}");
                assert!(action.can_run(&world), "{action} cannot run: {orders:?}");
                assert_eq!(running.replace((action.id(), false)), None, "{orders:?}");
            }
            Order::Stop(action) => {
                assert_eq!(running.replace((action.id(), true)), Some((action.id(), false)));
            }
            Order::Escalate(_) if rng.random_bool(0.7) => agent.approve()?,
            Order::Escalate(_) => agent.refuse()?,
            Order::Ended(summary) => {
                assert!(running.is_none() && summary.revisions <= 8, "{orders:?}");
                assert!(
                    summary.goal != "main" || summary.ending != Ending::Done || goal.is_met(&world)
                );
            }
            Order::Idle if tick >= STORMY_TICKS => return Ok(orders),
            Order::Idle => assert_eq!(running, None),
            Order::Wait | Order::Thinking => {}
        }
        assert_eq!(agent.action().map(ActionRef::id), running.map(|(action, _)| action));
        // Two aims may undo each other for ever, each in episodes that end.
        if tick >= STORMY_TICKS && orders.last().is_some_and(|order| order.starts_with("Ended")) {
            return Ok(orders);
        }
    }
    panic!("stuck: {:?} {agent:?}", &orders[orders.len() - 20..]);
}

fn for_each_life(
    check: impl Fn(&dyn Fn(Manner) -> Vec<String>) -> Vec<String>,
) -> BTreeMap<String, usize> {
    let (mut runner, mut seen) = (TestRunner::deterministic(), BTreeMap::new());
    // The generator declares no risks.
    let risky = river(3).action(step("swim", 1, &[], "across").risk(0.9));
    let risky = risky.build().unwrap().goal(fact("sold")).unwrap();
    for seed in 0..300 {
        let problem = problems().new_tree(&mut runner).unwrap().current();
        let goal = if seed % 5 == 0 { &risky } else { problem.goal() };
        let life = |manner| match live(goal, seed, manner) {
            Ok(orders) => orders,
            // Some cost functions need data that only the generator can lend.
            Err(AgentError::Plan(PlanError::Cost { .. })) => Vec::new(),
            Err(error) => panic!("{error}{problem:?}"),
        };
        for order in check(&life) {
            *seen.entry(order.split('(').next().unwrap().to_owned()).or_default() += 1;
        }
    }
    seen
}

#[test]
fn no_host_finds_a_stuck_or_unpaired_state() {
    let seen = for_each_life(|life| life(Manner::Hurried));
    assert!(
        ["Start", "Stop", "Escalate", "Ended", "Thinking"].iter().all(|&order| seen[order] > 50),
        "{seen:?}"
    );
}

#[test]
fn saving_and_the_workspaces_history_change_no_order() {
    let seen = for_each_life(|life| {
        let plain = life(Manner::Plain);
        for (tick, (ours, theirs)) in plain.iter().zip(life(Manner::Forgetful)).enumerate() {
            assert_eq!(*ours, theirs, "after {:?}", &plain[..tick]);
        }
        plain
    });
    assert!(seen["Start"] > 1000, "{seen:?}");
}
