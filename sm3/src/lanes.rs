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
    /// Transposes: lane i of vector j is big-endian word j of `quads[i]`.
    fn load_quads(self, quads: [&[u8; 16]; N]) -> [Self; 4];
    /// The inverse of `load_quads`.
    fn store_quads(vectors: [Self; 4]) -> [[u8; 16]; N];
}

/// Puts the big-endian words of `rows[i]` in lane i of the first `BYTES / 4` vectors.
#[inline(always)]
fn load<V: Lanes<N>, const N: usize, const BYTES: usize>(
    vectors: &mut [V],
    rows: [&[u8; BYTES]; N],
) {
    for quad in 0..BYTES / 16 {
        let mut quads = [&[0; 16]; N];
        for i in 0..N {
            quads[i] = &rows[i].as_chunks().0[quad];
        }
        let words = vectors[0].load_quads(quads);
        vectors[4 * quad..][..4].copy_from_slice(&words);
    }
}

/// The state in each lane, as a digest.
#[inline(always)]
pub(crate) fn digests<V: Lanes<N>, const N: usize>(
    [a, b, c, d, e, f, g, h]: [V; 8],
) -> [[u8; 32]; N] {
    let (front, back) = (V::store_quads([a, b, c, d]), V::store_quads([e, f, g, h]));
    let mut digests = [[0; 32]; N];
    for i in 0..N {
        digests[i][..16].copy_from_slice(&front[i]);
        digests[i][16..].copy_from_slice(&back[i]);
    }
    digests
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
    let mut state = [zero; 8];
    load(&mut state, rows);
    let mut w = [zero; 68];
    for (position, block) in runs[0].iter().enumerate() {
        let mut blocks = [block; N];
        for i in 1..N {
            blocks[i] = &lanes[i][position];
        }
        load(&mut w, blocks);
        rounds::compress(&mut state, &mut w);
    }
    states.copy_from_slice(&digests(state)[..=last]);
}
