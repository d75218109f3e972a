//! Blocks that are transposed already, for work of a fixed shape.

use super::vector::{Lanes, Ring};
use crate::rounds;
use sm_low::wipe_with;

/// How many hashes a transposed state or block holds.
pub const LANES: usize = if cfg!(any(target_arch = "x86_64", target_arch = "aarch64")) {
    16
} else {
    2
};

/// Word i of lane l is at `[i][l]`.
pub(crate) type Transposed<const WORDS: usize> = [[u32; LANES]; WORDS];

/// Compresses `block` into `state` in the `N` lanes from `first`, which `N` divides.
#[inline(always)]
pub(crate) fn compress<V: Lanes<N>, const N: usize>(
    zero: V,
    state: &mut Transposed<8>,
    block: &Transposed<16>,
    first: usize,
) {
    let group = first / N;
    let (mut v, mut w) = ([zero; 8], Ring([zero; 16]));
    for (vector, row) in v.iter_mut().zip(&*state) {
        *vector = zero.with_words(row.as_chunks().0[group]);
    }
    for (vector, row) in w.0.iter_mut().zip(block) {
        *vector = zero.with_words(row.as_chunks().0[group]);
    }
    rounds::compress::<V, 16>(&mut v, &mut w);
    for (row, vector) in state.iter_mut().zip(v) {
        row.as_chunks_mut().0[group] = vector.to_words();
    }
    wipe_with(zero, &mut w.0);
}
