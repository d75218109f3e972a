//! Two vectors as one. Each round waits for the last, so a wide core needs two chains of them to
//! keep its units busy.

use super::vector::{Lanes, Row};
use crate::rounds::Word;

/// Twice the `HALF` lanes of `V`.
#[derive(Clone, Copy)]
pub(crate) struct Pair<V, const HALF: usize>([V; 2]);

impl<V: Lanes<HALF>, const HALF: usize> Pair<V, HALF> {
    #[inline(always)]
    pub(crate) fn of(vector: V) -> Self {
        Self([vector; 2])
    }
}

impl<V: Word, const HALF: usize> Word for Pair<V, HALF> {
    #[inline(always)]
    fn splat(self, value: u32) -> Self {
        Self([self.0[0].splat(value); 2])
    }

    #[inline(always)]
    fn add(self, Self(y): Self) -> Self {
        Self([self.0[0].add(y[0]), self.0[1].add(y[1])])
    }

    #[inline(always)]
    fn xor(self, Self(y): Self) -> Self {
        Self([self.0[0].xor(y[0]), self.0[1].xor(y[1])])
    }

    #[inline(always)]
    fn rotl<const BITS: u32>(self) -> Self {
        Self([self.0[0].rotl::<BITS>(), self.0[1].rotl::<BITS>()])
    }

    #[inline(always)]
    fn choose(self, Self(y): Self, Self(z): Self) -> Self {
        Self([self.0[0].choose(y[0], z[0]), self.0[1].choose(y[1], z[1])])
    }

    #[inline(always)]
    fn xor3(self, Self(y): Self, Self(z): Self) -> Self {
        Self([self.0[0].xor3(y[0], z[0]), self.0[1].xor3(y[1], z[1])])
    }

    #[inline(always)]
    fn majority(self, Self(y): Self, Self(z): Self) -> Self {
        Self([
            self.0[0].majority(y[0], z[0]),
            self.0[1].majority(y[1], z[1]),
        ])
    }
}

impl<V: Lanes<HALF>, const HALF: usize, const N: usize> Lanes<N> for Pair<V, HALF> {
    #[inline(always)]
    fn with_words(self, words: [u32; N]) -> Self {
        let [low, high] = halves(&words);
        Self([self.0[0].with_words(*low), self.0[1].with_words(*high)])
    }

    #[inline(always)]
    fn load(self, rows: &[impl Row; N], offset: usize) -> [Self; 8] {
        let [low, high] = halves(rows);
        let (low, high) = (self.0[0].load(low, offset), self.0[1].load(high, offset));
        let mut pairs = [self; 8];
        for i in 0..8 {
            pairs[i] = Self([low[i], high[i]]);
        }
        pairs
    }

    #[inline(always)]
    fn to_words(self) -> [u32; N] {
        let mut words = [0; N];
        for (half, vector) in words.as_chunks_mut().0.iter_mut().zip(self.0) {
            *half = vector.to_words();
        }
        words
    }

    #[inline(always)]
    fn quad(&self, index: usize) -> &[u8; 16] {
        self.0[index / const { HALF / 4 }].quad(index % const { HALF / 4 })
    }

    #[inline(always)]
    fn swap_bytes(self) -> Self {
        Self([self.0[0].swap_bytes(), self.0[1].swap_bytes()])
    }

    #[inline(always)]
    fn transpose([Self(a), Self(b), Self(c), Self(d)]: [Self; 4]) -> [Self; 4] {
        let [a0, b0, c0, d0] = V::transpose([a[0], b[0], c[0], d[0]]);
        let [a1, b1, c1, d1] = V::transpose([a[1], b[1], c[1], d[1]]);
        [
            Self([a0, a1]),
            Self([b0, b1]),
            Self([c0, c1]),
            Self([d0, d1]),
        ]
    }
}

#[inline(always)]
fn halves<T, const N: usize, const HALF: usize>(items: &[T; N]) -> [&[T; HALF]; 2] {
    const { assert!(N == 2 * HALF) };
    let (halves, _) = items.as_chunks();
    [&halves[0], &halves[1]]
}
