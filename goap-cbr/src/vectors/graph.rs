//! An HNSW graph over the first vectors of a space. It is never saved, since it can be rebuilt.

use std::fmt;

use hnsw_rs::prelude::{Distance, Hnsw};

use crate::feature::dot;

const LINKS: usize = 16;
const LAYERS: usize = 16;
const BUILD_BEAM: usize = 100;
/// Each new case links this many vectors, so that the graph catches up without a long pause.
const PACE: usize = 4;
/// The numbers of neighbours to ask for, until one of them is too far.
const BEAMS: [usize; 3] = [128, 512, 2048];

/// A scan takes time in proportion to the vectors, and the graph in proportion to its beam. These
/// are the measured prices of one vector in each.
fn graph_wins(vectors: usize, length: usize, beam: usize) -> bool {
    vectors * (length + 4) > beam * 24 * (length + 400)
}

struct Angle;

impl Distance<f32> for Angle {
    fn eval(&self, a: &[f32], b: &[f32]) -> f32 {
        // The graph asserts that distances are not negative.
        (1.0 - dot(a, b)).max(0.0)
    }
}

#[derive(Default)]
pub(super) struct Graph {
    hnsw: Option<Hnsw<'static, f32, Angle>>,
    linked: usize,
}

impl Graph {
    pub(super) fn grow(&mut self, units: &[f32], length: usize) {
        let vectors = units.len() / length;
        if !graph_wins(vectors, length, 2 * BEAMS[0]) {
            return;
        }
        let hnsw = self.hnsw.get_or_insert_with(|| {
            let mut hnsw = Hnsw::new(LINKS, vectors, LAYERS, BUILD_BEAM, Angle);
            hnsw.set_keeping_pruned(true);
            hnsw
        });
        for unit in units[self.linked * length..].chunks_exact(length).take(PACE) {
            hnsw.insert_slice((unit, self.linked));
            self.linked += 1;
        }
    }

    /// The close vectors and the number searched, or `None` if a scan is quicker.
    pub(super) fn within(
        &self,
        query: &[f32],
        min_cosine: f32,
    ) -> Option<(Vec<(f32, usize)>, usize)> {
        let hnsw = self.hnsw.as_ref()?;
        BEAMS.iter().take_while(|&&beam| graph_wins(self.linked, query.len(), beam)).find_map(
            |&beam| {
                let found = hnsw.search(query, beam, beam).into_iter();
                let cosines = found.map(|neighbour| (1.0 - neighbour.distance, neighbour.d_id));
                let close: Vec<_> = cosines.filter(|&(cosine, _)| cosine >= min_cosine).collect();
                // Recall is high only while the beam has room to spare.
                let complete = close.len() <= beam / 2 || beam > super::MAX_VECTORS;
                complete.then_some((close, self.linked))
            },
        )
    }
}

/// A copy starts again, as a loaded case base does.
impl Clone for Graph {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Graph({} vectors)", self.linked)
    }
}
