//! The S-box as look-ups in sixteen NEON registers, for CPUs without the cryptographic extension.
//! The secret selects bytes of registers and never forms an address.

use super::vectors::Neon;
use crate::backend::{
    algebra,
    portable::Portable,
    simd::{
        Extension,
        sliced::{Sbox, Splat, Words},
    },
};
use core::arch::aarch64::*;

back_end! {
    name: "neon",
    features: [],
    serial: Splat(Tables::load()),
    glue: Neon,
    ghash: Portable,
    batches: [
        batch16: 16 from 13 => 4 x Words(Tables::load()),
        batch8: 8 from 5 => 2 x Words(Tables::load()),
        batch4: 4 from 2 => 1 x Words(Tables::load()),
    ],
}

static SBOX: [u8; 256] = algebra::sbox();

/// The quarters of the S-box.
#[derive(Clone, Copy)]
struct Tables([uint8x16x4_t; 4]);

impl Tables {
    #[inline(always)]
    fn load() -> Self {
        // SAFETY: NEON is always present here, and each load reads one quarter of `SBOX`.
        unsafe {
            Self([
                vld1q_u8_x4(SBOX.as_ptr()),
                vld1q_u8_x4(SBOX.as_ptr().add(64)),
                vld1q_u8_x4(SBOX.as_ptr().add(128)),
                vld1q_u8_x4(SBOX.as_ptr().add(192)),
            ])
        }
    }
}

impl Extension for Tables {
    type Simd = Neon;

    #[inline(always)]
    fn simd(self) -> Neon {
        Neon
    }
}

impl Sbox for Tables {
    const KEY_OFFSET: u8 = 0;

    #[inline(always)]
    fn enter(self, v: uint8x16_t) -> uint8x16_t {
        v
    }

    #[inline(always)]
    fn leave(self, v: uint8x16_t) -> uint8x16_t {
        v
    }

    intrinsics! {
        fn mix(self, input: uint8x16_t) -> [uint8x16_t; 3] {
            let y = self.substitute_splat(input);
            let (m0, m3) = (veorq_u8(y, vshlq_n_u8::<2>(y)), veorq_u8(y, vshrq_n_u8::<6>(y)));
            [m0, vsriq_n_u8::<6>(vshlq_n_u8::<2>(y), y), m3]
        }
        // This holds for any input. An index of 64 or more leaves its byte of `y` as it is.
        fn substitute_splat(self, input: uint8x16_t) -> uint8x16_t {
            let y = vqtbl4q_u8(self.0[0], input);
            let y = vqtbx4q_u8(y, self.0[1], veorq_u8(input, vdupq_n_u8(0x40)));
            let y = vqtbx4q_u8(y, self.0[2], veorq_u8(input, vdupq_n_u8(0x80)));
            vqtbx4q_u8(y, self.0[3], veorq_u8(input, vdupq_n_u8(0xc0)))
        }
    }
}
