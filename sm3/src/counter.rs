//! SM3(Z ‖ counter) for a run of counters: the core of the GB/T 32918 KDF.
//!
//! Z's whole blocks are compressed once. The tails differ only in the counter, and the message
//! expansion is linear over GF(2), so for `N` lanes and a first counter `c` that `N` divides,
//!
//! ```text
//! W(tail with c + N·batch + lane) = W(tail with c + lane) ^ W(zeros with (c + N·batch) ^ c)
//! ```
//!
//! The first term is expanded once. The second is the same in every lane, so one expansion, with
//! a batch in each lane, gives it for `N` batches.

use crate::{
    Backend, Sm3,
    internal::wipe,
    lanes::{self, Lanes},
    padding::Tail,
    rounds::{self, Schedule, to_bytes, to_words},
};
use core::fmt;

/// A hash of Z that lacks only a 32-bit big-endian counter. It is wiped on drop.
#[derive(Clone)]
pub struct CounterHash {
    backend: Backend,
    state: [u32; 8],
    /// The padded end of Z ‖ 0.
    tail: Tail,
    /// Where the counter starts in `tail`; under 64.
    offset: usize,
}

impl CounterHash {
    /// Takes as Z whatever `hasher` has been given, and uses its back end.
    #[inline]
    pub fn new(hasher: &Sm3) -> Self {
        let rest = hasher.buffer.get_data();
        let mut hash = Self {
            backend: hasher.core.backend,
            state: hasher.core.state,
            tail: Tail::EMPTY,
            offset: rest.len(),
        };
        hash.tail.set(hasher.core.blocks, rest, 4);
        hash
    }

    /// XORs SM3(Z ‖ `first` + i) into `out[i]`. The counter wraps.
    pub fn xor_into(&self, first: u32, out: &mut [[u8; 32]]) {
        // More than one batch must be aligned, and counters start at 1, so a round length leaves
        // a few blocks over. A narrower kernel takes them.
        let lanes = self.backend.lanes();
        let over = match out.len() {
            length if length <= lanes => length,
            length => (first as usize).wrapping_add(length) & (lanes - 1),
        };
        let (batches, rest) = out.split_at_mut(out.len() - over);
        let next = first.wrapping_add(batches.len() as u32);
        self.backend.xor_counters(self, first, batches);
        self.backend.xor_counters(self, next, rest);
    }

    /// `xor_into`, with one counter after another.
    pub(crate) fn xor_serial(&self, first: u32, out: &mut [[u8; 32]]) {
        let mut tail = self.tail.clone();
        for (i, block) in out.iter_mut().enumerate() {
            let counter = first.wrapping_add(i as u32);
            tail.bytes_mut()[self.offset..][..4].copy_from_slice(&counter.to_be_bytes());
            let mut state = self.state;
            self.backend.compress(&mut state, tail.blocks());
            xor(block, &to_bytes(&state));
            wipe(&mut state);
        }
    }

    /// `xor_into`, with `N` counters at a time.
    #[inline(always)]
    pub(crate) fn xor_lanes<V: Lanes<N>, const N: usize>(
        &self,
        zero: V,
        first: u32,
        out: &mut [[u8; 32]],
    ) {
        // A constant count of blocks keeps the usual case from clearing room for two.
        match self.tail.blocks() {
            [_] => self.xor_batches::<V, N, 1>(zero, first, out),
            _ => self.xor_batches::<V, N, 2>(zero, first, out),
        }
    }

    #[inline(always)]
    fn xor_batches<V: Lanes<N>, const N: usize, const BLOCKS: usize>(
        &self,
        zero: V,
        first: u32,
        mut out: &mut [[u8; 32]],
    ) {
        // A lone batch has no second term, and so may start anywhere.
        let mut skip = if out.len() > N { first as usize % N } else { 0 };
        let start = first - skip as u32;

        let mut by_lane = [[zero; 68]; BLOCKS];
        for (w, block) in by_lane.iter_mut().zip(self.tail.blocks()) {
            for (w, word) in w.iter_mut().zip(to_words::<16>(block)) {
                *w = zero.splat(word);
            }
        }
        self.expand_with(&mut by_lane, sequence(start, 1, 0));

        let mut by_batch = [[zero; 68]; BLOCKS];
        let mut batch = 0;
        while !out.is_empty() {
            // Lane 0 of the first expansion is zero, so it can wait for the second batch.
            if batch % N == 1 {
                for w in &mut by_batch {
                    w[..16].fill(zero);
                }
                let from = start.wrapping_add((N * batch) as u32);
                self.expand_with(&mut by_batch, sequence(from, N as u32, start));
            }
            let mut state = [zero; 8];
            for (vector, word) in state.iter_mut().zip(self.state) {
                *vector = zero.splat(word);
            }
            for (by_lane, by_batch) in by_lane.iter().zip(&by_batch) {
                let mut schedule = Linear {
                    by_lane,
                    by_batch,
                    column: (batch + N - 1) % N,
                };
                rounds::compress(&mut state, &mut schedule);
            }
            let digests = lanes::digests(state);
            let (now, later) = out.split_at_mut(out.len().min(N - skip));
            for (block, digest) in now.iter_mut().zip(&digests[skip..]) {
                xor(block, digest);
            }
            (out, skip, batch) = (later, 0, batch + 1);
        }
        by_lane.as_flattened_mut().fill(zero);
        zeroize::optimization_barrier(&by_lane);
    }

    /// XORs one counter into each lane of the tail in `blocks`, and expands it.
    #[inline(always)]
    fn expand_with<V: Lanes<N>, const N: usize>(&self, blocks: &mut [[V; 68]], counters: [u32; N]) {
        // The counter may straddle two words, and those two blocks.
        let (index, shift) = (self.offset / 4, 8 * (self.offset % 4));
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

#[inline(always)]
fn xor(block: &mut [u8; 32], digest: &[u8; 32]) {
    for (byte, key) in block.iter_mut().zip(digest) {
        *byte ^= key;
    }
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
        let word = self.by_lane[j];
        word.xor(word.splat(self.by_batch[j].words()[self.column]))
    }
}

impl fmt::Debug for CounterHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CounterHash").finish_non_exhaustive()
    }
}

impl Drop for CounterHash {
    #[inline]
    fn drop(&mut self) {
        wipe(&mut self.state);
    }
}
