//! Sixteen lanes, with AVX-512.

use super::word::{MAJORITY, SWAP_BYTES};
use crate::{
    lanes::vector::{Lanes, Row, from_quads},
    rounds::Word,
};
use core::{
    arch::{asm, x86_64::*},
    mem::transmute,
};
use sm_low::barrier;

/// Sixteen words. A value proves that the CPU has AVX-512F and AVX-512BW.
///
/// `ORDERED` holds the compiler to the order in which the rounds are written. Left free, it runs one
/// vector of a pair far ahead of the other, and spills; but it can also fold loads into operations.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Zmm<const ORDERED: bool>(__m512i);

impl<const ORDERED: bool> Zmm<ORDERED> {
    #[inline]
    #[target_feature(enable = "avx512bw")]
    pub(super) fn zero() -> Self {
        Self(barrier::zmm(_mm512_setzero_si512()))
    }
}

/// Reverses each word, with the pattern hidden for the same reason as in AVX2.
#[inline]
#[target_feature(enable = "avx512bw")]
fn swap_bytes(x: __m512i) -> __m512i {
    _mm512_shuffle_epi8(x, barrier::zmm(_mm512_broadcast_i32x4(SWAP_BYTES)))
}

impl<const ORDERED: bool> Zmm<ORDERED> {
    #[inline(always)]
    fn gather(self, rows: &[impl Row; 16], first: usize, offset: usize) -> [Self; 2] {
        // SAFETY: `self` proves AVX-512F.
        unsafe {
            let low = join(rows[first].quads(offset), rows[first + 4].quads(offset));
            let high = join(
                rows[first + 8].quads(offset),
                rows[first + 12].quads(offset),
            );
            [
                Self(_mm512_shuffle_i32x4::<0b10_00_10_00>(low, high)),
                Self(_mm512_shuffle_i32x4::<0b11_01_11_01>(low, high)),
            ]
        }
    }
}

#[inline]
#[target_feature(enable = "avx512f")]
fn join(low: &[[u8; 16]], high: &[[u8; 16]]) -> __m512i {
    // SAFETY: each pointer is to 32 bytes.
    let [low, high] = unsafe {
        [
            _mm256_loadu_si256(low[..2].as_ptr().cast()),
            _mm256_loadu_si256(high[..2].as_ptr().cast()),
        ]
    };
    _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high)
}

/// An operation that is `$plain`, or if `ORDERED` one instruction that is not marked `pure`.
macro_rules! operation {
    ($plain:expr, $x:ident, $($instruction:tt)+) => {
        if ORDERED {
            // SAFETY: the function has AVX-512F, and the instruction touches only registers.
            unsafe { asm!($($instruction)+, options(nomem, nostack, preserves_flags)) };
            $x
        } else {
            $plain
        }
    };
}

#[inline]
#[target_feature(enable = "avx512f")]
fn add<const ORDERED: bool>(mut x: __m512i, y: __m512i) -> __m512i {
    operation! {
        _mm512_add_epi32(x, y), x,
        "vpaddd {}, {}, {}", lateout(zmm_reg) x, in(zmm_reg) x, in(zmm_reg) y
    }
}

#[inline]
#[target_feature(enable = "avx512f")]
fn xor<const ORDERED: bool>(mut x: __m512i, y: __m512i) -> __m512i {
    operation! {
        _mm512_xor_si512(x, y), x,
        "vpxord {}, {}, {}", lateout(zmm_reg) x, in(zmm_reg) x, in(zmm_reg) y
    }
}

#[inline]
#[target_feature(enable = "avx512f")]
fn rotl<const ORDERED: bool, const BITS: u32>(mut x: __m512i) -> __m512i {
    operation! {
        _mm512_rolv_epi32(x, _mm512_set1_epi32(BITS as i32)), x,
        "vprold {}, {}, {}", lateout(zmm_reg) x, in(zmm_reg) x, const BITS
    }
}

