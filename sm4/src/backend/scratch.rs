//! Stack space for secrets.

use crate::formulas::types::Block;
use core::{mem::MaybeUninit, slice};
use sm_low::wipe;

/// Stack space for key stream, tweaks or gathered blocks. Only the part in use is initialized, and
/// wiped on drop, so a short message does not pay for the rest.
#[repr(C, align(64))]
pub(crate) struct Scratch<const CAPACITY: usize> {
    space: [MaybeUninit<Block>; CAPACITY],
    /// The blocks before this index are initialized.
    used: usize,
}

impl<const CAPACITY: usize> Scratch<CAPACITY> {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self {
            space: [const { MaybeUninit::uninit() }; CAPACITY],
            used: 0,
        }
    }

    /// The first `count` blocks, at most `CAPACITY`, as they were left or else zero.
    #[inline]
    pub(crate) fn blocks(&mut self, count: usize) -> &mut [Block] {
        let space = &mut self.space[..count];
        if count > self.used {
            space[self.used..].fill(MaybeUninit::zeroed());
            self.used = count;
        }
        // SAFETY: `space` has `count` blocks, and `count <= self.used`.
        unsafe { slice::from_raw_parts_mut(space.as_mut_ptr().cast(), count) }
    }
}

impl<const CAPACITY: usize> Drop for Scratch<CAPACITY> {
    #[inline]
    fn drop(&mut self) {
        wipe(Block::slice_as_flattened_mut(self.blocks(self.used)));
    }
}
