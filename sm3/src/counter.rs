//! SM3(Z ‖ counter) for a run of counters: the core of the GB/T 32918 KDF.

use crate::{backend::Backend, hasher::Sm3, lanes::counters::Prefix, padding::Tail};
use core::fmt;

/// A hash of Z that lacks only a 32-bit big-endian counter. It is wiped on drop.
#[derive(Clone)]
pub struct CounterHash {
    backend: Backend,
    z: Prefix,
}

impl CounterHash {
    /// Takes as Z whatever `hasher` has been given, and uses its back end.
    #[inline]
    pub fn new(hasher: &Sm3) -> Self {
        let (core, rest) = hasher.parts();
        let mut hash = Self {
            backend: core.backend,
            z: Prefix {
                state: core.state,
                tail: Tail::EMPTY,
                offset: rest.len(),
            },
        };
        hash.z.tail.set(core.blocks, rest, 4);
        hash
    }

    /// XORs SM3(Z ‖ `first` + i) into `out[i]`. The counter wraps.
    pub fn xor_into(&self, first: u32, out: &mut [[u8; 32]]) {
        self.backend.xor_counters(&self.z, first, out);
    }

    /// [`xor_into`](Self::xor_into), and `hasher.update(message)`. If both are long, some back
    /// ends run the one in the shadow of the other.
    pub fn xor_into_and_hash(
        &self,
        first: u32,
        out: &mut [[u8; 32]],
        hasher: &mut Sm3,
        message: &[u8],
    ) {
        hasher.update_by(message, |state, blocks| {
            self.backend
                .xor_counters_and_compress(&self.z, first, out, state, blocks);
        });
    }
}

impl fmt::Debug for CounterHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CounterHash").finish_non_exhaustive()
    }
}
