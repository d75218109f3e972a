//! SM3(Z ‖ counter) for a run of counters: the core of the GB/T 32918 KDF.

use crate::{Backend, Sm3, internal::wipe, padding::Tail, rounds::to_bytes};
use core::fmt;

/// A hash of Z that lacks only a 32-bit big-endian counter. It is wiped on drop.
#[derive(Clone)]
pub struct CounterHash {
    backend: Backend,
    /// After Z's whole blocks, which every counter shares.
    pub(crate) state: [u32; 8],
    /// The padded end of Z ‖ 0.
    pub(crate) tail: Tail,
    /// Where the counter starts in `tail`; under 64.
    pub(crate) offset: usize,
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
        self.backend.xor_counters(self, first, out);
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
}

#[inline(always)]
pub(crate) fn xor(block: &mut [u8; 32], digest: &[u8; 32]) {
    for (byte, key) in block.iter_mut().zip(digest) {
        *byte ^= key;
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
