//! Judges states by finished cost partitions: the sum of each one's tables, and the best of those.

use super::{factors::Factors, projection::Pattern};
use crate::lists::Lists;

/// Tables of distances under costs that add up to no more than the real ones.
#[derive(Clone, Debug, Default)]
pub struct Partition {
    /// Each table's pattern, and where it starts in `distances`.
    tables: Vec<(Pattern, usize)>,
    /// Rounded down, to halve what the cache must hold.
    distances: Vec<f32>,
    /// For each factor, the tables that it is in, each with its stride there.
    by_factor: Lists<(u32, u32)>,
}

impl Partition {
    pub fn add(&mut self, pattern: &Pattern, distances: &[f64]) {
        let known = self.tables.iter().find(|(known, _)| known == pattern).map(|&(_, start)| start);
        let start = known.unwrap_or_else(|| {
            self.tables.push((pattern.clone(), self.distances.len()));
            self.distances.resize(self.distances.len() + distances.len(), 0.0);
            self.distances.len() - distances.len()
        });
        for (entry, distance) in self.distances[start..].iter_mut().zip(distances) {
            let sum = f64::from(*entry) + distance;
            *entry =
                if f64::from(sum as f32) > sum { (sum as f32).next_down() } else { sum as f32 };
        }
    }

    pub fn finish(&mut self, factors: &Factors) {
        let members = (0..).zip(&self.tables).flat_map(|(table, (pattern, _))| {
            pattern.0.iter().map(move |&(factor, stride)| (factor, (table, stride)))
        });
        self.by_factor = Lists::grouped(factors.all.len(), members);
    }

    pub fn estimate(&self, values: &[u32]) -> f64 {
        self.tables
            .iter()
            .map(|(pattern, start)| f64::from(self.distances[start + pattern.index(values)]))
            .sum()
    }

    pub fn ticks(&self) -> u64 {
        2 * self.tables.len() as u64 + self.by_factor.items().len() as u64
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.distances[..])
    }
}

#[derive(Clone, Debug)]
pub struct Partitions {
    pub factors: Factors,
    pub all: Vec<Partition>,
}

/// What is known of the state last reviewed, from which its children's estimates follow.
#[derive(Clone, Debug, Default)]
pub struct Lookup {
    values: Vec<u32>,
    best: usize,
    estimate: f64,
    /// Where the state is in each table of the best partition.
    places: Vec<u32>,
    /// Scratch: how far a child is from there. All zero between calls.
    shifts: Vec<u32>,
    shifted: Vec<u32>,
}

impl Lookup {
    #[inline]
    pub fn review(
        &mut self,
        partitions: &Partitions,
        state: &[u64],
        slack: f64,
        ticks: &mut u64,
    ) -> f64 {
        partitions.factors.values(state, &mut self.values);
        *ticks += self.values.len() as u64;
        (self.best, self.estimate) = (0, 0.0);
        for (index, partition) in partitions.all.iter().enumerate() {
            let estimate = partition.estimate(&self.values);
            *ticks += partition.ticks();
            if estimate > slack {
                return estimate;
            }
            if estimate > self.estimate {
                (self.best, self.estimate) = (index, estimate);
            }
        }
        self.places.clear();
        if let Some(best) = partitions.all.get(self.best) {
            self.places.extend(
                best.tables
                    .iter()
                    .map(|(pattern, start)| (start + pattern.index(&self.values)) as u32),
            );
            self.shifts.resize(self.places.len(), 0);
        }
        self.estimate
    }

    /// The estimate of the best partition for a child of the state, by this operator.
    #[inline]
    pub fn after(
        &mut self,
        partitions: &Partitions,
        op: usize,
        child: &[u64],
        ticks: &mut u64,
    ) -> f64 {
        let Some(best) = partitions.all.get(self.best) else { return 0.0 };
        for &factor in partitions.factors.moved.get(op) {
            let step = partitions.factors.all[factor as usize]
                .value(child)
                .wrapping_sub(self.values[factor as usize]);
            for &(table, stride) in best.by_factor.get(factor as usize) {
                self.shifts[table as usize] =
                    self.shifts[table as usize].wrapping_add(step.wrapping_mul(stride));
                self.shifted.push(table);
            }
        }
        *ticks += 3 * self.shifted.len() as u64;
        let mut estimate = self.estimate;
        for table in self.shifted.drain(..) {
            let (place, shift) =
                (self.places[table as usize], std::mem::take(&mut self.shifts[table as usize]));
            estimate += f64::from(best.distances[place.wrapping_add(shift) as usize])
                - f64::from(best.distances[place as usize]);
        }
        // The differences are rounded, and must not make a goal look distant.
        if estimate > self.estimate * 1e-9 { estimate } else { 0.0 }
    }
}
