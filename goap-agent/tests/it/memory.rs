//! Outcomes and plans reach the memory by themselves.

use goap_agent::{Decision, Learning, Lesson, Lessons, Reason, Recollection};
use goap_cbr::{CaseBase, Context};

use crate::rig::{Rig, failing, playbook, river, settings, step, trade, trader};

#[test]
fn outcomes_are_recorded_when_the_settings_say() {
    for (learning, counts) in
        [(Learning::Online, [1, 3]), (Learning::BetweenEpisodes, [0, 3]), (Learning::Off, [0, 0])]
    {
        let mut rig = Rig::new(trader().settings(settings(|s| s.learning = learning)));
        rig.tick();
        rig.report(true);
        let midway = rig.memory.learner.cases().len();
        rig.play(|_| true);
        assert_eq!([midway, rig.memory.learner.cases().len()], counts);
    }
}

#[test]
fn it_learns_to_avoid_a_failing_action() {
    let mut rig = Rig::new(trader());
    let episodes: Vec<_> =
        (0..30).map(|_| rig.restart().play(|action| action != "bridge")).collect();
    assert!(episodes[0].contains("bridge"));
    assert!(
        episodes[10..].iter().filter(|attempts| attempts.contains("bridge")).count() <= 4,
        "{episodes:?}"
    );
}

#[test]
fn a_change_of_features_has_the_plan_priced_again() {
    let mut rig = Rig::new(trader());
    for (weather, searches) in [("sun", 1), ("rain", 3)] {
        rig.restart().agent.set_feature("weather", "sun");
        rig.tick();
        rig.agent.set_feature("weather", weather);
        rig.report(true);
        assert_eq!(rig.workspace.searches(), searches);
    }
}

#[test]
fn only_good_episodes_leave_their_plans() {
    let mut poor = [Rig::new(trader()), Rig::new(trader().judge(|_| 3.9))];
    poor[0].play(failing("bridge", 1));
    poor[1].play(|_| true);
    assert!(poor.iter().all(|rig| rig.memory.lessons.plans().count() == 0));
    let mut good = Rig::new(trader());
    good.play(|_| true);
    assert_eq!(good.memory.lessons.plans().next().unwrap().steps, ["pack", "bridge", "sell"]);
}

#[test]
fn a_recalled_plan_serves_only_without_time_and_only_if_it_works() {
    let mut rig = Rig::new(trader());
    rig.play(|_| true);
    let (bridge, ferry) = (rig.id("bridge"), rig.id("ferry"));
    rig.restart().workspace.allow(0);
    assert_eq!(rig.play(|_| true), "pack bridge sell");
    assert_eq!(rig.reasons(Decision::Plan), [Reason::RecalledPlan]);

    rig.restart().agent.set_forbidden(&[bridge]).unwrap();
    assert_eq!(rig.tick(), "Thinking");

    rig.restart().workspace.allow(1000);
    rig.agent.set_forbidden(&[]).unwrap();
    rig.agent.set_costs(&[(ferry, 0.5)]).unwrap();
    assert_eq!(rig.play(|_| true), "pack ferry sell");
}

#[test]
fn a_repair_that_went_well_is_the_first_rung() {
    let domain = river(3).fact("home", false).action(step("return", 1, &["sold"], "home"));
    let aim = goap_agent::Aim::new("trade", goap_core::fact("home"));
    let mut rig = Rig::new(playbook(domain, trade()));
    rig.agent.pursue(aim).unwrap();
    rig.play(failing("bridge", 1));
    rig.memory.learner = goap_enrich::Learner::default();
    assert_eq!(rig.restart().play(failing("bridge", 1)), "pack bridge ferry sell return");
    assert_eq!(rig.reasons(Decision::Refine), [Reason::RememberedRepair]);
}

#[test]
fn recall_needs_a_close_match_and_ranks_by_similarity_times_pei() {
    let situation = |changed: usize| -> Context {
        (0..20).map(|index| (format!("f{index}"), index < changed)).collect()
    };
    let mut lessons = Lessons::default();
    for (changed, pei) in [(0, 0.8), (1, 1.0), (3, 1.0)] {
        let (goal, steps) = ("goal".into(), vec![format!("{changed} off").into()]);
        lessons.insert(Lesson::Plan(Recollection {
            goal,
            failed: None,
            situation: situation(changed),
            steps,
            pei,
        }));
    }
    let recalled = lessons.recall(&"goal".into(), None, &situation(0), &CaseBase::default());
    assert_eq!(
        recalled.iter().map(|plan| plan.steps[0].as_str()).collect::<Vec<_>>(),
        ["1 off", "0 off"]
    );
}
