//! NEON's vectors.

use crate::{
    backend::simd::vector::Simd,
    formulas::types::{Block, RoundKey},
};
use core::{arch::aarch64::*, mem::transmute};
use sm_low::barrier;

/// Proof that the CPU has NEON, which holds wherever this module is compiled.
#[derive(Clone, Copy)]
pub(super) struct Neon;

type V = uint8x16_t;

/// Applies an instruction on 32-bit words to vectors of bytes.
macro_rules! on_words {
    ($instruction:ident($($v:expr),+ $(; $other:expr)?)) => {
        vreinterpretq_u8_u32($instruction($(vreinterpretq_u32_u8($v)),+ $(, $other)?))
    };
}

impl Simd for Neon {
    type Vector = V;
    const LANES: usize = 1;

    #[inline(always)]
    fn load(self, blocks: &[Block]) -> V {
        match blocks {
            [first, ..] => self.splat128(&first.0),
            [] => self.splat8(0),
        }
    }

    #[inline(always)]
    fn store(self, v: V, blocks: &mut [Block]) {
        if let [first, ..] = blocks {
            // SAFETY: the types have the same size, and any bits are valid in both.
            *first = unsafe { transmute::<V, Block>(v) };
        }
    }

    #[inline(always)]
    fn splat128(self, lane: &[u8; 16]) -> V {
        // SAFETY: as in `store`.
        unsafe { transmute(*lane) }
    }

    #[inline(always)]
    fn fold(self, v: V) -> V {
        v
    }

    #[inline(always)]
    fn pin(self, v: V) -> V {
        barrier::neon(v)
    }

    /// Pinned, any shuffle is one TBL. The optimizer would reverse a vector in two instructions.
    #[inline(always)]
    fn shuffle(self, v: V, indices: &[u8; 16]) -> V {
        self.lookup(v, self.pin(self.splat128(indices)))
    }

    intrinsics! {
        fn splat8(self, byte: u8) -> V { vdupq_n_u8(byte) }
        fn splat32(self, w: &RoundKey) -> V { vreinterpretq_u8_u32(vdupq_n_u32(u32::from_le_bytes(*w))) }
        fn xor(self, a: V, b: V) -> V { veorq_u8(a, b) }
        fn add32(self, a: V, b: V) -> V { on_words!(vaddq_u32(a, b)) }
        fn shl32(self, v: V, bits: i32) -> V { on_words!(vshlq_u32(v; vdupq_n_s32(bits))) }
        fn shr32(self, v: V, bits: i32) -> V { on_words!(vshlq_u32(v; vdupq_n_s32(-bits))) }
        fn lookup(self, table: V, indices: V) -> V { vqtbl1q_u8(table, indices) }
        fn nibbles(self, v: V) -> [V; 2] { [vandq_u8(v, vdupq_n_u8(0x0f)), vshrq_n_u8::<4>(v)] }
        fn zip8(self, a: V, b: V) -> [V; 2] { [vzip1q_u8(a, b), vzip2q_u8(a, b)] }
        fn zip32(self, a: V, b: V) -> [V; 2] {
            [on_words!(vzip1q_u32(a, b)), on_words!(vzip2q_u32(a, b))]
        }
    }
}
