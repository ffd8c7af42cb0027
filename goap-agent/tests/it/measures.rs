//! PEI, FRR and TI.

use goap_agent::{Decision, Reason, Report};

use crate::rig::{Rig, failing, trader};

fn scores(rig: &Rig) -> (f64, Option<f64>, f64) {
    (rig.summary().pei, rig.summary().frr, rig.summary().ti)
}

#[test]
fn an_episode_ends_with_its_scores() {
    for (failures, expected) in [(0, (1.0, None, 5.0)), (1, (0.75, Some(1.0), 4.0))] {
        let mut rig = Rig::new(trader());
        rig.play(failing("bridge", failures));
        assert_eq!(scores(&rig), expected);
    }
    let mut rig = Rig::new(trader());
    rig.play(|_| false);
    assert_eq!(scores(&rig), (0.0, Some(0.0), 1.0));
}

#[test]
fn a_slow_recovery_counts_half() {
    let mut rig = Rig::new(trader());
    rig.play(failing("pack", 3));
    assert_eq!(rig.summary().frr, Some(0.5));
}

#[test]
fn a_low_pei_triggers_one_look_at_the_plan() {
    for (cost, looks) in [(2.0, 0), (4.0, 1)] {
        let mut rig = Rig::new(trader());
        rig.tick();
        rig.report(Report::new(true).cost(cost));
        let observed = rig.events.iter().find(|event| event.decision == Decision::Observe).unwrap();
        assert_eq!(observed.pei, 4.0 / (cost + 3.0));
        rig.play(|_| true);
        assert_eq!(rig.reasons(Decision::Persist), vec![Reason::CheapestPlan; looks]);
    }
}

#[test]
fn a_violation_lowers_the_quality_factor() {
    let mut rig = Rig::new(trader());
    rig.tick();
    rig.agent.note_violation();
    assert_eq!(rig.agent.pei(), 0.8);
    rig.play(|_| true);
    assert_eq!(rig.summary().pei, 0.8);
}

#[test]
fn an_oracle_sets_the_baseline_of_one_episode() {
    let mut rig = Rig::new(trader());
    rig.agent.set_oracle_baseline(1, 1.0);
    rig.play(|_| true);
    assert_eq!(rig.summary().pei, 1.0 / 3.0);
    rig.restart().play(|_| true);
    assert_eq!(rig.summary().pei, 1.0);
}

#[test]
fn a_judge_gives_the_ti() {
    let mut rig = Rig::new(trader().judge(|summary| summary.attempts.len() as f64));
    rig.play(|_| true);
    assert_eq!(rig.summary().ti, 3.0);
}
