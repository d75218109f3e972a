//! XTS with ciphertext stealing (IEEE 1619, clause 5; GB/T 17964, clause 10).

use super::schedule::Schedule;
use crate::{
    backend::Scratch,
    formulas::{
        tweak::BitOrder,
        types::{Block, CHUNK, Direction, SEED_TWEAKS},
    },
};
use core::{fmt, slice};

/// The most bytes in a data unit: 2²⁰ blocks (NIST SP 800-38E, section 4).
const MAX_LENGTH: usize = 16 << 20;

/// A data unit whose length XTS does not allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum XtsError {
    /// It has fewer than 16 bytes.
    TooShort,
    /// It has more than 16 MiB.
    TooLong,
}

impl fmt::Display for XtsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooShort => "an XTS data unit must have at least 16 bytes",
            Self::TooLong => "an XTS data unit must have at most 16 MiB",
        })
    }
}

impl core::error::Error for XtsError {}

#[derive(Clone)]
pub(crate) struct Xts {
    pub(crate) data: Schedule,
    pub(crate) tweak: Schedule,
}

impl Xts {
    pub(crate) fn process(
        &self,
        direction: Direction,
        order: BitOrder,
        tweak: &[u8; 16],
        data: &mut [u8],
    ) -> Result<(), XtsError> {
        match data.len() {
            ..16 => return Err(XtsError::TooShort),
            16..=MAX_LENGTH => {}
            _ => return Err(XtsError::TooLong),
        }
        let (blocks, partial) = Block::slice_as_chunks_mut(data);

        // Between chunks, the scratch space starts with the tweaks of the next blocks.
        let mut scratch = Scratch::new();
        let seeds = scratch.blocks(SEED_TWEAKS);
        seeds[0].0 = *tweak;
        self.tweak.encrypt_one(&mut seeds[0]);
        for i in 1..SEED_TWEAKS {
            seeds[i] = order.double(&seeds[i - 1]);
        }

        let ordinary = blocks.len() - usize::from(!partial.is_empty());
        let (blocks, last) = blocks.split_at_mut(ordinary);
        for chunk in blocks.chunks_mut(CHUNK) {
            let tweaks = scratch.blocks(chunk.len() + SEED_TWEAKS);
            self.data.backend.extend_tweaks(order, tweaks);
            self.xex(direction, tweaks, chunk);
            tweaks.copy_within(chunk.len().., 0);
        }

        if let [last] = last {
            // Ciphertext stealing. Decryption undoes the two steps, so it swaps their tweaks.
            let tweaks = scratch.blocks(2);
            if direction == Direction::Decrypt {
                tweaks.swap(0, 1);
            }
            self.xex(direction, &tweaks[..1], slice::from_mut(last));
            last[..partial.len()].swap_with_slice(partial);
            self.xex(direction, &tweaks[1..], slice::from_mut(last));
        }
        Ok(())
    }

    /// XORs each block with its tweak before and after the cipher.
    fn xex(&self, direction: Direction, tweaks: &[Block], blocks: &mut [Block]) {
        self.data.backend.xor(tweaks, blocks.into());
        self.data.crypt(direction, blocks.into());
        self.data.backend.xor(tweaks, blocks.into());
    }
}
