//! The parts from which a back end is assembled.

use super::{
    tweak::BitOrder,
    types::{Block, Blocks, GhashKey, RoundKeys},
};

/// The work in which each step waits for the one before.
pub(crate) trait Serial {
    fn expand_key(self, key: &Block, keys: &mut RoundKeys);
    fn chain(self, keys: &RoundKeys, state: &mut Block, blocks: Blocks<'_, '_>);
}

/// The rounds on independent blocks.
pub(crate) trait Parallel: Sized {
    /// The blocks in one group.
    const GROUP: usize;

    /// Runs the rounds on at most `N` groups, interleaved.
    fn crypt<const N: usize>(self, keys: &RoundKeys, blocks: Blocks<'_, '_>);

    /// `crypt`, with a check of the width that the back end states.
    #[inline(always)]
    fn batch<const N: usize, const WIDTH: usize>(self, keys: &RoundKeys, blocks: Blocks<'_, '_>) {
        const { assert!(N * Self::GROUP == WIDTH) };
        self.crypt::<N>(keys, blocks);
    }
}

/// What the modes do around the cipher.
pub(crate) trait Glue {
    fn xor_blocks(self, pad: &[Block], blocks: Blocks<'_, '_>);
    fn counters(self, first: u128, blocks: &mut [Block]);
    fn extend_tweaks(self, order: BitOrder, tweaks: &mut [Block]);
}

pub(crate) trait Ghash {
    fn prepare(self, h: &Block, key: &mut GhashKey);
    fn absorb(self, key: &GhashKey, state: &mut Block, blocks: &[Block]);
}
