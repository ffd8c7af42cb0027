use std::sync::atomic::{AtomicU64, Ordering};

use goap_agent::Reason;
use goap_sim::{Contender, ShownPlan, Verdict};

use crate::{RIVER, agent, prepare, river, simulate};

#[test]
fn where_nothing_fails_no_component_adds_anything() {
    let results = river(5, "odds = []\nfaults.rate = 0");
    for agent in &results.agents {
        let scores = (agent.success_rate, agent.mean_cost, agent.pei, agent.ti, agent.frr);
        assert_eq!(scores, (1.0, 7.0, 1.0, 5.0, None), "{}", agent.name);
    }
    assert!(results.ablation.iter().all(|row| row.verdict == Verdict::AddsNothing));
}

#[test]
fn costs_follow_the_odds_and_all_agents_meet_the_same_luck() {
    let results = river(200, "odds = [{ action = 'walk', rate = 0.8 }]\nfaults.rate = 0");
    let blind = agent(&results, Contender::Static).mean_cost;
    assert!((blind - 8.0).abs() < 0.15, "{blind}");
    assert_eq!(blind, agent(&results, Contender::Oracle).mean_cost);
}

#[test]
fn a_change_in_one_context_is_learned_and_shown() {
    let results = river(
        100,
        "context = { tide = ['high', 'low'] }
         odds = [{ action = 'bridge', when = { tide = 'high' }, after = 30, rate = 0.2 }]
         faults.rate = 0",
    );
    assert_eq!((results.changes.len(), results.changes[0].episode), (1, 30));
    assert_eq!(results.comparisons[0].verdict, Verdict::Helps);
    let plans = results.plans.unwrap();
    let crossing = |plan: &ShownPlan| (plan.steps[4].action.clone(), plan.true_cost);
    assert_eq!(plans.context["tide"], "high");
    assert_eq!(crossing(&plans.before), ("bridge".into(), Some(19.0)));
    assert_eq!(crossing(&plans.after), ("ferry".into(), Some(10.0)));
    let bridge = &results.rates[0];
    let [first, .., last] = bridge.points[..] else { panic!("{bridge:?}") };
    assert_eq!((bridge.action.as_str(), first.truth, last.truth), ("bridge", 1.0, 0.2));
    assert!(last.learned < 0.5, "{last:?}");
}

#[test]
fn missed_goals_have_causes() {
    let results = river(3, "odds = [{ action = 'knock', rate = 0 }]\nfaults.rate = 0");
    assert!(results.agents.iter().all(|agent| agent.success_rate == 0.0 && agent.pei == 0.0));
    let cause = &agent(&results, Contender::Static).causes[0];
    assert_eq!((cause.reason, cause.episodes), (Some(Reason::TooManyRetries), 30));
    assert_eq!(cause.action.as_deref(), Some("knock"));
    assert_eq!(agent(&results, Contender::Oracle).causes[0].reason, Some(Reason::NoPlan));
}

#[test]
fn the_seed_alone_decides_the_default_odds_and_the_results() {
    let text = format!("{RIVER}simulation = {{ runs = 3, episodes = 20 }}");
    let results = simulate(&text, 5);
    assert!(results.default_odds && results.rates.iter().any(|rate| rate.failures > 5));
    assert_eq!(results, simulate(&text, 5));
    assert_ne!(results.agents, simulate(&text, 6).agents);
}

#[test]
fn progress_adds_up_and_results_stay_small() {
    let text = format!("{RIVER}simulation = {{ runs = 2, episodes = 301 }}");
    let (simulation, played) = (prepare(&text, 0).unwrap(), AtomicU64::new(0));
    let results = simulation.run(|| _ = played.fetch_add(1, Ordering::Relaxed)).unwrap();
    assert_eq!(played.into_inner(), simulation.total_episodes());
    assert!(results.agents.iter().all(|agent| agent.curve.len() == 51));
    assert!(results.rates.iter().all(|rate| rate.points.len() <= 51));
}

#[test]
fn only_full_lmin_sees_the_length_of_the_oracles_plan() {
    // The shortcut is held back and nothing fails, so only the oracle ever tries it.
    let with_shortcut = |rate: f64| {
        let shortcut =
            "{ name = 'fly', effects = { home = true } }, { name = 'knock', finer = ['fly'],";
        let truth = format!("odds = [{{ action = 'fly', rate = {rate} }}]\nfaults.rate = 0");
        let problem = RIVER.replace("{ name = 'knock',", shortcut);
        simulate(&format!("{problem}[simulation]\nruns = 2\nepisodes = 9\n{truth}"), 0)
    };
    let (open, closed) = (with_shortcut(1.0), with_shortcut(0.0));
    assert_eq!(open.sample, closed.sample);
    for (open, closed) in open.agents.iter().zip(&closed.agents) {
        let acts_alike = (open.mean_cost, open.searches) == (closed.mean_cost, closed.searches);
        let is_told = matches!(open.name, Contender::FullLmin | Contender::Oracle);
        assert_eq!(acts_alike, !is_told, "{}", open.name);
        assert_eq!(open.pei < closed.pei, open.name != Contender::Oracle, "{}", open.name);
    }
}

#[test]
fn full_keeps_at_a_flaky_step_that_has_no_way_round() {
    let results = river(50, "odds = [{ action = 'knock', rate = 0.3 }]\nfaults.rate = 0");
    let reached = agent(&results, Contender::Full).success_rate;
    assert!(reached > 0.99, "{reached}");
}
