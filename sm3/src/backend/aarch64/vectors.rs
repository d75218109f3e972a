//! Four lanes, with NEON. This module is compiled only for targets that always have it.

use crate::{
    lanes::vector::{Lanes, Row, from_quads},
    rounds::Word,
};
use core::{
    arch::{aarch64::*, asm},
    mem::transmute,
};

/// Reverses the bytes of each word.
#[inline(always)]
pub(super) fn swap_bytes(x: uint32x4_t) -> uint32x4_t {
    // SAFETY: the target has NEON.
    unsafe { vreinterpretq_u32_u8(vrev32q_u8(vreinterpretq_u8_u32(x))) }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Neon(uint32x4_t);

impl Neon {
    #[inline]
    #[target_feature(enable = "neon")]
    pub(super) fn zero() -> Self {
        Self(vdupq_n_u32(0))
    }
}

impl Neon {
    #[inline(always)]
    fn gather(self, rows: &[impl Row; 4], first: usize, offset: usize) -> [Self; 2] {
        let row = rows[first].quads(offset);
        // SAFETY: any 16 bytes are a vector.
        unsafe { transmute([row[0], row[1]]) }
    }
}

impl Word for Neon {
    #[inline(always)]
    fn splat(self, value: u32) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vdupq_n_u32(value) })
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vaddq_u32(self.0, other.0) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { veorq_u32(self.0, other.0) })
    }

    /// In assembly, because the compiler would pick the slower `usra`.
    #[inline(always)]
    fn rotl<const BITS: u32>(mut self) -> Self {
        // SAFETY: the target has NEON, and the instructions touch only registers.
        unsafe {
            asm!(
                "shl {rotated:v}.4s, {x:v}.4s, {left}",
                "sri {rotated:v}.4s, {x:v}.4s, {right}",
                x = in(vreg) self.0,
                rotated = out(vreg) self.0,
                left = const BITS,
                right = const 32 - BITS,
                options(nomem, nostack, preserves_flags),
            );
        }
        self
    }

    /// In assembly, because inside the majority the compiler would undo `vbslq_u32`.
    #[inline(always)]
    fn choose(mut self, y: Self, z: Self) -> Self {
        // SAFETY: the target has NEON, and the instruction touches only registers.
        unsafe {
            asm!(
                "bsl {0:v}.16b, {1:v}.16b, {2:v}.16b",
                inout(vreg) self.0,
                in(vreg) y.0,
                in(vreg) z.0,
                options(nomem, nostack, preserves_flags),
            );
        }
        self
    }
}

impl Lanes<4> for Neon {
    #[inline(always)]
    fn with_words(self, words: [u32; 4]) -> Self {
        // SAFETY: any 16 bytes are a vector.
        unsafe { transmute(words) }
    }

    #[inline(always)]
    fn load(self, rows: &[impl Row; 4], offset: usize) -> [Self; 8] {
        from_quads([
            self.gather(rows, 0, offset),
            self.gather(rows, 1, offset),
            self.gather(rows, 2, offset),
            self.gather(rows, 3, offset),
        ])
    }

    #[inline(always)]
    fn to_words(self) -> [u32; 4] {
        // SAFETY: a vector is four initialized words.
        unsafe { transmute(self) }
    }

    #[inline(always)]
    fn quad(&self, _: usize) -> &[u8; 16] {
        // SAFETY: a vector is 16 initialized bytes.
        unsafe { &*(&raw const *self).cast() }
    }

    #[inline(always)]
    fn swap_bytes(self) -> Self {
        Self(swap_bytes(self.0))
    }

    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        // SAFETY: the target has NEON.
        unsafe {
            let (ac, bd) = (vzipq_u32(a.0, c.0), vzipq_u32(b.0, d.0));
            let (low, high) = (vzipq_u32(ac.0, bd.0), vzipq_u32(ac.1, bd.1));
            [Self(low.0), Self(low.1), Self(high.0), Self(high.1)]
        }
    }
}
