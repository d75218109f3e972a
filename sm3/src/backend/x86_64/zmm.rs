//! Sixteen lanes, with AVX-512.

use super::word::{MAJORITY, SWAP_BYTES, word_methods};
use crate::{lanes::vector::Lanes, rounds::Word};
use core::{arch::x86_64::*, mem::transmute};
use sm_low::barrier;

/// Sixteen words. A value proves that the CPU has AVX-512F and AVX-512BW.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Zmm(__m512i);

impl Zmm {
    #[inline]
    #[target_feature(enable = "avx512bw")]
    pub(super) fn zero() -> Self {
        Self(_mm512_setzero_si512())
    }
}

/// Reverses each word, with the pattern hidden for the same reason as in AVX2.
#[inline]
#[target_feature(enable = "avx512bw")]
fn swap_bytes(x: __m512i) -> __m512i {
    _mm512_shuffle_epi8(x, barrier::zmm(_mm512_broadcast_i32x4(SWAP_BYTES)))
}

impl Word for Zmm {
    word_methods! {
        _mm512_set1_epi32, _mm512_add_epi32, _mm512_xor_si512, _mm512_and_si512, _mm512_or_si512,
        _mm512_sllv_epi32, _mm512_srlv_epi32
    }

    #[inline(always)]
    fn majority(self, y: Self, z: Self) -> Self {
        // SAFETY: `self` proves AVX-512F.
        Self(unsafe { _mm512_ternarylogic_epi32::<MAJORITY>(z.0, y.0, self.0) })
    }
}

impl Lanes<16> for Zmm {
    #[inline(always)]
    fn with_words(self, words: [u32; 16]) -> Self {
        // SAFETY: any 64 bytes are a vector.
        Self(unsafe { transmute::<[u32; 16], __m512i>(words) })
    }

    #[inline(always)]
    fn with_quads(self, quads: &[&[u8; 16]; 16], first: usize) -> Self {
        // SAFETY: `self` proves AVX-512F, and each pointer is to 16 bytes.
        Self(unsafe {
            let mut all = _mm512_broadcast_i32x4(_mm_loadu_si128(quads[first].as_ptr().cast()));
            for i in 1..4 {
                let quad = _mm_loadu_si128(quads[first + 4 * i].as_ptr().cast());
                all = _mm512_mask_broadcast_i32x4(all, 0xf << (4 * i), quad);
            }
            all
        })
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
