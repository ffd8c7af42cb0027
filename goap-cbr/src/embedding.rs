use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::hash;

/// A vector that stands for a meaning. Clones share their numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<f32>", into = "Vec<f32>")]
pub struct Embedding(Arc<Measured>);

/// Behind one pointer, so that an embedding makes no other feature larger.
#[derive(Debug, PartialEq)]
struct Measured {
    fingerprint: u64,
    norm: f32,
    vector: Box<[f32]>,
}

impl Embedding {
    /// The numbers as they were given.
    pub fn vector(&self) -> &[f32] {
        &self.0.vector
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.0.norm.is_finite()
    }

    /// The vector scaled to length 1, unless it is zero.
    pub(crate) fn unit(&self) -> Option<impl ExactSizeIterator<Item = f32>> {
        self.0.norm.is_normal().then(|| self.0.vector.iter().map(|x| x / self.0.norm))
    }

    /// The cosine of the angle between two vectors; 0 if either is zero or their lengths differ.
    pub fn cosine(&self, other: &Self) -> f32 {
        let norms = self.0.norm * other.0.norm;
        if self.0.vector.len() != other.0.vector.len() || !norms.is_normal() {
            return 0.0;
        }
        (dot(&self.0.vector, &other.0.vector) / norms).clamp(-1.0, 1.0)
    }
}

impl From<Vec<f32>> for Embedding {
    fn from(vector: Vec<f32>) -> Self {
        let fingerprint = vector.iter().map(|x| u64::from(x.to_bits())).fold(4, hash::mix);
        let norm = dot(&vector, &vector).sqrt();
        Self(Arc::new(Measured { fingerprint, norm, vector: vector.into() }))
    }
}

impl From<Embedding> for Vec<f32> {
    fn from(embedding: Embedding) -> Self {
        embedding.0.vector.to_vec()
    }
}

/// Eight running sums, which the compiler keeps in vector registers.
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}
