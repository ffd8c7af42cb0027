//! The questions that a case base answers.

use serde::Serialize;

use crate::tally::Evidence;
use crate::{Attempt, Case, CaseBase, Situation, Tally, Time};

/// A case found for its likeness to a situation.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Neighbour {
    /// From 0 to 1.
    pub similarity: f64,
    /// The case.
    pub case: Case,
}

/// The cases that the last embedding led to. Passing it to [`CaseBase::tally`] for one action
/// after another saves finding them again.
#[derive(Clone, Debug, Default)]
pub struct Related {
    /// The fingerprints of the base and the embedding.
    asked: Option<(u64, u64)>,
    /// Each with its number among all cases ever recorded.
    cases: Vec<(u64, Case)>,
}

impl CaseBase {
    /// The `count` whole cases most like a situation, the closest first and the newer of equals.
    ///
    /// Given an action, only cases in which it succeeded or failed are found, and the features of
    /// those attempts count. Given an embedding, only cases within its least cosine are found.
    pub fn nearest<'a>(
        &self,
        situation: impl Into<Situation<'a>>,
        action: Option<&str>,
        count: usize,
    ) -> Vec<Neighbour> {
        let situation = situation.into();
        let similarity = self.similarity.of_all_features();
        let comparison = similarity.prepare(situation, &self.scales);
        let ordinals: Box<dyn DoubleEndedIterator<Item = u64>> = match self.by_embedding(situation)
        {
            Some(ordinals) => Box::new(ordinals.into_iter()),
            None => Box::new(self.log.ordinals()),
        };
        let (mut found, mut perfect, mut case) = (Vec::new(), 0, Case::default());
        for ordinal in ordinals.rev() {
            if perfect == count {
                break;
            }
            self.log.read(ordinal, &mut case);
            let similarity = match action {
                None => Some(comparison.to((&case.context).into())),
                Some(action) => {
                    outcomes(&case, action).map(|(own, _)| comparison.to(own)).reduce(f64::max)
                }
            };
            perfect += usize::from(similarity == Some(1.0));
            found.extend(similarity.map(|similarity| (similarity, ordinal)));
        }
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        let unpack = |(similarity, ordinal)| Neighbour { similarity, case: self.log.get(ordinal) };
        found.into_iter().take(count).map(unpack).collect()
    }

    /// An action's outcomes, weighted by their likeness to a situation and by their age at `now`.
    ///
    /// With an embedding, they come from the whole cases that are close to it. Otherwise they come
    /// from the summaries, and are `None` unless [`keep_summaries`](Self::keep_summaries) is on.
    pub fn tally(
        &self,
        action: &str,
        situation: Situation<'_>,
        now: Time,
        related: &mut Related,
    ) -> Option<Tally> {
        let embedding = self.similarity.embedding(situation).filter(|_| !self.vectors.is_empty());
        if embedding.is_none() && self.summaries.is_none() {
            return None;
        }
        let comparison = self.similarity.prepare(situation, &self.scales);
        let mut pieces = Vec::new();
        if let Some((name, embedding, _)) = embedding {
            let asked = Some((self.fingerprint(), name.fingerprint() ^ embedding.fingerprint()));
            if std::mem::replace(&mut related.asked, asked) != asked {
                let ordinals = self.by_embedding(situation).unwrap_or_default().into_iter();
                related.cases = ordinals.map(|n| (self.number(n), self.log.get(n))).collect();
            }
            for (number, case) in &related.cases {
                let piece = |(own, won)| (comparison.to(own), Evidence::new(case.at, won, *number));
                pieces.extend(outcomes(case, action).map(piece));
            }
        } else {
            for group in self.summaries.as_ref()?.of(action) {
                let similarity = comparison.to((&group.situation).into());
                pieces.extend(group.slices.iter().map(|slice| (similarity, *slice)));
            }
        }
        Some(Tally::of(pieces, self.forgetting, now, self.recorded()))
    }

    /// Whether [`tally`](Self::tally) can give anything.
    #[doc(hidden)]
    pub fn can_tally(&self) -> bool {
        self.summaries.is_some() || !self.vectors.is_empty()
    }

    /// Whether summaries are being kept.
    pub fn has_summaries(&self) -> bool {
        self.summaries.is_some()
    }

    /// The similarity of a recorded situation to a query.
    pub fn likeness<'a>(
        &self,
        query: impl Into<Situation<'a>>,
        to: impl Into<Situation<'a>>,
    ) -> f64 {
        self.similarity.of_all_features().prepare(query.into(), &self.scales).to(to.into())
    }

    fn by_embedding(&self, situation: Situation<'_>) -> Option<Vec<u64>> {
        let (name, embedding, min_cosine) = self.similarity.embedding(situation)?;
        Some(self.vectors.search(name, embedding, min_cosine, self.log.ordinals().start))
    }
}

/// The situation of each attempt at an action that worked or failed, and which it did.
fn outcomes<'a>(case: &'a Case, action: &'a str) -> impl Iterator<Item = (Situation<'a>, bool)> {
    let own = case.attempts.iter().filter(move |attempt| attempt.action == action);
    own.filter_map(|Attempt { features, outcome, .. }| {
        Some((Situation { context: &case.context, features }, outcome.succeeded()?))
    })
}
