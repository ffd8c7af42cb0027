//! Small sets of indices, one bit each.

/// The positions of the set bits, lowest first.
#[inline]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize % 64);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

#[inline]
pub fn insert(set: &mut [u64], index: usize) {
    set[index / 64] |= 1 << (index % 64);
}

#[inline]
pub fn contains(set: &[u64], index: usize) -> bool {
    set[index / 64] >> (index % 64) & 1 == 1
}

#[inline]
pub fn count(set: &[u64]) -> u32 {
    set.iter().map(|word| word.count_ones()).sum()
}

#[inline]
pub fn union(set: &mut [u64], other: &[u64]) {
    set.iter_mut().zip(other).for_each(|(word, other)| *word |= other);
}

/// Rows of bit sets, all of one width.
#[derive(Clone, Debug, Default)]
pub struct Matrix {
    width: usize,
    words: Vec<u64>,
}

impl Matrix {
    pub fn new(rows: usize, columns: usize) -> Self {
        let width = columns.div_ceil(64);
        Self { width, words: vec![0; rows * width] }
    }

    /// `W` is the width in words where the caller knows it when compiled, or else 0.
    #[inline]
    pub fn row<const W: usize>(&self, row: usize) -> &[u64] {
        let width = known_or::<W>(self.width);
        &self.words[row * width..][..width]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [u64] {
        &mut self.words[row * self.width..][..self.width]
    }
}

/// Hot loops are compiled once for each common width `W`, and once with 0 for any width.
#[inline]
pub const fn known_or<const W: usize>(width: usize) -> usize {
    if W == 0 { width } else { W }
}
