//! GCM (NIST SP 800-38D).

use crate::{
    authenticated::{MacReads, aead_traits, crypt_and_mac, mask_tag, zero_padded},
    block::Sm4,
    ctr::Counter,
    formulas::types::{Block, Direction, GHASH_POWERS, GhashKey},
};
use cipher::{
    BlockCipherEncrypt, InOutBuf,
    array::ArraySize,
    consts::{U12, U16},
};
use core::marker::PhantomData;
use sm_low::wipe;

/// SM4-GCM with a 12-byte nonce and a 16-byte tag, as in RFC 8998. This is the mode to choose.
///
/// **Never use a nonce twice with one key**: that reveals the XOR of the messages and lets anyone
/// forge new ones. Count the nonces, or draw them at random for at most 2³² messages.
///
/// ```
/// use shangmi_sm4::Sm4Gcm;
/// use shangmi_sm4::aead::{AeadInOut, KeyInit};
///
/// let gcm = Sm4Gcm::new(&[0x42; 16].into());
/// let nonce = [0x24; 12].into();
///
/// let mut data = *b"hello";
/// let tag = gcm.encrypt_inout_detached(&nonce, b"header", data.as_mut_slice().into())?;
/// gcm.decrypt_inout_detached(&nonce, b"header", data.as_mut_slice().into(), &tag)?;
/// assert_eq!(&data, b"hello");
/// # Ok::<(), shangmi_sm4::aead::Error>(())
/// ```
pub type Sm4Gcm = Gcm<U12, U16>;

/// SM4-GCM with a nonce of any size but zero, and a tag of 12 to 16 bytes. See [`Sm4Gcm`].
///
/// A message of more than 2³⁶ − 32 bytes is an error, and so is associated data of 2⁶¹ bytes or
/// more. If the tag is wrong, decryption zeroes its output.
///
/// Other sizes do not compile:
///
/// ```compile_fail,E0080
/// # use shangmi_sm4::{Gcm, aead::{KeyInit, consts::{U8, U12}}};
/// Gcm::<U12, U8>::new(&[0x42; 16].into());
/// ```
///
/// ```compile_fail,E0080
/// # use shangmi_sm4::{Gcm, aead::{KeyInit, consts::{U0, U16}}};
/// Gcm::<U0, U16>::new(&[0x42; 16].into());
/// ```
#[derive(Clone)]
pub struct Gcm<NonceSize, TagSize = U16> {
    keys: Keys,
    sizes: PhantomData<(NonceSize, TagSize)>,
}

keyed_type!(Gcm<NonceSize, TagSize>, "SM4-GCM");
aead_traits!(Gcm<NonceSize, TagSize>);

impl<NonceSize: ArraySize, TagSize: ArraySize> From<Sm4> for Gcm<NonceSize, TagSize> {
    fn from(cipher: Sm4) -> Self {
        const {
            assert!(NonceSize::USIZE > 0, "a GCM nonce has at least one byte");
            assert!(
                matches!(TagSize::USIZE, 12..=16),
                "a GCM tag has 12 to 16 bytes"
            );
        }
        Self {
            keys: Keys::new(cipher),
            sizes: PhantomData,
        }
    }
}

impl<NonceSize, TagSize> Gcm<NonceSize, TagSize> {
    fn process(
        &self,
        direction: Direction,
        nonce: &[u8],
        associated_data: &[u8],
        data: InOutBuf<'_, '_, u8>,
    ) -> aead::Result<Block> {
        self.keys.process(direction, nonce, associated_data, data)
    }
}

/// The part of [`Gcm`] that is the same for all sizes.
#[derive(Clone)]
struct Keys {
    hash: GhashKey,
    cipher: Sm4,
}

impl Keys {
    fn new(cipher: Sm4) -> Self {
        let mut h = Block::default();
        cipher.encrypt_block(&mut h);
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
    fn process(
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
