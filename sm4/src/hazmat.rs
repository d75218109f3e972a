//! GCM on one message that is too large for memory.
//!
//! **[`GcmDecryptor`] gives out plaintext before its tag is checked.** Until
//! [`finish`](GcmDecryptor::finish) succeeds, an attacker may have chosen any of it: keep it where
//! nothing reads it, such as in a file with no name, and discard it on failure. Where you choose the
//! format, seal each piece by itself with the `aead-stream` crate, which has no such hazard.
//!
//! The ciphertext and the 16-byte tag are those of [`Gcm`](crate::Gcm), however the message is cut.
//! Pieces of a multiple of 2 KiB are the fastest.
//!
//! ```
//! use shangmi_sm4::hazmat::{GcmDecryptor, GcmEncryptor};
//! use shangmi_sm4::{Sm4, cipher::KeyInit};
//!
//! let (cipher, nonce) = (Sm4::new(&[0x42; 16].into()), [0x24; 12]);
//! let mut data = *b"a very long message";
//!
//! let mut encryptor = GcmEncryptor::new(cipher.clone(), &nonce, b"header")?;
//! for piece in data.chunks_mut(5) {
//!     encryptor.update(piece)?;
//! }
//! let tag = encryptor.finish();
//!
//! let mut decryptor = GcmDecryptor::new(cipher, &nonce, b"header")?;
//! decryptor.update(&mut data)?;
//! decryptor.finish(&tag)?;
//! assert_eq!(&data, b"a very long message");
//! # Ok::<(), shangmi_sm4::aead::Error>(())
//! ```

use crate::{
    block::Sm4,
    formulas::types::Direction,
    modes::{authenticated::verify, gcm_stream::Stream},
};

macro_rules! stream {
    ($(#[$doc:meta])* $type:ident, $direction:ident) => {
        $(#[$doc])*
        pub struct $type(Stream);

        keyed_type!($type, "SM4-GCM");

        impl $type {
            /// Starts a message. A nonce usually has 12 bytes.
            ///
            /// # Errors
            /// If the nonce is empty, or the associated data has 2⁶¹ bytes or more.
            pub fn new(cipher: Sm4, nonce: &[u8], associated_data: &[u8]) -> aead::Result<Self> {
                Stream::new(cipher.0, Direction::$direction, nonce, associated_data).map(Self)
            }

            #[doc = concat!(stringify!($direction), "s the next piece, of any length, in place.")]
            ///
            /// # Errors
            /// If the message would pass 2³⁶ − 32 bytes. The piece is then left as it was.
            pub fn update(&mut self, piece: &mut [u8]) -> aead::Result<()> {
                self.0.apply(piece)
            }
        }
    };
}

stream!(
    /// Encrypts one message. **Never use a nonce twice with one key.**
    GcmEncryptor, Encrypt
);
stream!(
    /// Decrypts one message. Its output is **unverified** until [`finish`](Self::finish) succeeds.
    GcmDecryptor, Decrypt
);

impl GcmEncryptor {
    /// Ends the message, and gives its tag.
    pub fn finish(mut self) -> [u8; 16] {
        self.0.finish().0
    }
}

impl GcmDecryptor {
    /// Ends the message, and checks its tag in constant time.
    ///
    /// # Errors
    /// If the tag is wrong. All the output must then be discarded.
    pub fn finish(mut self, tag: &[u8; 16]) -> aead::Result<()> {
        verify(self.0.finish(), tag, &mut [])
    }
}
