//! AES rounds through AES-NI and VAES.

use super::vectors::{Xmm, Ymm};
use crate::backend::simd::aes::AesRound;
use core::arch::x86_64::*;

extension!(
    /// AES-NI, which works on one lane at a time.
    AesNi, "aes"
);
extension!(
    /// VAES, which works on all lanes at once.
    Vaes, "vaes"
);

impl AesRound for AesNi<Xmm> {
    intrinsics! {
        fn last_round(self, v: __m128i) -> __m128i { _mm_aesenclast_si128(v, _mm_setzero_si128()) }
        fn full_round(self, v: __m128i) -> __m128i { _mm_aesenc_si128(v, _mm_setzero_si128()) }
    }
}

/// Applies an AES-NI instruction to each lane.
macro_rules! by_lanes {
    ($instruction:ident, $v:ident) => {
        _mm256_set_m128i(
            $instruction(_mm256_extracti128_si256::<1>($v), _mm_setzero_si128()),
            $instruction(_mm256_castsi256_si128($v), _mm_setzero_si128()),
        )
    };
}

impl AesRound for AesNi<Ymm> {
    intrinsics! {
        fn last_round(self, v: __m256i) -> __m256i { by_lanes!(_mm_aesenclast_si128, v) }
        fn full_round(self, v: __m256i) -> __m256i { by_lanes!(_mm_aesenc_si128, v) }
    }
}

impl AesRound for Vaes<Ymm> {
    intrinsics! {
        fn last_round(self, v: __m256i) -> __m256i {
            _mm256_aesenclast_epi128(v, _mm256_setzero_si256())
        }
        fn full_round(self, v: __m256i) -> __m256i {
            _mm256_aesenc_epi128(v, _mm256_setzero_si256())
        }
    }
}
