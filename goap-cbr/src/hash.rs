//! Hashes that are saved with a case base, so they never change between platforms or versions.

/// Folds a word into a running hash (the `SplitMix64` finaliser).
#[inline]
pub(crate) const fn mix(hash: u64, word: u64) -> u64 {
    let mut x = (hash.rotate_left(23) ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

pub(crate) fn of_text(text: &str) -> u64 {
    let word = |bytes: &[u8]| bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    text.as_bytes().chunks(8).fold(text.len() as u64, |hash, bytes| mix(hash, word(bytes)))
}
