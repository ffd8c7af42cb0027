//! What an agent costs while it has nothing to decide.

use allocation_counter::measure;
use goap_agent::{Agent, Aim, Handling, Order};
use goap_cbr::Time;
use goap_core::fact;

use crate::{
    crowd::Crowd,
    rig::{Rig, playbook, river, trade, trader},
};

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
fn an_idle_agent_with_fifteen_facts_two_aims_and_two_features_holds_at_most_512_bytes() {
    const SIZE: usize = 10_000;
    let domain =
        (6..15).fold(river(3), |domain, index| domain.fact(format!("flag {index}"), false));
    let playbook = playbook(domain, trade()).aim(Aim::new("cross", fact("across")));
    let mut crowd = Crowd::new(playbook.handle("sell", Handling::new().claims("stall")), SIZE);
    crowd.scheduler.set_capacity("stall", SIZE);
    for agent in &mut crowd.agents {
        agent.set_feature("rain", true);
        agent.set_feature("squad", "north");
    }
    for _ in 0..6 {
        crowd.ample_frame();
        crowd.report_all(|_| true);
    }
    assert!(crowd.agents.iter().all(Agent::is_satisfied));
    let Crowd { agents, scheduler, .. } = crowd;
    let held = -measure(move || drop((agents, scheduler))).bytes_current / SIZE as i64;
    assert!((300..=512).contains(&held), "{held}");
}
