//! ECB mode (GB/T 17964, clause 5).

use crate::{
    block::Sm4,
    block_mode::block_mode,
    formulas::types::{Blocks, Direction},
};
use cipher::common::InnerInit;

/// SM4 encryption in ECB mode, for partners that insist on it.
///
/// **ECB shows which blocks of a message are equal, and detects no change to them.** Use
/// [`Sm4Gcm`](crate::Sm4Gcm) wherever you have the choice.
///
/// ```
/// use shangmi_sm4::cipher::{BlockModeDecrypt, BlockModeEncrypt, KeyInit, block_padding::Pkcs7};
/// use shangmi_sm4::{Sm4EcbDec, Sm4EcbEnc};
///
/// let key = [0x42; 16].into();
/// let ciphertext = Sm4EcbEnc::new(&key).encrypt_padded_vec::<Pkcs7>(b"hello");
/// assert_eq!(Sm4EcbDec::new(&key).decrypt_padded_vec::<Pkcs7>(&ciphertext)?, b"hello");
/// # Ok::<(), shangmi_sm4::cipher::block_padding::Error>(())
/// ```
///
/// # Panics
///
/// With `NoPadding`, the trait's `encrypt_padded_vec` panics unless the message is whole blocks.
/// `encrypt_padded` and `encrypt_padded_b2b` return an error instead.
#[derive(Clone)]
pub struct Sm4EcbEnc(Sm4);

/// SM4 decryption in ECB mode. See [`Sm4EcbEnc`] for the warning and an example.
///
/// The `decrypt_padded` methods check PKCS #7 padding in constant time, and zero their output if
/// the padding is wrong.
#[derive(Clone)]
pub struct Sm4EcbDec(Sm4);

macro_rules! ecb {
    ($type:ident, $verb:ident, $direction:ident) => {
        keyed_type!($type, "SM4-ECB");
        block_mode!($verb $type);

        impl $type {
            fn process(&mut self, blocks: Blocks<'_, '_>) {
                self.0.0.crypt(Direction::$direction, blocks);
            }
        }

        impl InnerInit for $type {
            fn inner_init(cipher: Sm4) -> Self {
                Self(cipher)
            }
        }

        impl From<Sm4> for $type {
            fn from(cipher: Sm4) -> Self {
                Self(cipher)
            }
        }
    };
}

ecb!(Sm4EcbEnc, encrypt, Encrypt);
ecb!(Sm4EcbDec, decrypt, Decrypt);
