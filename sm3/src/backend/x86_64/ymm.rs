//! Eight lanes, with AVX2 or AVX-512VL.

use super::word::{MAJORITY, ROTATE_8, SWAP_BYTES, word_methods};
use crate::{
    lanes::vector::{Lanes, Row, from_quads},
    rounds::Word,
};
use core::{arch::x86_64::*, mem::transmute};
use sm_low::barrier;

/// Eight words. A value proves that the CPU has AVX2, and with `VL` AVX-512VL too.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Ymm<const VL: bool>(__m256i);

impl Ymm<false> {
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn zero() -> Self {
        Self(_mm256_setzero_si256())
    }
}

impl Ymm<true> {
    /// Clearing memory with a zero that it can see, the compiler would use 512-bit stores, and
    /// even one of those slows some CPUs down for a while.
    #[inline]
    #[target_feature(enable = "avx512vl")]
    pub(super) fn zero_vl() -> Self {
        Self(barrier::ymm(_mm256_setzero_si256()))
    }
}

/// Shuffles the bytes of each half. The compiler would merge a pattern that it can see with
/// nearby shuffles, into a longer sequence.
#[inline]
#[target_feature(enable = "avx2")]
fn shuffle(x: __m256i, pattern: __m128i) -> __m256i {
    _mm256_shuffle_epi8(x, barrier::ymm(_mm256_broadcastsi128_si256(pattern)))
}

impl<const VL: bool> Ymm<VL> {
    #[inline(always)]
    fn gather(self, rows: &[impl Row; 8], first: usize, offset: usize) -> [Self; 2] {
        let (low, high) = (rows[first].quads(offset), rows[first + 4].quads(offset));
        // SAFETY: `self` proves AVX2, and each pointer is to 16 bytes.
        unsafe {
            [
                Self(_mm256_loadu2_m128i(
                    high[0].as_ptr().cast(),
                    low[0].as_ptr().cast(),
                )),
                Self(_mm256_loadu2_m128i(
                    high[1].as_ptr().cast(),
                    low[1].as_ptr().cast(),
                )),
            ]
        }
    }
}

impl<const VL: bool> Word for Ymm<VL> {
    word_methods! {
        _mm256_set1_epi32, _mm256_add_epi32, _mm256_xor_si256, _mm256_and_si256, _mm256_or_si256,
        _mm256_sllv_epi32, _mm256_srlv_epi32
    }

    #[inline(always)]
    fn majority(self, y: Self, z: Self) -> Self {
        if VL {
            // SAFETY: `self` proves AVX-512VL.
            Self(unsafe { _mm256_ternarylogic_epi32::<MAJORITY>(z.0, y.0, self.0) })
        } else {
            y.xor(z).choose(self, z)
        }
    }

    #[inline(always)]
    fn shuffle_left_8(self) -> Option<Self> {
        // SAFETY: `self` proves AVX2.
        (!VL).then_some(Self(unsafe { shuffle(self.0, ROTATE_8) }))
    }
}

impl<const VL: bool> Lanes<8> for Ymm<VL> {
    #[inline(always)]
    fn with_words(self, words: [u32; 8]) -> Self {
        // SAFETY: any 32 bytes are a vector.
        Self(unsafe { transmute::<[u32; 8], __m256i>(words) })
    }

    #[inline(always)]
    fn load(self, rows: &[impl Row; 8], offset: usize) -> [Self; 8] {
        from_quads([
            self.gather(rows, 0, offset),
            self.gather(rows, 1, offset),
            self.gather(rows, 2, offset),
            self.gather(rows, 3, offset),
        ])
    }

    #[inline(always)]
    fn to_words(self) -> [u32; 8] {
        // SAFETY: a vector is 8 initialized words.
        unsafe { transmute(self) }
    }

    #[inline(always)]
    fn quad(&self, index: usize) -> &[u8; 16] {
        // SAFETY: a vector is 32 initialized bytes.
        let quads = unsafe { &*(&raw const *self).cast::<[[u8; 16]; 2]>() };
        &quads[index]
    }

    #[inline(always)]
    fn swap_bytes(self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { shuffle(self.0, SWAP_BYTES) })
    }

    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        // SAFETY: the arguments prove AVX2.
        unsafe {
            let (ab01, ab23) = (
                _mm256_unpacklo_epi32(a.0, b.0),
                _mm256_unpackhi_epi32(a.0, b.0),
            );
            let (cd01, cd23) = (
                _mm256_unpacklo_epi32(c.0, d.0),
                _mm256_unpackhi_epi32(c.0, d.0),
            );
            [
                Self(_mm256_unpacklo_epi64(ab01, cd01)),
                Self(_mm256_unpackhi_epi64(ab01, cd01)),
                Self(_mm256_unpacklo_epi64(ab23, cd23)),
                Self(_mm256_unpackhi_epi64(ab23, cd23)),
            ]
        }
    }
}
