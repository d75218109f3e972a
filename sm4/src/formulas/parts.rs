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

/// The modes on batches of `N` groups, with no pass over the data but the cipher's own. Blocks that
/// fill no batch are left alone.
#[allow(dead_code, reason = "only SIMD back ends have this part")]
pub(crate) trait Fused {
    fn ecb<const N: usize>(self, keys: &RoundKeys, blocks: Blocks<'_, '_>);
    fn ctr<const N: usize>(self, keys: &RoundKeys, first: u128, blocks: Blocks<'_, '_>);
    fn cbc<const N: usize>(self, keys: &RoundKeys, previous: &mut Block, blocks: Blocks<'_, '_>);
    fn xex<const N: usize>(self, keys: &RoundKeys, tweaks: &[Block], blocks: &mut [Block]);
}

/// The GHASH that runs between the rounds of CTR.
#[allow(dead_code, reason = "only some back ends stitch")]
pub(crate) struct Stitch<'a> {
    pub(crate) key: &'a GhashKey,
    pub(crate) state: &'a mut Block,
    /// With `None`, each batch hashes its own input. Otherwise it hashes the output of the batch
    /// before it, which for the first is this.
    pub(crate) before: Option<&'a [Block]>,
}

/// What the modes do around the cipher, for blocks that no fused kernel takes.
pub(crate) trait Glue {
    fn xor_blocks(self, pad: &[Block], blocks: Blocks<'_, '_>);
    fn counters(self, first: u128, blocks: &mut [Block]);
    fn tweaks(self, order: BitOrder, firsts: &[Block], length: usize, runs: &mut [Block]);
}

pub(crate) trait Ghash {
    fn prepare(self, h: &Block, key: &mut GhashKey);
    fn absorb(self, key: &GhashKey, state: &mut Block, blocks: &[Block]);
    /// Adds to `tag` the GHASH of a whole message of GCM: both parts, padded, and their lengths.
    /// Together they must make at most `GHASH_POWERS` blocks.
    fn short(self, key: &GhashKey, associated_data: &[u8], ciphertext: &[u8], tag: &mut Block);
}
