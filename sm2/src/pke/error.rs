//! The errors of encryption and decryption.

use crate::layout;
use core::fmt;

/// Why a message could not be encrypted, decrypted or converted.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The message is empty, which SM2 cannot encrypt.
    EmptyMessage,
    /// The message is longer than the KDF can mask, or than the format can hold.
    MessageTooLong,
    /// The output buffer is too small.
    BufferTooSmall,
    /// The random source failed, or kept giving numbers that cannot be used.
    Rng,
    /// The private key is 0, or the public key is the identity.
    InvalidKey,
    /// The ciphertext is cut short, or is not laid out as the format says.
    Malformed,
    /// C1 is not a point of the curve in the form expected.
    InvalidPoint,
    /// The ciphertext was altered, or is for another key or in another order.
    Decryption,
    /// The ciphertext is hex or base64, and not the bytes that it stands for.
    StillText,
}

impl Error {
    /// This error about the form of `ciphertext`, unless there is more to say.
    pub(super) fn about(self, ciphertext: &[u8]) -> Self {
        match layout::is_still_text(ciphertext) {
            true => Self::StillText,
            false => self,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::EmptyMessage => "SM2 cannot encrypt an empty message",
            Self::MessageTooLong => "the message is too long for this SM2 format",
            Self::BufferTooSmall => "the output buffer is too small",
            Self::Rng => "the random number generator failed or is stuck",
            Self::InvalidKey => "the private key is zero or the public key is the identity",
            Self::Malformed => "the ciphertext is cut short or in another format",
            Self::InvalidPoint => "C1 is not a point of the SM2 curve in the form expected",
            Self::Decryption => "decryption failed",
            Self::StillText => "the ciphertext is still text: decode its hex or base64 first",
        })
    }
}

impl core::error::Error for Error {}

impl From<Error> for elliptic_curve::Error {
    fn from(_: Error) -> Self {
        Self
    }
}

/// The result can be turned back with `downcast`.
#[cfg(feature = "std")]
impl From<Error> for std::io::Error {
    fn from(error: Error) -> Self {
        use std::io::ErrorKind;
        let kind = match error {
            Error::Malformed | Error::InvalidPoint | Error::Decryption | Error::StillText => {
                ErrorKind::InvalidData
            }
            Error::Rng => ErrorKind::Other,
            _ => ErrorKind::InvalidInput,
        };
        Self::new(kind, error)
    }
}
