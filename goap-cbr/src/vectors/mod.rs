//! Finds the cases whose embeddings point the same way as a query's.

#[cfg(feature = "hnsw")]
mod graph;

use std::collections::VecDeque;

use foldhash::HashMap;

use crate::embedding::dot;
use crate::{CaseRef, Embedding, Feature, Name};

/// A search returns cases from at most this many of the closest distinct vectors.
const MAX_VECTORS: usize = 1024;
const MAX_CASES: usize = 4096;

/// One space for each name and length of embedding.
#[derive(Clone, Debug, Default)]
pub(crate) struct Vectors {
    spaces: HashMap<(Name, usize), Space>,
}

/// Equal vectors are merged, which the graph needs for its recall.
#[derive(Clone, Debug, Default)]
struct Space {
    /// The distinct vectors, scaled to length 1, end to end.
    units: Vec<f32>,
    /// For each, the ordinals of its newest cases, the newest first.
    cases: Vec<VecDeque<u64>>,
    by_fingerprint: HashMap<u64, usize>,
    #[cfg(feature = "hnsw")]
    graph: graph::Graph,
}

impl Vectors {
    pub(crate) fn is_empty(&self) -> bool {
        self.spaces.is_empty()
    }

    pub(crate) fn add(&mut self, ordinal: u64, case: CaseRef<'_>) {
        let own = case.attempts.iter().flat_map(|attempt| attempt.features.iter());
        for (name, value) in case.context.iter().chain(own) {
            if let Feature::Embedding(embedding) = value
                && let Some(unit) = embedding.unit()
            {
                let space = self.spaces.entry((name.clone(), unit.len())).or_default();
                space.add(ordinal, value.fingerprint(), unit);
            }
        }
    }

    /// Lets each graph take a step toward covering its space.
    #[cfg(feature = "hnsw")]
    pub(crate) fn link(&mut self) {
        for ((_, length), space) in &mut self.spaces {
            space.graph.grow(&space.units, *length);
        }
    }

    /// The ordinals, from `first` on, of the cases within `min_cosine` of the query.
    pub(crate) fn search(
        &self,
        name: &Name,
        query: &Embedding,
        min_cosine: f32,
        first: u64,
    ) -> Vec<u64> {
        let space = self.spaces.get(&(name.clone(), query.vector().len()));
        let (Some(space), Some(query)) = (space, query.unit()) else { return Vec::new() };
        let mut close = space.within(&query.collect::<Vec<_>>(), min_cosine - 1e-6);
        close.retain(|&(_, vector)| space.cases[vector].front().is_some_and(|&new| new >= first));
        if close.len() > MAX_VECTORS {
            close.select_nth_unstable_by(MAX_VECTORS, |a, b| {
                b.0.total_cmp(&a.0).then(a.1.cmp(&b.1))
            });
            close.truncate(MAX_VECTORS);
        }
        let each = MAX_CASES / close.len().max(1);
        let cases = close.iter().flat_map(|&(_, vector)| space.cases[vector].iter().take(each));
        let mut ordinals: Vec<_> = cases.copied().filter(|&ordinal| ordinal >= first).collect();
        ordinals.sort_unstable();
        ordinals.dedup();
        ordinals
    }
}

impl Space {
    fn add(&mut self, ordinal: u64, fingerprint: u64, unit: impl Iterator<Item = f32>) {
        let index = *self.by_fingerprint.entry(fingerprint).or_insert_with(|| {
            self.units.extend(unit);
            self.cases.push(VecDeque::with_capacity(1));
            self.cases.len() - 1
        });
        let cases = &mut self.cases[index];
        if cases.front() != Some(&ordinal) {
            cases.truncate(MAX_CASES - 1);
            cases.push_front(ordinal);
        }
    }

    /// Cosines and indices of the vectors that are close enough.
    fn within(&self, query: &[f32], min_cosine: f32) -> Vec<(f32, usize)> {
        #[cfg(feature = "hnsw")]
        let (mut close, searched) = self.graph.within(query, min_cosine).unwrap_or_default();
        #[cfg(not(feature = "hnsw"))]
        let (mut close, searched) = (Vec::new(), 0);
        let rest = self.units[searched * query.len()..].chunks_exact(query.len()).zip(searched..);
        let cosines = rest.map(|(unit, index)| (dot(query, unit), index));
        close.extend(cosines.filter(|&(cosine, _)| cosine >= min_cosine));
        close
    }
}
