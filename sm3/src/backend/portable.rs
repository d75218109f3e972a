//! Plain Rust, for every target.

use super::kernels::Kernels;
use crate::rounds::{self, Block};
use sm_low::wipe;

/// There are no lanes: compilers leave arrays of words in scalar code, where four messages at
/// once are slower than one after another.
pub(super) const KERNELS: Kernels = Kernels {
    name: "portable",
    detected: || true,
    compress,
    serial: usize::MAX,
    messages: &[],
    words: &[],
    counters: &[],
    stitched: None,
};

/// Small targets keep the loops, to save flash.
const UNROLL: usize = if usize::BITS == 64 { 64 } else { 4 };

fn compress(state: &mut [u32; 8], blocks: &[Block]) {
    let mut w = [0; 68];
    for block in blocks {
        w[..16].copy_from_slice(&rounds::to_words::<16>(block));
        rounds::compress::<u32, UNROLL>(state, &mut w);
    }
    wipe(&mut w);
}
