//! Blocks that lie in memory, with one message in each lane.

use super::vector::{Digests, Lanes, load, splat};
use crate::rounds::{self, Schedule, Word};
use sm_low::wipe_with;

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

/// Compresses `batch` into 1 to `N` states, which have the form of digests. Spare lanes repeat the
/// last one.
#[inline(always)]
pub(crate) fn compress<V: Lanes<N>, const N: usize>(
    zero: V,
    states: &mut [[u8; 32]],
    batch: &Batch<'_>,
) {
    let mut state = [zero; 8];
    if let Some(start) = batch.start {
        state = splat(zero, start);
    } else {
        load(&mut state, spread::<_, N>(states));
    }
    let mut w = [zero; 16];
    for runs in &batch.runs {
        let Some(length @ 1..) = runs.first().map(|run| run.len() / 64) else {
            continue;
        };
        let mut lanes: [&[[u8; 64]]; N] = [&[]; N];
        for (lane, run) in lanes.iter_mut().zip(spread::<_, N>(runs)) {
            *lane = &run.as_chunks().0[..length];
        }
        for (position, block) in lanes[0].iter().enumerate() {
            let mut blocks = [block; N];
            for i in 1..N {
                blocks[i] = &lanes[i][position];
            }
            load(&mut w, blocks);
            rounds::compress::<V, 16>(&mut state, &mut w);
        }
    }
    wipe_with(zero, &mut w);
    if let Some(words) = batch.padding {
        rounds::compress::<V, 4>(&mut state, &mut Shared(zero, words));
    }
    let digests = Digests::new(state);
    for (lane, state) in states.iter_mut().take(N).enumerate() {
        *state = digests.get(lane);
    }
}

/// One of `items` for each lane.
#[inline(always)]
fn spread<T, const N: usize>(items: &[T]) -> [&T; N] {
    let mut lanes = [&items[0]; N];
    for (i, lane) in lanes.iter_mut().enumerate() {
        *lane = &items[i.min(items.len() - 1)];
    }
    lanes
}

/// The same expanded block in every lane.
struct Shared<'a, V>(V, &'a [u32; 68]);

impl<V: Word> Schedule<V> for Shared<'_, V> {
    #[inline(always)]
    fn word(&mut self, j: usize) -> V {
        self.0.splat(self.1[j])
    }
}
