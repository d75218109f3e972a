//! Plain Rust, for every target.

use crate::{
    Block,
    counter::CounterHash,
    lanes::{self, Lanes},
    rounds::{self, Word, to_bytes, to_words},
};

pub(super) fn compress(state: &mut [u32; 8], blocks: &[Block]) {
    let mut w = [0; 68];
    for block in blocks {
        w[..16].copy_from_slice(&to_words::<16>(block));
        rounds::compress(state, &mut w);
    }
}

pub(super) fn compress_x4(states: &mut [[u8; 32]], runs: &[&[Block]]) {
    lanes::compress([0; 4], states, runs);
}

pub(super) fn counters_x4(hash: &CounterHash, first: u32, out: &mut [[u8; 32]]) {
    hash.xor_lanes([0; 4], first, out);
}

impl Word for u32 {
    #[inline(always)]
    fn splat(self, value: u32) -> Self {
        value
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self & other
    }

    #[inline(always)]
    fn rotl(self, bits: u32) -> Self {
        self.rotate_left(bits)
    }
}

/// Four lanes for the compiler to vectorize.
impl Word for [u32; 4] {
    #[inline(always)]
    fn splat(self, value: u32) -> Self {
        [value; 4]
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        core::array::from_fn(|i| self[i].wrapping_add(other[i]))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        core::array::from_fn(|i| self[i] ^ other[i])
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        core::array::from_fn(|i| self[i] & other[i])
    }

    #[inline(always)]
    fn rotl(self, bits: u32) -> Self {
        core::array::from_fn(|i| self[i].rotate_left(bits))
    }
}

impl Lanes<4> for [u32; 4] {
    #[inline(always)]
    fn with_words(self, words: [u32; 4]) -> Self {
        words
    }

    #[inline(always)]
    fn words(&self) -> &[u32; 4] {
        self
    }

    #[inline(always)]
    fn load(self, rows: [&[u8; 32]; 4]) -> [Self; 8] {
        let rows = rows.map(|row| to_words::<8>(row));
        core::array::from_fn(|j| rows.map(|row| row[j]))
    }

    #[inline(always)]
    fn store(vectors: [Self; 8]) -> [[u8; 32]; 4] {
        core::array::from_fn(|i| to_bytes(&vectors.map(|vector| vector[i])))
    }
}
