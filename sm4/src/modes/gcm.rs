//! GCM (NIST SP 800-38D).

use super::{
    authenticated::{MacReads, crypt_and_mac, mask_tag, zero_padded},
    ctr::Counter,
    schedule::Schedule,
};
use crate::formulas::types::{Block, Direction, GHASH_POWERS, GhashKey};
use cipher::InOutBuf;
use sm_low::wipe;

/// The part of GCM that is the same for all sizes.
#[derive(Clone)]
pub(crate) struct Keys {
    hash: GhashKey,
    cipher: Schedule,
}

impl Keys {
    pub(crate) fn new(cipher: Schedule) -> Self {
        let mut h = Block::default();
        cipher.encrypt_one(&mut h);
        let mut keys = Self {
            hash: [Block::default(); GHASH_POWERS],
            cipher,
        };
        keys.cipher.backend.ghash_key(&h, &mut keys.hash);
        wipe(&mut h);
        keys
    }

    fn absorb(&self, state: &mut Block, data: &[u8]) {
        zero_padded(data, |blocks| {
            self.cipher.backend.ghash(&self.hash, state, blocks)
        });
    }

    /// J₀ (7.1, step 2).
    fn first_counter(&self, nonce: &[u8]) -> aead::Result<Counter> {
        let mut block = Block::default();
        if nonce.len() == 12 {
            block[..12].copy_from_slice(nonce);
            block[15] = 1;
        } else {
            self.absorb(&mut block, nonce);
            self.absorb(&mut block, &length_block(0, nonce.len() as u64)?);
        }
        Ok(Counter::Low32(u128::from_be_bytes(block.0)))
    }

    /// Encrypts or decrypts `data`, and returns the full tag (7.1 and 7.2).
    pub(crate) fn process(
        &self,
        direction: Direction,
        nonce: &[u8],
        associated_data: &[u8],
        data: InOutBuf<'_, '_, u8>,
    ) -> aead::Result<Block> {
        let lengths = length_block(associated_data.len() as u64, data.len() as u64)?;
        let j0 = self.first_counter(nonce)?;
        let ciphertext = match direction {
            Direction::Encrypt => MacReads::Output,
            Direction::Decrypt => MacReads::Input,
        };
        let mut hash = Block::default();
        self.absorb(&mut hash, associated_data);
        let mask = crypt_and_mac(&self.cipher, j0, data, ciphertext, |chunk| {
            self.absorb(&mut hash, chunk)
        });
        self.absorb(&mut hash, &lengths);
        mask_tag(&mut hash, mask);
        Ok(hash)
    }
}

impl Drop for Keys {
    fn drop(&mut self) {
        wipe(Block::slice_as_flattened_mut(&mut self.hash));
    }
}

/// The last block that GHASH reads, if the lengths in bytes are within the limits of 5.2.1.1.
fn length_block(associated_data: u64, message: u64) -> aead::Result<[u8; 16]> {
    if associated_data >= 1 << 61 || message > (1 << 36) - 32 {
        return Err(aead::Error);
    }
    Ok(((u128::from(8 * associated_data) << 64) | u128::from(8 * message)).to_be_bytes())
}

#[cfg(test)]
mod tests {
    use super::length_block;
    use hex_literal::hex;

    #[test]
    fn lengths_stop_at_the_limits_of_the_standard() {
        let (associated_data, message) = (u64::MAX / 8, ((1 << 39) - 256) / 8);
        let longest = hex!("fffffffffffffff8 0000007fffffff00");
        assert_eq!(length_block(associated_data, message), Ok(longest));
        assert!(length_block(associated_data + 1, 0).is_err());
        assert!(length_block(0, message + 1).is_err());
    }
}
