//! Independent messages side by side, one in each lane of a vector.

#![allow(dead_code, reason = "some targets have no back end with lanes")]

pub(crate) mod counters;

use crate::{
    Block,
    rounds::{self, Word},
};

/// A vector of `N` words, seen as `N / 4` *quads* of 16 bytes. As in [`Word::splat`], a `self`
/// that is not an operand only vouches for the CPU.
pub(crate) trait Lanes<const N: usize>: Word {
    fn with_words(self, words: [u32; N]) -> Self;
    /// Joins `quads[first]`, `quads[first + 4]` and so on.
    fn with_quads(self, quads: &[&[u8; 16]; N], first: usize) -> Self;
    /// The vector as it lies in memory.
    fn bytes(&self) -> &[u8];
    /// Converts each word to or from big-endian.
    fn swap_bytes(self) -> Self;
    /// Transposes the 4×4 matrix at each quad.
    fn transpose(rows: [Self; 4]) -> [Self; 4];
}

/// Puts the big-endian words of `rows[i]` in lane i of the first `BYTES / 4` vectors.
#[inline(always)]
fn load<V: Lanes<N>, const N: usize, const BYTES: usize>(
    vectors: &mut [V],
    rows: [&[u8; BYTES]; N],
) {
    for (quad, four) in vectors[..BYTES / 4]
        .as_chunks_mut()
        .0
        .iter_mut()
        .enumerate()
    {
        let mut quads = [&[0; 16]; N];
        for i in 0..N {
            quads[i] = &rows[i].as_chunks().0[quad];
        }
        for (i, vector) in four.iter_mut().enumerate() {
            *vector = vector.with_quads(&quads, i).swap_bytes();
        }
        *four = V::transpose(*four);
    }
}

/// Clears an expanded message off the stack.
#[inline(always)]
fn wipe<V: Copy>(zero: V, vectors: &mut [V]) {
    vectors.fill(zero);
    zeroize::optimization_barrier(vectors);
}

/// The states of all lanes, as digests.
struct Digests<V, const N: usize>([[V; 4]; 2]);

impl<V: Lanes<N>, const N: usize> Digests<V, N> {
    #[inline(always)]
    fn new([a, b, c, d, e, f, g, h]: [V; 8]) -> Self {
        let mut halves = [V::transpose([a, b, c, d]), V::transpose([e, f, g, h])];
        for vector in halves.as_flattened_mut() {
            *vector = vector.swap_bytes();
        }
        Self(halves)
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> [u8; 32] {
        let mut digest = [0; 32];
        for (quad, half) in digest.as_chunks_mut::<16>().0.iter_mut().zip(&self.0) {
            *quad = half[lane % 4].bytes().as_chunks().0[lane % N / 4];
        }
        digest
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
    let mut state = [zero; 8];
    load(&mut state, rows);
    let mut w = [zero; 68];
    for (position, block) in runs[0].iter().enumerate() {
        let mut blocks = [block; N];
        for i in 1..N {
            blocks[i] = &lanes[i][position];
        }
        load(&mut w, blocks);
        rounds::compress::<V, false>(&mut state, &mut w);
    }
    wipe(zero, &mut w);
    let digests = Digests::new(state);
    for (lane, state) in states.iter_mut().enumerate() {
        *state = digests.get(lane);
    }
}
