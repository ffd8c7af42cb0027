//! The queue of Dijkstra's algorithm: a radix heap, as keys never fall below the last one taken.

/// Bits of floats that are not negative sort as the floats do.
#[derive(Clone, Debug)]
pub struct Queue {
    last: u64,
    /// Items whose key is `last`.
    equal: Vec<u32>,
    /// By the highest bit in which the key differs from `last`.
    buckets: [Vec<(u64, u32)>; 64],
    occupied: u64,
}

impl Default for Queue {
    fn default() -> Self {
        Self {
            last: 0,
            equal: Vec::new(),
            buckets: std::array::from_fn(|_| Vec::new()),
            occupied: 0,
        }
    }
}

impl Queue {
    pub fn clear(&mut self) {
        crate::bits::ones(self.occupied).for_each(|bucket| self.buckets[bucket].clear());
        self.equal.clear();
        (self.last, self.occupied) = (0, 0);
    }

    #[inline]
    pub fn push(&mut self, key: f64, item: u32) {
        self.file(key.to_bits(), item);
    }

    #[inline]
    fn file(&mut self, key: u64, item: u32) {
        match (key ^ self.last).checked_ilog2() {
            None => self.equal.push(item),
            Some(bucket) => {
                self.buckets[bucket as usize].push((key, item));
                self.occupied |= 1 << bucket;
            }
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(f64, u32)> {
        if self.equal.is_empty() {
            self.refill()?;
        }
        Some((f64::from_bits(self.last), self.equal.pop()?))
    }

    fn refill(&mut self) -> Option<()> {
        let bucket = crate::bits::ones(self.occupied).next()?;
        self.occupied &= !(1 << bucket);
        let mut items = std::mem::take(&mut self.buckets[bucket]);
        self.last = items.iter().map(|&(key, _)| key).min()?;
        for (key, item) in items.drain(..) {
            self.file(key, item);
        }
        self.buckets[bucket] = items;
        Some(())
    }
}
