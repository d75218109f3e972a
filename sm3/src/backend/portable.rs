//! Plain Rust, for every target.

use super::{Kernels, LaneKernels};
use crate::{
    Block,
    counter::CounterHash,
    lanes::{self, Lanes},
    rounds::{self, Word, to_bytes, to_words},
};
use core::array::from_fn;

/// Lanes pay only where the compiler has vectors to put them in. Elsewhere they would cost flash
/// and stack for nothing.
const HAS_VECTORS: bool = cfg!(any(
    target_feature = "sse2",
    target_feature = "neon",
    target_feature = "simd128",
    target_feature = "lsx",
));

const X4: LaneKernels = LaneKernels {
    width: 4,
    compress: compress_x4,
    counters: counters_x4,
};

pub(super) const PORTABLE: Kernels = Kernels {
    name: "portable",
    supported: || true,
    compress,
    serial: 2,
    lanes: if HAS_VECTORS { &[X4] } else { &[] },
};

pub(super) fn compress(state: &mut [u32; 8], blocks: &[Block]) {
    let mut w = [0; 68];
    for block in blocks {
        w[..16].copy_from_slice(&to_words::<16>(block));
        rounds::compress(state, &mut w);
    }
}

fn compress_x4(states: &mut [[u8; 32]], runs: &[&[Block]]) {
    lanes::compress([0; 4], states, runs);
}

fn counters_x4(hash: &CounterHash, first: u32, out: &mut [[u8; 32]]) {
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
        from_fn(|i| self[i].wrapping_add(other[i]))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        from_fn(|i| self[i] ^ other[i])
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        from_fn(|i| self[i] & other[i])
    }

    #[inline(always)]
    fn rotl(self, bits: u32) -> Self {
        from_fn(|i| self[i].rotate_left(bits))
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
    fn load_quads(self, quads: [&[u8; 16]; 4]) -> [Self; 4] {
        let rows = quads.map(|quad| to_words::<4>(quad));
        from_fn(|j| from_fn(|i| rows[i][j]))
    }

    #[inline(always)]
    fn store_quads(vectors: [Self; 4]) -> [[u8; 16]; 4] {
        from_fn(|i| to_bytes(&vectors.map(|vector| vector[i])))
    }
}
