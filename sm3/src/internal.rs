//! What the sibling crates build on. Outside the public API.

use crate::backend::Backend;

pub use crate::{counter::CounterHash, lanes::words::LANES, many::hash_many_parts, rounds::IV};

/// Runs `body`, during which `Backend::detect` gives `backend` on this thread.
#[cfg(feature = "internal")]
pub fn with_backend<R>(backend: Backend, body: impl FnOnce() -> R) -> R {
    sm_low::cpu::Algorithm::Sm3.choose(Backend::available(), backend, body)
}

/// Runs the compression function over `blocks`, with no padding.
#[inline]
pub fn compress(backend: Backend, state: &mut [u32; 8], blocks: &[[u8; 64]]) {
    backend.compress(state, blocks);
}

/// Compresses one block in each of the first `count` lanes. Word i of lane l is at `[i][l]`. The
/// states of the other lanes are left unspecified.
///
/// # Panics
///
/// If `count` is over [`LANES`].
#[inline]
pub fn compress_words(
    backend: Backend,
    count: usize,
    state: &mut [[u32; LANES]; 8],
    block: &[[u32; LANES]; 16],
) {
    backend.compress_words(count, state, block);
}
