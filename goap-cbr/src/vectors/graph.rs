//! An HNSW graph over the first vectors of a space. It is never saved, since it can be rebuilt.
//!
//! Recall depends on the data, and tight clusters can halve it. So the graph is checked against a
//! scan as it grows, and a beam is used only while it finds what the scan does.

use std::fmt;

use hnsw_rs::prelude::{Distance, Hnsw};

use crate::embedding::dot;

const LINKS: usize = 48;
const LAYERS: usize = 16;
const BUILD_BEAM: usize = 100;
/// Each new case links this many vectors, so that the graph catches up without a long pause.
const PACE: usize = 4;
/// The numbers of neighbours to ask for, until one of them is too far.
const BEAMS: [usize; 3] = [128, 512, 2048];

/// One vector in this many is first used as a query, to check the graph.
const AUDIT_EVERY: usize = 64;
const AUDIT_COSINE: f32 = 0.87;
/// The recall that a beam must show, with a margin over the 0.95 that is promised.
const MIN_RECALL: f32 = 0.97;

/// A scan takes time in proportion to the vectors, and the graph in proportion to its beam. These
/// are the rough prices of one vector in each.
fn graph_wins(vectors: usize, length: usize, beam: usize) -> bool {
    vectors * (length + 4) > beam * 150 * (length + 400)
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
    /// For each beam, the recent mean share of close vectors that it found.
    recalls: [f32; BEAMS.len()],
    audits: u32,
}

impl Graph {
    pub(super) fn grow(&mut self, units: &[f32], length: usize) {
        if graph_wins(units.len() / length, length, BEAMS[0]) {
            self.link_next(units, length);
        }
    }

    fn link_next(&mut self, units: &[f32], length: usize) {
        let vectors = units.len() / length;
        let hnsw = self.hnsw.get_or_insert_with(|| {
            let mut hnsw = Hnsw::new(LINKS, vectors, LAYERS, BUILD_BEAM, Angle);
            hnsw.set_keeping_pruned(true);
            hnsw
        });
        for unit in units[self.linked * length..].chunks_exact(length).take(PACE) {
            if self.linked.is_multiple_of(AUDIT_EVERY) {
                let linked = units[..self.linked * length].chunks_exact(length);
                let wanted = linked.filter(|other| dot(unit, other) >= AUDIT_COSINE).count();
                self.audits += u32::from(wanted > 0);
                for (recall, beam) in self.recalls.iter_mut().zip(BEAMS).filter(|_| wanted > 0) {
                    let found = close(hnsw, unit, beam, AUDIT_COSINE).len();
                    let share = (found as f32 / wanted.min(beam) as f32).min(1.0);
                    *recall += (share - *recall) / self.audits.min(100) as f32;
                }
            }
            hnsw.insert_slice((unit, self.linked));
            self.linked += 1;
        }
    }

    /// The close vectors and the number searched, or `None` if a scan is quicker or surer.
    pub(super) fn within(
        &self,
        query: &[f32],
        min_cosine: f32,
    ) -> Option<(Vec<(f32, usize)>, usize)> {
        let hnsw = self.hnsw.as_ref()?;
        let fit = |&(beam, recall): &(usize, f32)| {
            recall >= MIN_RECALL && graph_wins(self.linked, query.len(), beam)
        };
        let found = BEAMS.into_iter().zip(self.recalls).filter(fit).find_map(|(beam, _)| {
            let found = close(hnsw, query, beam, min_cosine);
            // Recall is high only while the beam has room to spare.
            (found.len() <= beam / 2 || beam > super::MAX_VECTORS).then_some(found)
        })?;
        // Finding nothing may mean that the search went astray.
        (!found.is_empty()).then_some((found, self.linked))
    }
}

fn close(
    hnsw: &Hnsw<'_, f32, Angle>,
    query: &[f32],
    beam: usize,
    min_cosine: f32,
) -> Vec<(f32, usize)> {
    let found = hnsw.search(query, beam, beam).into_iter();
    let cosines = found.map(|neighbour| (1.0 - neighbour.distance, neighbour.d_id));
    cosines.filter(|&(cosine, _)| cosine >= min_cosine).collect()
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

/// A base grows a graph only at tens of thousands of vectors, so this builds one directly.
#[cfg(test)]
#[test]
fn a_graph_finds_what_a_scan_does_and_gives_way_while_it_is_small() {
    const COUNT: usize = 200;
    let on_a_circle = |index| {
        let angle = std::f32::consts::TAU * (index * 77 % COUNT) as f32 / COUNT as f32;
        [angle.cos(), angle.sin()]
    };
    let (units, mut graph): (Vec<_>, _) =
        ((0..COUNT).flat_map(on_a_circle).collect(), Graph::default());
    (0..COUNT / PACE).for_each(|_| graph.link_next(&units, 2));
    assert_eq!((graph.linked, graph.audits), (COUNT, 3));
    assert!(graph.recalls.iter().all(|&recall| recall > 0.8), "{:?}", graph.recalls);

    let query = [0.6, 0.8];
    let is_close = |index: &usize| dot(&query, &on_a_circle(*index)) >= 0.9;
    let found = close(graph.hnsw.as_ref().unwrap(), &query, BEAMS[0], 0.9);
    assert!(found.iter().all(|(_, index)| is_close(index)));
    assert!(10 * found.len() >= 9 * (0..COUNT).filter(is_close).count());
    assert!(graph.within(&query, 0.9).is_none());
}
