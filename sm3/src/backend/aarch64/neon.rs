//! NEON: four lanes. This module is compiled only for targets that always have NEON.

use crate::{
    Block,
    backend::LaneKernels,
    counter::CounterHash,
    lanes::{self, Lanes},
    rounds::Word,
};
use core::{arch::aarch64::*, mem::transmute};

pub(super) const X4: LaneKernels = LaneKernels {
    width: 4,
    compress: compress_x4,
    counters: counters_x4,
};

#[target_feature(enable = "neon")]
fn compress_x4(states: &mut [[u8; 32]], runs: &[&[Block]]) {
    lanes::compress(vdupq_n_u32(0), states, runs);
}

#[target_feature(enable = "neon")]
fn counters_x4(hash: &CounterHash, first: u32, out: &mut [[u8; 32]]) {
    hash.xor_lanes(vdupq_n_u32(0), first, out);
}

/// Four big-endian words.
#[inline(always)]
pub(super) fn load(bytes: &[u8; 16]) -> uint32x4_t {
    // SAFETY: the target has NEON, and the pointer is to 16 bytes.
    unsafe { vreinterpretq_u32_u8(vrev32q_u8(vld1q_u8(bytes.as_ptr()))) }
}

#[inline(always)]
fn transpose([a, b, c, d]: [uint32x4_t; 4]) -> [uint32x4_t; 4] {
    // SAFETY: the target has NEON.
    unsafe {
        let (ac, bd) = (vzipq_u32(a, c), vzipq_u32(b, d));
        let (low, high) = (vzipq_u32(ac.0, bd.0), vzipq_u32(ac.1, bd.1));
        [low.0, low.1, high.0, high.1]
    }
}

impl Word for uint32x4_t {
    #[inline(always)]
    fn splat(self, value: u32) -> Self {
        // SAFETY: the target has NEON.
        unsafe { vdupq_n_u32(value) }
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        unsafe { vaddq_u32(self, other) }
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        unsafe { veorq_u32(self, other) }
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        unsafe { vandq_u32(self, other) }
    }

    #[inline(always)]
    fn rotl(self, bits: u32) -> Self {
        // SAFETY: the target has NEON.
        unsafe {
            let left = vshlq_u32(self, vdupq_n_s32(bits as i32));
            vorrq_u32(left, vshlq_u32(self, vdupq_n_s32(bits as i32 - 32)))
        }
    }

    #[inline(always)]
    fn choose(self, y: Self, z: Self) -> Self {
        // SAFETY: the target has NEON.
        unsafe { vbslq_u32(self, y, z) }
    }
}

impl Lanes<4> for uint32x4_t {
    #[inline(always)]
    fn with_words(self, words: [u32; 4]) -> Self {
        // SAFETY: any 16 bytes are a vector.
        unsafe { transmute::<[u32; 4], Self>(words) }
    }

    #[inline(always)]
    fn words(&self) -> &[u32; 4] {
        // SAFETY: the array has the vector's size and no stricter alignment.
        unsafe { &*(&raw const *self).cast() }
    }

    #[inline(always)]
    fn load_quads(self, [a, b, c, d]: [&[u8; 16]; 4]) -> [Self; 4] {
        transpose([load(a), load(b), load(c), load(d)])
    }

    #[inline(always)]
    fn store_quads(vectors: [Self; 4]) -> [[u8; 16]; 4] {
        let mut quads = [[0; 16]; 4];
        for (quad, row) in quads.iter_mut().zip(transpose(vectors)) {
            // SAFETY: the target has NEON, and the pointer is to 16 bytes.
            unsafe { vst1q_u8(quad.as_mut_ptr(), vrev32q_u8(vreinterpretq_u8_u32(row))) };
        }
        quads
    }
}
