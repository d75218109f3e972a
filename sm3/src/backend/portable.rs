//! Plain Rust, for every target.

use super::kernels::Kernels;
use crate::rounds::{self, Block, Word};
use sm_low::wipe;

/// There are no lanes: compilers leave arrays of words in scalar code, where four messages at
/// once are slower than one after another.
pub(super) const KERNELS: Kernels = Kernels {
    name: "portable",
    detected: || true,
    compress,
    serial: usize::MAX,
    messages: &[],
    counters: &[],
};

/// Small targets keep the loops, to save flash.
const UNROLL: bool = usize::BITS == 64;

fn compress(state: &mut [u32; 8], blocks: &[Block]) {
    let mut w = [0; 68];
    for block in blocks {
        w[..16].copy_from_slice(&rounds::to_words::<16>(block));
        rounds::compress::<u32, UNROLL>(state, &mut w);
    }
    wipe(&mut w);
}

impl Word for u32 {
    #[inline(always)]
    fn splat(self, value: u32) -> Self {
        value
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn choose(self, y: Self, z: Self) -> Self {
        ((y ^ z) & self) ^ z
    }

    #[inline(always)]
    fn rotl<const BITS: u32>(self) -> Self {
        self.rotate_left(BITS)
    }
}
