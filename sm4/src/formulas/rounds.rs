//! The 32 rounds (GB/T 32907, 7.1), written once for every way of laying blocks out in registers.

use super::{
    parts::Parallel,
    types::{Block, Blocks, RoundKey, RoundKeys, skip, skip_mut},
};

/// A way to hold the four words of a group of blocks.
pub(crate) trait Layout: Copy {
    /// One word of each block in the group.
    type Word: Copy;
    const BLOCKS: usize;

    /// Loads the group that starts `blocks`. Blocks past the end read as zero.
    fn load(self, blocks: &[Block]) -> [Self::Word; 4];
    /// Stores as much of the group as `blocks` has room for.
    fn store(self, words: [Self::Word; 4], blocks: &mut [Block]);
    /// The same round key for each block.
    fn key(self, key: &RoundKey) -> Self::Word;
    fn xor(self, a: Self::Word, b: Self::Word) -> Self::Word;
    /// `sum ^ T(input)`, where T is the S-box followed by L.
    fn round(self, input: Self::Word, sum: Self::Word) -> Self::Word;

    #[inline(always)]
    fn xor3(self, a: Self::Word, b: Self::Word, c: Self::Word) -> Self::Word {
        self.xor(self.xor(a, b), c)
    }

    /// Keeps the optimizer from regrouping the XORs that made `word` with those that use it.
    #[inline(always)]
    fn pin(self, word: Self::Word) -> Self::Word {
        word
    }

    /// Whether one group alone leaves the CPU waiting for results.
    const LATENCY_BOUND: bool = false;
}

impl<L: Layout> Parallel for L {
    const GROUP: usize = L::BLOCKS;

    #[inline(always)]
    fn crypt<const N: usize>(self, keys: &RoundKeys, mut blocks: Blocks<'_, '_>) {
        let mut groups = [self.load(blocks.get_in()); N];
        for (i, group) in groups.iter_mut().enumerate().skip(1) {
            *group = self.load(skip(blocks.get_in(), i * L::BLOCKS));
        }
        if N == 1 && L::LATENCY_BOUND {
            groups[0] = shortest_path(self, keys, groups[0]);
        } else {
            for [k0, k1, k2, k3] in keys.as_chunks().0 {
                two_rounds::<L, N, 0>(self, &mut groups, k0, k1);
                two_rounds::<L, N, 2>(self, &mut groups, k2, k3);
            }
        }
        for (i, &[x0, x1, x2, x3]) in groups.iter().enumerate() {
            self.store([x3, x2, x1, x0], skip_mut(blocks.get_out(), i * L::BLOCKS));
        }
    }
}

/// The rounds that replace words `I` and `I + 1`. They share the sum of the other two words.
#[inline(always)]
fn two_rounds<L: Layout, const N: usize, const I: usize>(
    l: L,
    groups: &mut [[L::Word; 4]; N],
    first_key: &RoundKey,
    second_key: &RoundKey,
) {
    let key = l.key(first_key);
    let mut shared = [key; N];
    for (x, shared) in groups.iter_mut().zip(&mut shared) {
        *shared = l.xor(x[2 - I], x[3 - I]);
        x[I] = l.round(l.xor3(*shared, key, x[I + 1]), x[I]);
    }
    let key = l.key(second_key);
    for (x, shared) in groups.iter_mut().zip(&shared) {
        x[I + 1] = l.round(l.xor3(*shared, key, x[I]), x[I + 1]);
    }
}

/// All the rounds on one group, with nothing but T between one S-box and the next: each round
/// yields the next round's input, and the new word is recovered from that on the side.
#[inline(always)]
fn shortest_path<L: Layout>(l: L, keys: &RoundKeys, words: [L::Word; 4]) -> [L::Word; 4] {
    let mut x = words;
    let mut input = l.xor3(l.pin(l.xor(x[3], l.key(&keys[0]))), x[2], x[1]);
    // Unrolled by four, the words keep their registers.
    let mut next = &keys[1..];
    loop {
        input = step::<L, 0>(l, &mut x, input, &next[0]);
        input = step::<L, 1>(l, &mut x, input, &next[1]);
        input = step::<L, 2>(l, &mut x, input, &next[2]);
        if next.len() < 4 + 3 {
            return [x[0], x[1], x[2], l.round(input, x[3])];
        }
        input = step::<L, 3>(l, &mut x, input, &next[3]);
        next = &next[4..];
    }
}

/// The round that replaces word `I`. Returns the input of the next round.
#[inline(always)]
fn step<L: Layout, const I: usize>(
    l: L,
    x: &mut [L::Word; 4],
    input: L::Word,
    next_key: &RoundKey,
) -> L::Word {
    let others = l.pin(l.xor3(x[(I + 2) % 4], l.key(next_key), x[(I + 3) % 4]));
    let next_input = l.pin(l.round(input, l.pin(l.xor(x[I], others))));
    x[I] = l.xor(next_input, others);
    next_input
}

/// CBC encryption in a layout of one block. The chaining value never leaves that layout.
#[inline(always)]
pub(crate) fn chain<L: Layout>(l: L, keys: &RoundKeys, state: &mut Block, blocks: Blocks<'_, '_>) {
    use core::slice::{from_mut, from_ref};

    let mut x = l.load(from_ref(state));
    for mut block in blocks {
        let p = l.load(from_ref(block.get_in()));
        let sum = [
            l.xor(x[0], p[0]),
            l.xor(x[1], p[1]),
            l.xor(x[2], p[2]),
            l.xor(x[3], p[3]),
        ];
        let [x0, x1, x2, x3] = shortest_path(l, keys, sum);
        x = [x3, x2, x1, x0];
        l.store(x, from_mut(block.get_out()));
    }
    l.store(x, from_mut(state));
}
