//! The settings that make the one real agent into each contender.

use goap_agent::{Learning, OnFailure, PlanMemory, Settings, Strategy};

use crate::Contender;

/// The settings that a contender may play with, each with its label if there is a choice.
pub fn candidates(contender: Contender, own: &Settings) -> Vec<(Option<String>, Settings)> {
    let baseline = |learning, on_failure| Settings {
        strategy: Strategy::Adaptive,
        on_failure,
        learning,
        plan_memory: PlanMemory::Off,
        pei_threshold: 0.0,
        ..own.clone()
    };
    let by_rule = |learning| {
        move |(name, rule)| (Some(format!("on_failure = {name}")), baseline(learning, rule))
    };
    let [weigh, replan, retry] =
        [("weigh", OnFailure::Weigh), ("replan", OnFailure::Replan), ("retry", OnFailure::Retry)];
    let ablated = |plan_memory, pei_threshold| {
        vec![(None, Settings { plan_memory, pei_threshold, ..own.clone() })]
    };
    match contender {
        Contender::Static => [100, 25, 8, 4, 2, 1]
            .map(|max_retries| {
                let settings =
                    Settings { max_retries, ..baseline(Learning::Off, OnFailure::Retry) };
                (Some(format!("max_retries = {max_retries}")), settings)
            })
            .into(),
        Contender::Replan => [weigh, replan].map(by_rule(Learning::Off)).into(),
        Contender::Episodic => {
            [weigh, replan, retry].map(by_rule(Learning::BetweenEpisodes)).into()
        }
        Contender::Memory => ablated(PlanMemory::Unfiltered, 0.0),
        Contender::MemoryFilter => ablated(PlanMemory::Filtered, 0.0),
        Contender::MemoryPei => ablated(PlanMemory::Unfiltered, own.pei_threshold),
        Contender::Full | Contender::FullLmin | Contender::Oracle => vec![(None, own.clone())],
    }
}
