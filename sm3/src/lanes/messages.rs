//! Blocks that lie in memory, with one message in each lane.

use super::vector::{Digests, Lanes, Ring, splat};
use crate::rounds::{self, Block, Schedule, Word};
use sm_low::{wipe, wipe_with};

/// The same number of blocks for each of several states.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    /// A state that replaces them all first.
    pub(crate) start: Option<&'a [u32; 8]>,
    /// Two lists, each empty or with bytes of one length for every state, whose whole blocks are
    /// compressed in turn.
    pub(crate) runs: [&'a [&'a [u8]]; 2],
    /// The expansion of a last block that they all share.
    pub(crate) padding: Option<&'a [u32; 68]>,
}

impl Batch<'_> {
    /// Takes off what belongs to the first `count` states.
    #[inline]
    pub(crate) fn split_off(&mut self, count: usize) -> Self {
        let runs = self
            .runs
            .each_mut()
            .map(|runs| runs.split_off(..count).unwrap_or_default());
        Self { runs, ..*self }
    }
}

/// Compresses `batch` into `N` states, which have the form of digests.
#[inline(always)]
pub(crate) fn compress<V: Lanes<N>, const N: usize>(
    zero: V,
    states: &mut [[u8; 32]],
    batch: &Batch<'_>,
) {
    let states = states.first_chunk_mut().expect("a state for each lane");
    let mut state = match batch.start {
        Some(start) => splat(zero, start),
        None => zero.load(states, 0),
    };
    let mut ring = Ring([zero; 16]);
    let mut room;
    let long = batch.runs[0].first().is_some_and(|run| run.len() >= 128);
    let mut ahead = if N > CACHE_WAYS && long {
        room = Aligned([[0; 64]; N]);
        Some(&mut room.0)
    } else {
        None
    };
    for runs in &batch.runs {
        let Some(blocks @ 1..) = runs.first().map(|run| run.len() / 64) else {
            continue;
        };
        let rows = runs.first_chunk().expect("a run for each lane");
        for block in 0..blocks {
            match &ahead {
                Some(copies) if block > 0 => ring.load(zero, copies, 0),
                _ => ring.load(zero, rows, 64 * block),
            }
            let mut schedule = ReadAhead {
                ring: &mut ring,
                rows,
                next: block + 1,
                copies: ahead.as_deref_mut(),
            };
            if cfg!(target_arch = "x86_64") && N == 8 {
                // With no rotate instruction, sixteen rounds would crowd the cache of decoded code.
                rounds::compress::<V, 4>(&mut state, &mut schedule);
            } else {
                rounds::compress::<V, 16>(&mut state, &mut schedule);
            }
        }
    }
    if let Some(words) = batch.padding {
        rounds::compress::<V, 4>(&mut state, &mut Shared(zero, words));
    }
    let digests = Digests::new(state);
    for (lane, state) in states.iter_mut().enumerate() {
        *state = digests.get(lane);
    }
    wipe_with(zero, &mut ring.0);
    if let Some(copies) = ahead {
        wipe(copies.as_flattened_mut());
    }
}

/// Rows that lie a multiple of 4 KiB apart share a set of the L1 cache, which holds about this many.
const CACHE_WAYS: usize = 8;

#[repr(align(64))]
struct Aligned<T>(T);

/// A schedule that also copies the `next` block of each row, one row every other round, so that
/// the rounds hide the cache misses.
struct ReadAhead<'a, V, const N: usize> {
    ring: &'a mut Ring<V>,
    rows: &'a [&'a [u8]; N],
    next: usize,
    copies: Option<&'a mut [Block; N]>,
}

impl<V: Word, const N: usize> Schedule<V> for ReadAhead<'_, V, N> {
    #[inline(always)]
    fn word(&mut self, j: usize) -> V {
        let lane = j / 2;
        if let Some(copies) = &mut self.copies
            && j.is_multiple_of(2)
            && lane < N
            && let Some(block) = self.rows[lane].as_chunks().0.get(self.next)
        {
            copies[lane] = *block;
        }
        self.ring.word(j)
    }

    #[inline(always)]
    fn again(&self, j: usize, kept: V) -> V {
        self.ring.again(j, kept)
    }
}

/// The same expanded block in every lane.
struct Shared<'a, V>(V, &'a [u32; 68]);

impl<V: Word> Schedule<V> for Shared<'_, V> {
    #[inline(always)]
    fn word(&mut self, j: usize) -> V {
        self.0.splat(self.1[j])
    }
}
