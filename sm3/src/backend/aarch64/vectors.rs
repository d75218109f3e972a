//! NEON lanes. This module is compiled only for targets that always have NEON.

use crate::{lanes::vector::Lanes, rounds::Word};
use core::{
    arch::{aarch64::*, asm},
    array::from_fn,
    slice,
};

/// Reverses the bytes of each word.
#[inline(always)]
pub(super) fn swap_bytes(x: uint32x4_t) -> uint32x4_t {
    // SAFETY: the target has NEON.
    unsafe { vreinterpretq_u32_u8(vrev32q_u8(vreinterpretq_u8_u32(x))) }
}

/// `N` words in `K` = `N` / 4 registers.
#[derive(Clone, Copy)]
pub(super) struct Neon<const N: usize, const K: usize>([uint32x4_t; K]);

impl<const N: usize, const K: usize> Neon<N, K> {
    #[inline]
    #[target_feature(enable = "neon")]
    pub(super) fn zero() -> Self {
        Self([vdupq_n_u32(0); K])
    }
}

impl<const N: usize, const K: usize> Word for Neon<N, K> {
    #[inline(always)]
    fn splat(self, value: u32) -> Self {
        // SAFETY: the target has NEON.
        Self([unsafe { vdupq_n_u32(value) }; K])
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        Self(from_fn(|k| unsafe { vaddq_u32(self.0[k], other.0[k]) }))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        Self(from_fn(|k| unsafe { veorq_u32(self.0[k], other.0[k]) }))
    }

    /// In assembly, because the compiler would pick the slower `usra`.
    #[inline(always)]
    fn rotl<const BITS: u32>(mut self) -> Self {
        for x in &mut self.0 {
            // SAFETY: the target has NEON, and the instructions touch only registers.
            unsafe {
                asm!(
                    "shl {rotated:v}.4s, {x:v}.4s, {left}",
                    "sri {rotated:v}.4s, {x:v}.4s, {right}",
                    x = in(vreg) *x,
                    rotated = out(vreg) *x,
                    left = const BITS,
                    right = const 32 - BITS,
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
        }
        self
    }

    /// In assembly, because inside the majority the compiler would undo `vbslq_u32`.
    #[inline(always)]
    fn choose(mut self, y: Self, z: Self) -> Self {
        for k in 0..K {
            // SAFETY: the target has NEON, and the instruction touches only registers.
            unsafe {
                asm!(
                    "bsl {0:v}.16b, {1:v}.16b, {2:v}.16b",
                    inout(vreg) self.0[k],
                    in(vreg) y.0[k],
                    in(vreg) z.0[k],
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
        }
        self
    }
}

impl<const N: usize, const K: usize> Lanes<N> for Neon<N, K> {
    #[inline(always)]
    fn with_words(self, words: [u32; N]) -> Self {
        let (quads, _) = words.as_chunks::<4>();
        // SAFETY: the target has NEON, and each pointer is to four words.
        Self(from_fn(|k| unsafe { vld1q_u32(quads[k].as_ptr()) }))
    }

    #[inline(always)]
    fn with_quads(self, quads: &[&[u8; 16]; N], first: usize) -> Self {
        // SAFETY: the target has NEON, and each pointer is to 16 bytes.
        Self(from_fn(|k| unsafe {
            vreinterpretq_u32_u8(vld1q_u8(quads[first + 4 * k].as_ptr()))
        }))
    }

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        // SAFETY: each vector is 16 initialized bytes.
        unsafe { slice::from_raw_parts(self.0.as_ptr().cast(), 16 * K) }
    }

    #[inline(always)]
    fn swap_bytes(self) -> Self {
        Self(self.0.map(swap_bytes))
    }

    #[inline(always)]
    fn transpose([mut a, mut b, mut c, mut d]: [Self; 4]) -> [Self; 4] {
        for k in 0..K {
            // SAFETY: the target has NEON.
            unsafe {
                let (ac, bd) = (vzipq_u32(a.0[k], c.0[k]), vzipq_u32(b.0[k], d.0[k]));
                uint32x4x2_t(a.0[k], b.0[k]) = vzipq_u32(ac.0, bd.0);
                uint32x4x2_t(c.0[k], d.0[k]) = vzipq_u32(ac.1, bd.1);
            }
        }
        [a, b, c, d]
    }
}
