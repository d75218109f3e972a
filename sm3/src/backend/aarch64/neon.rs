//! NEON: four lanes. This module is compiled only for targets that always have NEON.

use crate::{
    Block,
    backend::LaneKernels,
    counter::CounterHash,
    lanes::{self, Lanes, counters},
    rounds::Word,
};
use core::{
    arch::{aarch64::*, asm},
    mem::transmute,
};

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
    counters::xor_into(vdupq_n_u32(0), hash, first, out);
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

    /// In assembly, because inside the majority the compiler would undo `vbslq_u32`.
    #[inline(always)]
    fn choose(mut self, y: Self, z: Self) -> Self {
        // SAFETY: the target has NEON, and the instruction touches only registers.
        unsafe {
            asm!(
                "bsl {0:v}.16b, {1:v}.16b, {2:v}.16b",
                inout(vreg) self,
                in(vreg) y,
                in(vreg) z,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        self
    }
}

impl Lanes<4> for uint32x4_t {
    #[inline(always)]
    fn with_words(self, words: [u32; 4]) -> Self {
        // SAFETY: any 16 bytes are a vector.
        unsafe { transmute::<[u32; 4], Self>(words) }
    }

    #[inline(always)]
    fn with_quads(self, quads: &[&[u8; 16]; 4], first: usize) -> Self {
        // SAFETY: any 16 bytes are a vector.
        unsafe { transmute::<[u8; 16], Self>(*quads[first]) }
    }

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        // SAFETY: a vector is 16 initialized bytes.
        unsafe { &*(&raw const *self).cast::<[u8; 16]>() }
    }

    #[inline(always)]
    fn swap_bytes(self) -> Self {
        // SAFETY: the target has NEON.
        unsafe { vreinterpretq_u32_u8(vrev32q_u8(vreinterpretq_u8_u32(self))) }
    }

    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        // SAFETY: the target has NEON.
        unsafe {
            let (ac, bd) = (vzipq_u32(a, c), vzipq_u32(b, d));
            let (low, high) = (vzipq_u32(ac.0, bd.0), vzipq_u32(ac.1, bd.1));
            [low.0, low.1, high.0, high.1]
        }
    }
}
