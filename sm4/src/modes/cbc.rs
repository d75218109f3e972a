//! CBC mode (GB/T 17964, clause 6).

use super::{
    chains::{self, Chains},
    schedule::Schedule,
};
use crate::{
    backend::Scratch,
    formulas::types::{Block, Blocks, CHUNK, Direction, pieces},
};
use core::ops::Range;

/// Decrypts, with `previous` as the chaining value before and after.
pub(crate) fn decrypt(cipher: &Schedule, previous: &mut Block, blocks: Blocks<'_, '_>) {
    let fusable = cipher.backend.fusable(blocks.len());
    let (head, blocks) = blocks.split_at(fusable);
    if fusable != 0 {
        cipher
            .backend
            .fused_cbc(cipher.keys(Direction::Decrypt), previous, head);
    }
    let mut scratch = Scratch::<{ CHUNK + 1 }>::new();
    for mut chunk in pieces(blocks, CHUNK) {
        // Decrypting in place overwrites the ciphertext, so it is set aside first.
        let ciphertext = scratch.blocks(chunk.len() + 1);
        ciphertext[0] = *previous;
        ciphertext[1..].copy_from_slice(chunk.get_in());
        *previous = ciphertext[chunk.len()];
        cipher.crypt(Direction::Decrypt, chunk.reborrow());
        cipher.backend.xor(ciphertext, chunk.into_out().into());
    }
}

/// Encrypts each stream from its IV, and leaves its next IV there.
pub(crate) fn encrypt_many(cipher: &Schedule, streams: &mut [(Block, &mut [Block])]) {
    if streams.len() >= chains::FEWEST {
        return chains::run(cipher, &mut Streams(streams));
    }
    for (iv, blocks) in streams {
        cipher.chain(iv, Blocks::from(&mut **blocks));
    }
}

struct Streams<'a, 'b>(&'a mut [(Block, &'b mut [Block])]);

impl Chains for Streams<'_, '_> {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn begin(&self, chain: usize) -> (usize, Block) {
        let (iv, blocks) = &self.0[chain];
        (blocks.len(), *iv)
    }

    #[inline]
    fn read(&self, chain: usize, blocks: Range<usize>, take: impl FnMut(&Block)) {
        self.0[chain].1[blocks].iter().for_each(take);
    }

    #[inline]
    fn write(&mut self, chain: usize, blocks: Range<usize>, give: impl FnMut() -> Block) {
        self.0[chain].1[blocks].fill_with(give);
    }

    fn end(&mut self, chain: usize, state: &Block) {
        self.0[chain].0 = *state;
    }
}
