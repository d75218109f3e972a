//! Moving messages and digests into and out of lanes.

use crate::rounds::Word;

/// A vector of `N` words, seen as `N / 4` *quads* of 16 bytes. As in [`Word::splat`], a `self`
/// that is not an operand only vouches for the CPU.
pub(crate) trait Lanes<const N: usize>: Word {
    fn with_words(self, words: [u32; N]) -> Self;
    /// Joins `quads[first]`, `quads[first + 4]` and so on.
    fn with_quads(self, quads: &[&[u8; 16]; N], first: usize) -> Self;
    fn to_words(self) -> [u32; N];
    /// A quad as it lies in memory.
    fn quad(&self, index: usize) -> &[u8; 16];
    /// Converts each word to or from big-endian.
    fn swap_bytes(self) -> Self;
    /// Transposes the 4×4 matrix at each quad.
    fn transpose(rows: [Self; 4]) -> [Self; 4];
}

/// `words` in every lane.
#[inline(always)]
pub(super) fn splat<V: Word>(zero: V, words: &[u32; 8]) -> [V; 8] {
    let mut vectors = [zero; 8];
    for (vector, word) in vectors.iter_mut().zip(words) {
        *vector = zero.splat(*word);
    }
    vectors
}

/// Puts the big-endian words of `rows[i]` in lane i of the first `BYTES / 4` vectors.
#[inline(always)]
pub(super) fn load<V: Lanes<N>, const N: usize, const BYTES: usize>(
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

/// The states of all lanes, as digests.
pub(super) struct Digests<V, const N: usize>([[V; 4]; 2]);

impl<V: Lanes<N>, const N: usize> Digests<V, N> {
    #[inline(always)]
    pub(super) fn new([a, b, c, d, e, f, g, h]: [V; 8]) -> Self {
        let mut halves = [V::transpose([a, b, c, d]), V::transpose([e, f, g, h])];
        for vector in halves.as_flattened_mut() {
            *vector = vector.swap_bytes();
        }
        Self(halves)
    }

    #[inline(always)]
    pub(super) fn get(&self, lane: usize) -> [u8; 32] {
        let mut digest = [0; 32];
        for (quad, half) in digest.as_chunks_mut::<16>().0.iter_mut().zip(&self.0) {
            *quad = *half[lane % 4].quad(lane % N / 4);
        }
        digest
    }
}
