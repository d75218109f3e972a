//! Independent messages side by side, one in each lane of a vector.

use crate::{
    Block,
    rounds::{self, Word},
};

/// The most lanes that any back end has.
pub(crate) const MAX_LANES: usize = 16;

/// A vector of `N` words, with its ways in and out. As in [`Word::splat`], `self` only vouches
/// for the CPU.
pub(crate) trait Lanes<const N: usize>: Word {
    fn with_words(self, words: [u32; N]) -> Self;
    fn words(&self) -> &[u32; N];
    /// Transposes: lane i of vector j is big-endian word j of `rows[i]`.
    fn load(self, rows: [&[u8; 32]; N]) -> [Self; 8];
    /// The inverse of `load`.
    fn store(vectors: [Self; 8]) -> [[u8; 32]; N];
}

/// Puts `blocks[i]` in lane i of the first sixteen words of `w`.
#[inline(always)]
pub(crate) fn load_blocks<V: Lanes<N>, const N: usize>(w: &mut [V; 68], blocks: [&Block; N]) {
    for half in 0..2 {
        let mut rows = [&[0; 32]; N];
        for i in 0..N {
            rows[i] = &blocks[i].as_chunks().0[half];
        }
        let words = w[0].load(rows);
        w[8 * half..][..8].copy_from_slice(&words);
    }
}

/// Compresses `runs[i]` into `states[i]`, for 1 to `N` runs of one length. Spare lanes repeat the
/// last run. States are in the form of digests.
#[inline(always)]
pub(crate) fn compress<V: Lanes<N>, const N: usize>(
    zero: V,
    states: &mut [[u8; 32]],
    runs: &[&[Block]],
) {
    let (last, length) = (states.len() - 1, runs[0].len());
    let mut rows = [&states[0]; N];
    let mut lanes = [runs[0]; N];
    for i in 0..N {
        rows[i] = &states[i.min(last)];
        lanes[i] = &runs[i.min(last)][..length];
    }
    let mut state = zero.load(rows);
    let mut w = [zero; 68];
    for position in 0..length {
        let mut blocks = [&runs[0][position]; N];
        for (block, lane) in blocks.iter_mut().zip(&lanes) {
            *block = &lane[position];
        }
        load_blocks(&mut w, blocks);
        rounds::compress(&mut state, &mut w);
    }
    states.copy_from_slice(&V::store(state)[..=last]);
}
