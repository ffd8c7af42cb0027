//! What an agent costs while it has nothing to decide.

use allocation_counter::measure;
use goap_agent::{Agent, Aim, Memory, Order, Playbook, Workspace};
use goap_cbr::Time;
use goap_core::fact;

use crate::rig::{Rig, river, trade, trader};

#[test]
fn a_tick_with_nothing_to_decide_allocates_nothing() {
    let mut rig = Rig::new(trader());
    rig.tick();
    let Rig { agent, memory, workspace, .. } = &mut rig;
    let counted = measure(|| {
        for tick in 2..100 {
            agent.sense("bridge_up", true).unwrap();
            agent.sense("birdsong", tick % 2 == 0).unwrap();
            assert_eq!(agent.tick(Time::from_ticks(tick), memory, workspace), Ok(Order::Wait));
        }
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn an_idle_agent_with_twenty_facts_and_two_aims_holds_at_most_512_bytes() {
    let domain =
        (6..20).fold(river(3), |domain, index| domain.fact(format!("flag {index}"), false));
    let playbook = Playbook::builder(&domain.build().unwrap()).aim(trade());
    let playbook = playbook.aim(Aim::new("cross", fact("across"))).build().unwrap();
    let (mut agent, mut memory, mut workspace) =
        (Agent::new(&playbook), Memory::default(), Workspace::new());
    while agent.tick(Time::from_ticks(0), &mut memory, &mut workspace).unwrap() != Order::Idle {
        agent.report(true).ok();
    }
    assert!(agent.is_satisfied());
    let held = size_of::<Agent>() as i64 - measure(move || drop(agent)).bytes_current;
    assert!((300..=512).contains(&held), "{held}");
}
