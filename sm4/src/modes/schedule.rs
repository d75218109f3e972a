//! An expanded key, which every mode starts from.

use crate::{
    backend::Backend,
    formulas::types::{Block, Blocks, Direction, RoundKeys},
};
use cipher::InOutBuf;
use sm_low::wipe;

/// The round keys, and the back end in whose basis they are.
#[derive(Clone)]
pub(crate) struct Schedule {
    encryption: RoundKeys,
    decryption: RoundKeys,
    pub(crate) backend: Backend,
}

impl Schedule {
    #[inline]
    pub(crate) fn new(key: &Block, backend: Backend) -> Self {
        let mut cipher = Self {
            encryption: [[0; 4]; 32],
            decryption: [[0; 4]; 32],
            backend,
        };
        backend.expand_key(key, &mut cipher.encryption);
        cipher.decryption = cipher.encryption;
        cipher.decryption.reverse();
        cipher
    }

    #[inline]
    pub(crate) fn keys(&self, direction: Direction) -> &RoundKeys {
        match direction {
            Direction::Encrypt => &self.encryption,
            Direction::Decrypt => &self.decryption,
        }
    }

    /// Encrypts or decrypts each block on its own.
    #[inline]
    pub(crate) fn crypt(&self, direction: Direction, blocks: Blocks<'_, '_>) {
        self.backend.crypt(self.keys(direction), blocks);
    }

    /// Encrypts one block.
    #[inline]
    pub(crate) fn encrypt_one(&self, block: &mut Block) {
        self.backend.crypt_one(&self.encryption, block.into());
    }

    /// Applies the key stream from counter `first` on to `data`, all of which must be fusable.
    #[inline]
    pub(crate) fn fused_ctr(&self, first: u128, data: InOutBuf<'_, '_, u8>) {
        self.backend
            .fused_ctr(&self.encryption, first, data.into_chunks().0);
    }

    /// Encrypts in CBC mode, with `state` as the chaining value before and after.
    #[inline]
    pub(crate) fn chain(&self, state: &mut Block, blocks: Blocks<'_, '_>) {
        self.backend.chain(&self.encryption, state, blocks);
    }
}

impl Drop for Schedule {
    fn drop(&mut self) {
        wipe(self.encryption.as_flattened_mut());
        wipe(self.decryption.as_flattened_mut());
    }
}
