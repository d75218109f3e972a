//! Moving messages and digests into and out of lanes.

use crate::rounds::{Schedule, Word};
use core::hint::black_box;

/// A vector of `N` words, seen as `N / 4` *quads* of 16 bytes. As in [`Word::splat`], a `self`
/// that is not an operand only vouches for the CPU.
pub(crate) trait Lanes<const N: usize>: Word {
    fn with_words(self, words: [u32; N]) -> Self;
    /// Puts the eight big-endian words at `offset` in `rows[i]` in lane i.
    fn load(self, rows: &[impl Row; N], offset: usize) -> [Self; 8];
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

/// Converts between big-endian quads, of which `vectors[i]` has those of lanes i, i + 4 and so on,
/// and words in lanes. It is its own inverse.
#[inline(always)]
fn convert<V: Lanes<N>, const N: usize>([a, b, c, d]: [V; 4]) -> [V; 4] {
    V::transpose([
        a.swap_bytes(),
        b.swap_bytes(),
        c.swap_bytes(),
        d.swap_bytes(),
    ])
}

/// [`Lanes::load`] from the first and second quads of lanes 0, 4, …, of lanes 1, 5, …, and so on.
#[inline(always)]
pub(crate) fn from_quads<V: Lanes<N>, const N: usize>([p, q, r, s]: [[V; 2]; 4]) -> [V; 8] {
    let [a, b, c, d] = convert([p[0], q[0], r[0], s[0]]);
    let [e, f, g, h] = convert([p[1], q[1], r[1], s[1]]);
    [a, b, c, d, e, f, g, h]
}

/// Bytes for one lane.
pub(crate) trait Row: AsRef<[u8]> {
    /// The two quads at `offset`.
    #[inline(always)]
    fn quads(&self, offset: usize) -> &[[u8; 16]] {
        self.as_ref()[offset..offset + 32].as_chunks().0
    }
}

impl<T: AsRef<[u8]>> Row for T {}

/// The latest sixteen words of an expansion. They are kept out of registers, so that two vectors
/// of state fit there, and so that wiping this reaches them.
pub(super) struct Ring<V>(pub(super) [V; 16]);

impl<V> Ring<V> {
    /// Starts from the block at `offset` in each row.
    #[inline(always)]
    pub(super) fn load<const N: usize>(&mut self, zero: V, rows: &[impl Row; N], offset: usize)
    where
        V: Lanes<N>,
    {
        let (halves, _) = self.0.as_chunks_mut();
        halves[0] = zero.load(rows, offset);
        halves[1] = zero.load(rows, offset + 32);
    }
}

impl<V: Word> Schedule<V> for Ring<V> {
    #[inline(always)]
    fn word(&mut self, j: usize) -> V {
        black_box(&mut self.0);
        self.0.word(j)
    }

    #[inline(always)]
    fn again(&self, j: usize, _: V) -> V {
        self.0[j % 16]
    }
}

/// The states of all lanes, as digests.
pub(super) struct Digests<V, const N: usize>([[V; 4]; 2]);

impl<V: Lanes<N>, const N: usize> Digests<V, N> {
    #[inline(always)]
    pub(super) fn new([a, b, c, d, e, f, g, h]: [V; 8]) -> Self {
        Self([convert([a, b, c, d]), convert([e, f, g, h])])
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
