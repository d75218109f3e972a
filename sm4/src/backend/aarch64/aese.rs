//! The S-box through AESE: most Armv8 CPUs, and all of Apple's.

use super::{pmull::Pmull, vectors::Neon};
use crate::backend::simd::{
    aes::AesRound,
    bytes::Bytes,
    sliced::{Splat, Words},
};
use core::arch::aarch64::*;

back_end! {
    name: "aese",
    features: ["aes"],
    serial: Splat(Aese::new(Neon)),
    glue: Neon,
    ghash: Pmull::new(Neon),
    batches: [
        batch32: 32 from 25 => 2 x Bytes(Aese::new(Neon)),
        batch16: 16 from 9 => 1 x Bytes(Aese::new(Neon)),
        batch8: 8 from 5 => 2 x Words(Aese::new(Neon)),
        batch4: 4 from 2 => 1 x Words(Aese::new(Neon)),
    ],
    fused: 2 x Bytes(Aese::new(Neon)),
}

extension!(
    /// The AES instructions.
    Aese, "aes"
);

// These intrinsics are inlined only into a function that itself has the feature.
#[inline]
#[target_feature(enable = "aes")]
fn aese(v: uint8x16_t) -> uint8x16_t {
    vaeseq_u8(v, vdupq_n_u8(0))
}

#[inline]
#[target_feature(enable = "aes")]
fn aese_aesmc(v: uint8x16_t) -> uint8x16_t {
    vaesmcq_u8(aese(v))
}

impl AesRound for Aese<Neon> {
    const KEY: u8 = 0;

    intrinsics! {
        fn last_round(self, v: uint8x16_t) -> uint8x16_t { aese(v) }
        fn full_round(self, v: uint8x16_t) -> uint8x16_t { aese_aesmc(v) }
    }
}
