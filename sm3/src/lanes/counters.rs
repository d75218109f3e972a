//! The KDF's hashes in lanes, with almost no message expansion.
//!
//! The padded tails differ only in the counter, and the expansion W is linear over GF(2). So for
//! `N` lanes, and a counter `c` that `N` divides,
//!
//! ```text
//! W(tail with c + N·batch + lane) = W(tail with c + lane) ^ W(zeros with (c + N·batch) ^ c)
//! ```
//!
//! The first term is expanded once. The second is the same in every lane, so one expansion, with
//! a batch in each lane, gives it for `N` batches.

use super::vector::{Digests, Lanes, splat};
use crate::{
    padding::Tail,
    rounds::{self, Schedule, Word},
};
use sm_low::{wipe, wipe_with};

/// A hash of Z that lacks only a 32-bit big-endian counter. It is wiped on drop.
#[derive(Clone)]
pub(crate) struct Prefix {
    /// After Z's whole blocks, which every counter shares.
    pub(crate) state: [u32; 8],
    /// The padded end of Z ‖ 0.
    pub(crate) tail: Tail,
    /// Where the counter starts in `tail`; under 64.
    pub(crate) offset: usize,
}

impl Drop for Prefix {
    #[inline]
    fn drop(&mut self) {
        wipe(&mut self.state);
    }
}

#[inline(always)]
pub(crate) fn xor(block: &mut [u8; 32], digest: &[u8; 32]) {
    for (byte, key) in block.iter_mut().zip(digest) {
        *byte ^= key;
    }
}

impl<V: Lanes<N>, const N: usize> Digests<V, N> {
    #[inline(always)]
    fn xor_into(&self, first_lane: usize, blocks: &mut [[u8; 32]]) {
        for (i, block) in blocks.iter_mut().enumerate() {
            xor(block, &self.get(first_lane + i));
        }
    }
}

/// A way to run the rounds of a batch.
pub(crate) trait Driver<V> {
    fn compress(&mut self, state: &mut [V; 8], schedule: &mut impl Schedule<V>);
}

/// The rounds with nothing beside them.
pub(crate) struct Alone;

impl<V: Word> Driver<V> for Alone {
    #[inline(always)]
    fn compress(&mut self, state: &mut [V; 8], schedule: &mut impl Schedule<V>) {
        rounds::compress::<V, 4>(state, schedule);
    }
}

/// XORs SM3(Z ‖ `first` + i) into `out[i]`, with `N` counters at a time.
#[inline(always)]
pub(crate) fn xor_into<V: Lanes<N>, const N: usize>(
    zero: V,
    driver: &mut impl Driver<V>,
    z: &Prefix,
    first: u32,
    mut out: &mut [[u8; 32]],
) {
    // A lone batch has no second term, and so may start anywhere.
    let mut skip = if out.len() > N { first as usize % N } else { 0 };
    let start = first - skip as u32;

    // Room for both terms of each block, of which there is usually one.
    let blocks = z.tail.blocks();
    let (mut two, mut four);
    let (by_lane, by_batch) = if blocks.len() == 1 {
        two = [[zero; 68]; 2];
        two.split_at_mut(1)
    } else {
        four = [[zero; 68]; 4];
        four.split_at_mut(2)
    };
    for (w, block) in by_lane.iter_mut().zip(blocks) {
        for (w, word) in w.iter_mut().zip(block.as_chunks().0) {
            *w = zero.splat(u32::from_ne_bytes(*word)).swap_bytes();
        }
    }
    expand_with(by_lane, z.offset, sequence(start, 1, 0));

    let mut batch = 0;
    while !out.is_empty() {
        // The second term of batch 0 is zero, so the first expansion is for batches 1 to N.
        let column = (batch + N - 1) % N;
        if column == 0 {
            for w in &mut *by_batch {
                w[..16].fill(zero);
            }
            let from = start.wrapping_add((N * batch) as u32);
            expand_with(by_batch, z.offset, sequence(from, N as u32, start));
        }
        let mut state = splat(zero, &z.state);
        for (by_lane, by_batch) in by_lane.iter().zip(&*by_batch) {
            let mut schedule = Linear {
                by_lane,
                by_batch,
                column,
            };
            driver.compress(&mut state, &mut schedule);
        }
        let digests = Digests::new(state);
        let (now, later) = out.split_at_mut(out.len().min(N - skip));
        // For a whole batch the lanes are constants, and the digests stay in registers.
        match now.first_chunk_mut::<N>() {
            Some(whole) => digests.xor_into(0, whole),
            None => digests.xor_into(skip, now),
        }
        (out, skip, batch) = (later, 0, batch + 1);
    }
    // Only this term depends on Z.
    wipe_with(zero, by_lane.as_flattened_mut());
}

/// XORs one counter into each lane of `blocks`, at byte `offset`, and expands them.
#[inline(always)]
fn expand_with<V: Lanes<N>, const N: usize>(
    blocks: &mut [[V; 68]],
    offset: usize,
    counters: [u32; N],
) {
    // The counter may straddle two words, and those may lie in two blocks.
    let (index, shift) = (offset / 4, 8 * (offset % 4));
    let (mut high, mut low) = (counters, counters);
    for i in 0..N {
        high[i] >>= shift;
        low[i] = low[i] << 8 << (24 - shift);
    }
    for (index, part) in [(index, high), (index + 1, low)] {
        let word = &mut blocks[index / 16][index % 16];
        *word = word.xor(word.with_words(part));
    }
    for w in blocks {
        for j in 16..68 {
            w.word(j);
        }
    }
}

/// (`from` + `step`·i) ^ `mask` for each lane i.
#[inline(always)]
fn sequence<const N: usize>(from: u32, step: u32, mask: u32) -> [u32; N] {
    let mut counters = [0; N];
    for (i, counter) in counters.iter_mut().enumerate() {
        *counter = from.wrapping_add(step * i as u32) ^ mask;
    }
    counters
}

/// The schedule of one batch, as the sum of its two terms.
struct Linear<'a, V, const N: usize> {
    by_lane: &'a [V; 68],
    by_batch: &'a [V; 68],
    /// The lane of `by_batch` that belongs to this batch.
    column: usize,
}

impl<V: Lanes<N>, const N: usize> Schedule<V> for Linear<'_, V, N> {
    #[inline(always)]
    fn word(&mut self, j: usize) -> V {
        let shared = self.by_batch[j].quad(self.column / 4).as_chunks().0[self.column % 4];
        let word = self.by_lane[j];
        word.xor(word.splat(u32::from_ne_bytes(shared)))
    }
}
