//! The padding of GB/T 32905, 5.2.

use crate::rounds::Block;
use sm_low::wipe;

/// The last one or two blocks of a padded message.
#[derive(Clone)]
pub(crate) struct Tail {
    blocks: [Block; 2],
    count: usize,
}

impl Tail {
    pub(crate) const EMPTY: Self = Self {
        blocks: [[0; 64]; 2],
        count: 0,
    };

    /// Pads a message made of `whole_blocks` blocks, then `rest` (under one block), then `gap`
    /// zero bytes that the caller may fill in. The last two come to at most 119 bytes.
    #[inline]
    pub(crate) fn set(&mut self, whole_blocks: u64, rest: &[u8], gap: usize) {
        let end = rest.len() + gap;
        // A deserialized state may hold any count of blocks.
        let bits = (whole_blocks << 9).wrapping_add(8 * end as u64);
        self.count = if end < 56 { 1 } else { 2 };
        self.blocks = [[0; 64]; 2];
        let bytes = self.blocks.as_flattened_mut();
        bytes[..rest.len()].copy_from_slice(rest);
        bytes[end] = 0x80;
        self.blocks[self.count - 1][56..].copy_from_slice(&bits.to_be_bytes());
    }

    #[inline]
    pub(crate) fn blocks(&self) -> &[Block] {
        &self.blocks[..self.count]
    }

    #[inline]
    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        self.blocks.as_flattened_mut()
    }
}

impl Drop for Tail {
    #[inline]
    fn drop(&mut self) {
        wipe(self.bytes_mut());
    }
}
