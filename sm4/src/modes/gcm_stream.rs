//! GCM on a message that arrives in pieces.

use super::{
    authenticated::mask_tag,
    ctr::Counter,
    gcm::{Keys, length_block},
    schedule::Schedule,
};
use crate::formulas::types::{Block, Direction, bit_lengths};
use sm_low::wipe;

/// One message, under way.
pub(crate) struct Stream {
    keys: Keys,
    direction: Direction,
    /// J₀, which is secret unless the nonce has 12 bytes.
    first: Block,
    hash: Block,
    /// The block that is partly done: its ciphertext so far, and then the rest of its key stream.
    open: Block,
    associated_length: u64,
    length: u64,
}

impl Stream {
    pub(crate) fn new(
        cipher: Schedule,
        direction: Direction,
        nonce: &[u8],
        associated_data: &[u8],
    ) -> aead::Result<Self> {
        length_block(associated_data.len() as u64, 0)?;
        if nonce.is_empty() {
            return Err(aead::Error);
        }
        let keys = Keys::new(cipher);
        let mut stream = Self {
            first: keys.first_counter(nonce).value().to_be_bytes().into(),
            keys,
            direction,
            hash: Block::default(),
            open: Block::default(),
            associated_length: associated_data.len() as u64,
            length: 0,
        };
        stream.keys.absorb(&mut stream.hash, associated_data);
        Ok(stream)
    }

    pub(crate) fn apply(&mut self, piece: &mut [u8]) -> aead::Result<()> {
        length_block(0, self.length.saturating_add(piece.len() as u64))?;
        let room = self.length.wrapping_neg() as usize % 16;
        let (head, rest) = piece.split_at_mut(room.min(piece.len()));
        let (blocks, tail) = rest.split_at_mut(rest.len() & !15);
        self.apply_within_block(head);
        let (counter, length) = (self.counter(), blocks.len() as u64);
        self.keys
            .crypt_and_hash(self.direction, counter, blocks.into(), None, &mut self.hash);
        self.length += length;
        self.apply_within_block(tail);
        Ok(())
    }

    /// The counter of the block that the next byte falls in.
    fn counter(&self) -> Counter {
        Counter::Low32(u128::from_be_bytes(self.first.0)).plus(1 + (self.length / 16) as usize)
    }

    fn apply_within_block(&mut self, part: &mut [u8]) {
        if part.is_empty() {
            return;
        }
        let used = self.length as usize % 16;
        if used == 0 {
            self.open.0 = self.counter().value().to_be_bytes();
            self.keys.cipher.encrypt_one(&mut self.open);
        }
        for (byte, slot) in part.iter_mut().zip(&mut self.open[used..]) {
            let output = *byte ^ *slot;
            *slot = match self.direction {
                Direction::Encrypt => output,
                Direction::Decrypt => *byte,
            };
            *byte = output;
        }
        self.length += part.len() as u64;
        if used + part.len() == 16 {
            self.keys.absorb(&mut self.hash, &self.open);
        }
    }

    /// The full tag. It takes `self` by reference, so that no copy is left unwiped, and ends its use.
    pub(crate) fn finish(&mut self) -> &mut Block {
        let lengths = bit_lengths(self.associated_length, self.length);
        for part in [
            &self.open[..self.length as usize % 16],
            &lengths.to_be_bytes(),
        ] {
            self.keys.absorb(&mut self.hash, part);
        }
        self.keys.cipher.encrypt_one(&mut self.first);
        mask_tag(&mut self.hash, &mut self.first);
        &mut self.hash
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        for block in [&mut self.first, &mut self.hash, &mut self.open] {
            wipe(block);
        }
    }
}
