//! The 32 rounds (GB/T 32907, 7.1), written once for every way of laying blocks out in registers.

use super::{
    parts::Parallel,
    types::{Block, Blocks, RoundKey, RoundKeys, skip, skip_mut},
};
use core::hint::black_box;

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

    /// Whether to keep one of the four words in memory, because two groups fill the registers.
    const PARKED: bool = false;
}

/// Other work, which is done in eight steps between the rounds.
pub(crate) trait Beside {
    /// Whether there is none.
    const NOTHING: bool = false;

    fn step(&mut self);
}

impl Beside for () {
    const NOTHING: bool = true;

    #[inline(always)]
    fn step(&mut self) {}
}

impl<L: Layout> Parallel for L {
    const GROUP: usize = L::BLOCKS;

    #[inline(always)]
    fn crypt<const N: usize>(self, keys: &RoundKeys, mut blocks: Blocks<'_, '_>) {
        let mut groups = [self.load(blocks.get_in()); N];
        for (i, group) in groups.iter_mut().enumerate().skip(1) {
            *group = self.load(skip(blocks.get_in(), i * L::BLOCKS));
        }
        // These groups lie in memory, where a reversal of its own would copy them all once more.
        unreversed(self, keys, &mut groups, &mut ());
        for (i, &[x0, x1, x2, x3]) in groups.iter().enumerate() {
            self.store([x3, x2, x1, x0], skip_mut(blocks.get_out(), i * L::BLOCKS));
        }
    }
}

/// The 32 rounds and the final reversal, on interleaved groups.
#[inline(always)]
#[allow(dead_code, reason = "only SIMD back ends fuse")]
pub(crate) fn all<L: Layout, const N: usize>(
    l: L,
    keys: &RoundKeys,
    groups: &mut [[L::Word; 4]; N],
    beside: &mut impl Beside,
) {
    unreversed(l, keys, groups, beside);
    for group in groups {
        *group = [group[3], group[2], group[1], group[0]];
    }
}

#[inline(always)]
fn unreversed<L: Layout, const N: usize, B: Beside>(
    l: L,
    keys: &RoundKeys,
    groups: &mut [[L::Word; 4]; N],
    beside: &mut B,
) {
    if N == 1 && L::LATENCY_BOUND {
        groups[0] = shortest_path(l, keys, groups[0]);
        (0..8).for_each(|_| beside.step());
    } else if N > 1 && L::PARKED && B::NOTHING {
        // Other work spills the state anyway, and then the rounds with fewer XORs are faster.
        parked(l, keys, groups);
    } else {
        for [k0, k1, k2, k3] in keys.as_chunks().0 {
            two_rounds::<L, N, 0>(l, groups, k0, k1);
            two_rounds::<L, N, 2>(l, groups, k2, k3);
            beside.step();
        }
    }
}

/// The rounds with word 0 always in memory, where `black_box` makes the compiler put it. Left to
/// choose what to spill, the compiler stores so much that the stores set the pace.
#[inline(always)]
fn parked<L: Layout, const N: usize>(l: L, keys: &RoundKeys, groups: &mut [[L::Word; 4]; N]) {
    let [mut x0, mut x1, mut x2, mut x3] = [[groups[0][0]; N]; 4];
    for (i, group) in groups.iter().enumerate() {
        [x0[i], x1[i], x2[i], x3[i]] = *group;
    }
    for [k0, k1, k2, k3] in keys.as_chunks().0 {
        black_box(&mut x0);
        one_round(l, k0, &mut x0, [&x1, &x2, &x3]);
        black_box(&mut x0);
        one_round(l, k1, &mut x1, [&x2, &x3, &x0]);
        black_box(&mut x0);
        one_round(l, k2, &mut x2, [&x3, &x0, &x1]);
        black_box(&mut x0);
        one_round(l, k3, &mut x3, [&x0, &x1, &x2]);
    }
    for (i, group) in groups.iter_mut().enumerate() {
        *group = [x0[i], x1[i], x2[i], x3[i]];
    }
}

/// The round that replaces `oldest`. It shares no sum with the next, for want of registers.
#[inline(always)]
fn one_round<L: Layout, const N: usize>(
    l: L,
    key: &RoundKey,
    oldest: &mut [L::Word; N],
    [a, b, newest]: [&[L::Word; N]; 3],
) {
    let key = l.key(key);
    for (i, x) in oldest.iter_mut().enumerate() {
        *x = l.round(l.xor3(l.xor(a[i], key), b[i], newest[i]), *x);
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
