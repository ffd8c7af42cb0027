//! Each action's outcomes, merged by situation, so that a weighted rate needs no scan of the cases.

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::scales::Scales;
use crate::tally::{Evidence, Forgetting};
use crate::{Context, Decay, Feature, Name, Similarity, Situation, Time};

/// Up to this many distinct situations an action, the summaries are exact.
const MAX_GROUPS: usize = 256;
/// Up to this many distinct times a group, linear and step decay are exact.
const MAX_SLICES: usize = 64;
/// A situation less alike than this to every group takes the place of the lightest.
const NOVEL: f64 = 0.5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Summaries {
    actions: IndexMap<Name, Vec<Group>, FixedState>,
    /// The features of the situation being added that take part in comparisons.
    #[serde(skip)]
    compared: Context,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Group {
    pub situation: Context,
    /// In order of time.
    pub slices: Vec<Evidence>,
}

impl Summaries {
    pub(crate) fn of(&self, action: &str) -> &[Group] {
        self.actions.get(action).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn add(
        &mut self,
        (action, situation): (&Name, Situation<'_>),
        evidence: Evidence,
        (similarity, scales): (&Similarity, &Scales),
        forgetting: Forgetting,
    ) {
        let compared = &mut self.compared;
        compared.clear();
        compared.extend(situation.iter().filter(|(name, value)| {
            !matches!(value, Feature::Embedding(_)) && similarity.rule(name, value).is_some()
        }));
        let groups = self.actions.entry(action.clone()).or_default();
        let closest = |groups: &[Group], situation: &Context| {
            let comparison = similarity.prepare(situation.into(), scales);
            let likenesses = groups.iter().map(|group| comparison.to((&group.situation).into()));
            likenesses.enumerate().max_by(|a, b| a.1.total_cmp(&b.1))
        };
        let mut home = groups.iter().position(|group| group.situation == *compared);
        if home.is_none() && groups.len() >= MAX_GROUPS {
            home = closest(groups, compared).filter(|found| found.1 >= NOVEL).map(|found| found.0);
            let weights = groups.iter().map(|group| group.weight(evidence.at, forgetting));
            if home.is_none()
                && let Some((lightest, _)) = weights.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))
            {
                let gone = groups.swap_remove(lightest);
                if let Some((heir, _)) = closest(groups, &gone.situation) {
                    gone.slices.into_iter().for_each(|slice| groups[heir].add(slice, forgetting));
                }
            }
        }
        match home {
            Some(home) => groups[home].add(evidence, forgetting),
            None => groups.push(Group { situation: compared.clone(), slices: vec![evidence] }),
        }
    }
}

impl Group {
    fn weight(&self, at: Time, forgetting: Forgetting) -> f64 {
        self.slices.iter().map(|slice| slice.tries * forgetting.weight(slice.at, at)).sum()
    }

    fn add(&mut self, new: Evidence, forgetting: Forgetting) {
        let slices = &mut self.slices;
        let displaced = forgetting.displacement(new.tries);
        for slice in slices.iter_mut() {
            *slice = slice.scaled(displaced);
        }
        slices.insert(slices.partition_point(|slice| slice.at <= new.at), new);
        let newest = slices[slices.len() - 1].at;
        if matches!(forgetting.by_age, None | Some((Decay::Exponential, _))) {
            // An exponential ages all evidence alike from here on, so one slice is exact.
            let aged =
                slices.drain(..).map(|slice| slice.scaled(forgetting.weight(slice.at, newest)));
            let merged = aged.reduce(Evidence::plus);
            slices.extend(merged.map(|merged| Evidence { at: newest, ..merged }));
            return;
        }
        slices.retain(|slice| forgetting.weight(slice.at, newest) > 0.0);
        let blur = |[a, b]: &[Evidence; 2]| b.at.seconds_since(a.at) * (a.tries + b.tries);
        if slices.len() > MAX_SLICES
            && let Some((index, _)) =
                slices.array_windows().map(blur).enumerate().min_by(|a, b| a.1.total_cmp(&b.1))
        {
            slices[index] = slices[index].plus(slices[index + 1]);
            slices.remove(index + 1);
        }
    }
}
