//! Blocks that lie in memory, one run in each lane.

use super::vector::{Digests, Lanes, load};
use crate::rounds::{self, Block};
use sm_low::wipe_with;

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
    wipe_with(zero, &mut w);
    let digests = Digests::new(state);
    for (lane, state) in states.iter_mut().enumerate() {
        *state = digests.get(lane);
    }
}
