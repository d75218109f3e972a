//! The counters that CTR, GCM and CCM share.

use crate::{backend::Backend, formulas::types::Block};
use cipher::InOutBuf;
use sm_low::declassify;

/// A counter block, by how much of it counts.
#[derive(Clone, Copy)]
pub(crate) enum Counter {
    /// All 128 bits. The value is public.
    Full(u128),
    /// The low 32 bits, which wrap. The value may be secret.
    Low32(u128),
}

impl Counter {
    pub(crate) fn value(self) -> u128 {
        let (Self::Full(value) | Self::Low32(value)) = self;
        value
    }

    pub(crate) fn plus(self, blocks: usize) -> Self {
        let sum = self.value().wrapping_add(blocks as u128);
        match self {
            Self::Full(_) => Self::Full(sum),
            Self::Low32(value) => Self::Low32((value >> 32 << 32) | u128::from(sum as u32)),
        }
    }

    /// Writes this counter and those after it to at most a chunk of blocks.
    pub(crate) fn fill(self, backend: Backend, blocks: &mut [Block]) {
        backend.counters(self.value(), blocks);
        if let Self::Full(value) = self {
            // A full counter comes straight from an IV or a nonce, which travels in the clear.
            let (wrapped, carry) = declassify(value as u32).overflowing_add(blocks.len() as u32);
            if carry {
                let before = blocks.len() - wrapped as usize;
                backend.counters(self.plus(before).value(), &mut blocks[before..]);
            }
        }
    }
}

/// XORs the start of `stream` into `data`.
pub(crate) fn xor_stream(backend: Backend, stream: &[Block], data: InOutBuf<'_, '_, u8>) {
    let (blocks, mut partial) = data.into_chunks();
    if !partial.is_empty() {
        partial.xor_in2out(&stream[blocks.len()][..partial.len()]);
    }
    backend.xor(stream, blocks);
}
