//! CBC mode (GB/T 17964, clause 6).

use super::schedule::Schedule;
use crate::{
    backend::Scratch,
    formulas::types::{Block, Blocks, CHUNK, Direction, pieces},
};

/// Decrypts, with `previous` as the chaining value before and after.
pub(crate) fn decrypt(cipher: &Schedule, previous: &mut Block, blocks: Blocks<'_, '_>) {
    let mut scratch = Scratch::new();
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
