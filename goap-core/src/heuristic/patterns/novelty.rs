//! Tells the states that bring something new from those that only shuffle the old
//! (Lipovetzky and Geffner, 2017). It leads a greedy search off the heuristic's plateaus.

use foldhash::HashSet;

use super::Partitions;

/// Past this, what was seen is forgotten, which only makes more states count as new.
const MAX_SEEN: usize = 1 << 16;

#[derive(Clone, Debug, Default)]
pub struct Novelty {
    seen: HashSet<(u32, u32, u32, u32)>,
}

impl Novelty {
    /// Whether the operator gave a factor a value that no state has had with this estimate and
    /// as many unmet goals.
    pub fn is_new(
        &mut self,
        partitions: &Partitions,
        op: usize,
        child: &[u64],
        estimate: f64,
    ) -> bool {
        if self.seen.len() > MAX_SEEN {
            self.seen.clear();
        }
        let factors = &partitions.factors;
        let unmet = factors
            .all
            .iter()
            .filter(|factor| factor.goal.get(factor.value(child) as usize) == Some(&false));
        let (unmet, level) = (unmet.count() as u32, (estimate as f32).to_bits());
        let before = self.seen.len();
        let moved = factors.moved.get(op).iter();
        self.seen.extend(
            moved.map(|&factor| (unmet, level, factor, factors.all[factor as usize].value(child))),
        );
        self.seen.len() > before
    }
}
