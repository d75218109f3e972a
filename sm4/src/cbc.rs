//! CBC mode (GB/T 17964, clause 6).

use crate::{
    block::Sm4,
    block_mode::block_mode,
    formulas::types::{Block, Blocks},
    modes::{cbc, schedule::Schedule},
};
use cipher::{InnerIvInit, Iv, IvSizeUser, IvState, SetIvState, consts::U16};
use sm_low::wipe;

/// SM4 encryption in CBC mode. The IV must be unpredictable, and new for each message.
///
/// **CBC detects no change to a message.** Anyone who can submit ciphertexts and learn whether
/// their padding was accepted can decrypt them all, however carefully the padding is checked.
/// Verify a MAC first, or use [`Sm4Gcm`](crate::Sm4Gcm).
///
/// ```
/// use shangmi_sm4::cipher::{BlockModeDecrypt, BlockModeEncrypt, KeyIvInit, block_padding::Pkcs7};
/// use shangmi_sm4::{Sm4CbcDec, Sm4CbcEnc};
///
/// let (key, iv) = ([0x42; 16].into(), [0x24; 16].into());
/// let ciphertext = Sm4CbcEnc::new(&key, &iv).encrypt_padded_vec::<Pkcs7>(b"hello");
/// assert_eq!(Sm4CbcDec::new(&key, &iv).decrypt_padded_vec::<Pkcs7>(&ciphertext)?, b"hello");
/// # Ok::<(), shangmi_sm4::cipher::block_padding::Error>(())
/// ```
///
/// # Panics
///
/// With `NoPadding`, the trait's `encrypt_padded_vec` panics unless the message is whole blocks.
/// `encrypt_padded` and `encrypt_padded_b2b` return an error instead:
///
/// ```
/// # use shangmi_sm4::{Sm4CbcEnc, cipher::{BlockModeEncrypt, KeyIvInit, block_padding::NoPadding}};
/// # let (key, iv) = ([0x42; 16].into(), [0x24; 16].into());
/// let mut data = *b"hello";
/// assert!(Sm4CbcEnc::new(&key, &iv).encrypt_padded::<NoPadding>(&mut data, 5).is_err());
/// ```
#[derive(Clone)]
pub struct Sm4CbcEnc {
    cipher: Schedule,
    previous: Block,
}

/// SM4 decryption in CBC mode. See [`Sm4CbcEnc`] for the warning and an example.
///
/// The `decrypt_padded` methods check PKCS #7 padding in constant time, and zero their output if
/// the padding is wrong.
#[derive(Clone)]
pub struct Sm4CbcDec {
    cipher: Schedule,
    previous: Block,
}

impl Sm4CbcEnc {
    /// Encrypts many streams in place under one key, each from its own IV, and leaves in each IV
    /// the one with which that stream goes on. Nothing is padded.
    ///
    /// One stream must wait for each block before the next, so this is many times faster than
    /// a loop. The streams may have any lengths.
    ///
    /// ```
    /// use shangmi_sm4::cipher::{Array, BlockModeDecrypt, InnerIvInit, KeyInit};
    /// use shangmi_sm4::{Sm4, Sm4CbcDec, Sm4CbcEnc};
    ///
    /// let cipher = Sm4::new(&[0x42; 16].into());
    /// let ivs = [Array([1; 16]), Array([2; 16])]; // Each must be unpredictable.
    /// let (mut short, mut long) = ([Array([7; 16]); 2], [Array([8; 16]); 5]);
    /// Sm4CbcEnc::encrypt_many(&cipher, &mut [(ivs[0], &mut short), (ivs[1], &mut long)]);
    ///
    /// Sm4CbcDec::inner_iv_init(cipher, &ivs[1]).decrypt_blocks(&mut long);
    /// assert_eq!(long, [[8; 16]; 5]);
    /// ```
    pub fn encrypt_many(cipher: &Sm4, streams: &mut [(Iv<Self>, &mut [cipher::Block<Self>])]) {
        cbc::encrypt_many(&cipher.0, streams);
    }

    fn process(&mut self, blocks: Blocks<'_, '_>) {
        self.cipher.chain(&mut self.previous, blocks);
    }
}

impl Sm4CbcDec {
    fn process(&mut self, blocks: Blocks<'_, '_>) {
        cbc::decrypt(&self.cipher, &mut self.previous, blocks);
    }
}

macro_rules! cbc {
    ($type:ident, $verb:ident) => {
        keyed_type!($type, "SM4-CBC");
        block_mode!($verb $type);

        impl IvSizeUser for $type {
            type IvSize = U16;
        }

        impl InnerIvInit for $type {
            fn inner_iv_init(cipher: Sm4, iv: &Iv<Self>) -> Self {
                Self { cipher: cipher.0, previous: *iv }
            }
        }

        impl IvState for $type {
            fn iv_state(&self) -> Iv<Self> {
                self.previous
            }
        }

        impl SetIvState for $type {
            fn set_iv(&mut self, iv: &Iv<Self>) {
                self.previous = *iv;
            }
        }

        impl Drop for $type {
            fn drop(&mut self) {
                wipe(&mut self.previous);
            }
        }
    };
}

cbc!(Sm4CbcEnc, encrypt);
cbc!(Sm4CbcDec, decrypt);