/// The result takes the register of `x`, so that should be the operand that is needed no more.
#[inline]
#[target_feature(enable = "avx512f")]
fn logic<const ORDERED: bool, const TABLE: i32>(mut x: __m512i, y: __m512i, z: __m512i) -> __m512i {
    operation! {
        _mm512_ternarylogic_epi32::<TABLE>(x, y, z), x,
        "vpternlogd {}, {}, {}, {}", inlateout(zmm_reg) x, in(zmm_reg) y, in(zmm_reg) z, const TABLE
    }
}

/// As truth tables: x ^ y ^ z, and x where y is set and else z.
const PARITY: i32 = 0b1001_0110;
const CHOOSE: i32 = 0b1110_0010;

impl<const ORDERED: bool> Word for Zmm<ORDERED> {
    #[inline(always)]
    fn splat(self, value: u32) -> Self {
        // SAFETY: `self` proves AVX-512F.
        Self(unsafe { _mm512_set1_epi32(value as i32) })
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: as in `splat`.
        Self(unsafe { add::<ORDERED>(self.0, other.0) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: as in `splat`.
        Self(unsafe { xor::<ORDERED>(self.0, other.0) })
    }

    #[inline(always)]
    fn rotl<const BITS: u32>(self) -> Self {
        // SAFETY: as in `splat`.
        Self(unsafe { rotl::<ORDERED, BITS>(self.0) })
    }

    #[inline(always)]
    fn choose(self, y: Self, z: Self) -> Self {
        // SAFETY: as in `splat`.
        Self(unsafe { logic::<ORDERED, CHOOSE>(y.0, self.0, z.0) })
    }

    #[inline(always)]
    fn xor3(self, y: Self, z: Self) -> Self {
        // SAFETY: as in `splat`.
        Self(unsafe { logic::<ORDERED, PARITY>(self.0, y.0, z.0) })
    }

    #[inline(always)]
    fn majority(self, y: Self, z: Self) -> Self {
        // SAFETY: as in `splat`.
        Self(unsafe { logic::<ORDERED, MAJORITY>(y.0, self.0, z.0) })
    }
}

impl<const ORDERED: bool> Lanes<16> for Zmm<ORDERED> {
    #[inline(always)]
    fn with_words(self, words: [u32; 16]) -> Self {
        // SAFETY: any 64 bytes are a vector.
        Self(unsafe { transmute::<[u32; 16], __m512i>(words) })
    }

    #[inline(always)]
    fn load(self, rows: &[impl Row; 16], offset: usize) -> [Self; 8] {
        from_quads([
            self.gather(rows, 0, offset),
            self.gather(rows, 1, offset),
            self.gather(rows, 2, offset),
            self.gather(rows, 3, offset),
        ])
    }

    #[inline(always)]
    fn to_words(self) -> [u32; 16] {
        // SAFETY: a vector is 16 initialized words.
        unsafe { transmute(self) }
    }

    #[inline(always)]
    fn quad(&self, index: usize) -> &[u8; 16] {
        // SAFETY: a vector is 64 initialized bytes.
        let quads = unsafe { &*(&raw const *self).cast::<[[u8; 16]; 4]>() };
        &quads[index]
    }

    #[inline(always)]
    fn swap_bytes(self) -> Self {
        // SAFETY: `self` proves AVX-512BW.
        Self(unsafe { swap_bytes(self.0) })
    }

    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        // SAFETY: the arguments prove AVX-512F.
        unsafe {
            let (ab01, ab23) = (
                _mm512_unpacklo_epi32(a.0, b.0),
                _mm512_unpackhi_epi32(a.0, b.0),
            );
            let (cd01, cd23) = (
                _mm512_unpacklo_epi32(c.0, d.0),
                _mm512_unpackhi_epi32(c.0, d.0),
            );
            [
                Self(_mm512_unpacklo_epi64(ab01, cd01)),
                Self(_mm512_unpackhi_epi64(ab01, cd01)),
                Self(_mm512_unpacklo_epi64(ab23, cd23)),
                Self(_mm512_unpackhi_epi64(ab23, cd23)),
            ]
        }
    }
}
