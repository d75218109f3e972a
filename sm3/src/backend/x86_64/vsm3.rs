//! One stream with Intel's SM3 instructions.

use super::{avx2, avx512, word::SWAP_BYTES};
use crate::{backend::kernels::Kernels, rounds::Block};
use core::{arch::x86_64::*, mem::transmute};

back_end! {
    name: "vsm3",
    features: ["avx2", "sm3"],
    extends: avx2::KERNELS,
    serial: 3,
    compress: |state, blocks| rounds(state, blocks),
}

/// The same beside AVX-512's lanes.
pub(super) const WITH_AVX512: Kernels = Kernels {
    name: "vsm3-avx512",
    detected: || detected() && (avx512::KERNELS.detected)(),
    compress,
    serial: 2,
    stitched: None,
    ..avx512::KERNELS
};

#[inline]
#[target_feature(enable = "sm3,avx2")]
fn rounds(state: &mut [u32; 8], blocks: &[Block]) {
    // VSM3RNDS2 rotates C and D by 9 and G and H by 19 as it reads them, so that one call's ABEF
    // can be a later call's CDGH.
    let [a, b, c, d, e, f, g, h] = *state;
    let (c, d) = (c.rotate_right(9), d.rotate_right(9));
    let (g, h) = (g.rotate_right(19), h.rotate_right(19));
    // SAFETY: any 16 bytes are a vector.
    let mut v = unsafe { transmute::<[u32; 8], [__m128i; 2]>([f, e, b, a, h, g, d, c]) };

    for block in blocks {
        // SAFETY: any 16 bytes are a vector.
        let mut w = unsafe { transmute::<Block, [__m128i; 4]>(*block) };
        for words in &mut w {
            *words = _mm_shuffle_epi8(*words, SWAP_BYTES);
        }
        let [mut abef, mut cdgh] = v;
        macro_rules! rounds {
            ($($j:literal)*) => {$(
                cdgh = _mm_sm3rnds2_epi32::<$j>(cdgh, abef, _mm_unpacklo_epi64(w[0], w[1]));
                abef = _mm_sm3rnds2_epi32::<{ $j + 2 }>(abef, cdgh, _mm_unpackhi_epi64(w[0], w[1]));
                w = [w[1], w[2], w[3], if $j < 52 { expand(w) } else { w[3] }];
            )*};
        }
        rounds!(0 4 8 12 16 20 24 28 32 36 40 44 48 52 56 60);
        let _ = w;
        v = [_mm_xor_si128(v[0], abef), _mm_xor_si128(v[1], cdgh)];
    }

    // SAFETY: a vector is four initialized words.
    let [f, e, b, a, h, g, d, c] = unsafe { transmute::<[__m128i; 2], [u32; 8]>(v) };
    let (c, d) = (c.rotate_left(9), d.rotate_left(9));
    *state = [a, b, c, d, e, f, g.rotate_left(19), h.rotate_left(19)];
}

/// The four words that follow the sixteen given.
#[inline]
#[target_feature(enable = "sm3,avx2")]
fn expand([w0, w4, w8, w12]: [__m128i; 4]) -> __m128i {
    let (w3, w7) = (_mm_alignr_epi8::<12>(w4, w0), _mm_alignr_epi8::<12>(w8, w4));
    let (w10, w13) = (_mm_alignr_epi8::<8>(w12, w8), _mm_srli_si128::<4>(w12));
    _mm_sm3msg2_epi32(_mm_sm3msg1_epi32(w7, w13, w0), w3, w10)
}
