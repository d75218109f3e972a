#![no_std]
#![forbid(unsafe_code)]
#![doc = include_str!("../README.md")]

mod stream;

pub use cipher;
pub use kdf::{self, Kdf};
pub use stream::KeyStream;

use cipher::StreamCipher;
use core::fmt;
use shangmi_sm3::{Digest, Sm3};
use stream::MAX_OUTPUT;

/// Why a derivation was refused.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// More than 32·(2³² − 1) bytes were asked for.
    OutputTooLong,
    /// PBKDF2 was asked for no iterations.
    ZeroIterations,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OutputTooLong => "the output is longer than 32 * (2^32 - 1) bytes",
            Self::ZeroIterations => "PBKDF2 needs at least one iteration",
        })
    }
}

impl core::error::Error for Error {}

/// Fills `out` with SM3(`z` ‖ 1) ‖ SM3(`z` ‖ 2) ‖ …, the KDF of GB/T 32918.
///
/// # Errors
///
/// If `out` is longer than 32·(2³² − 1) bytes. It is then untouched.
pub fn derive(z: &[u8], out: &mut [u8]) -> Result<(), Error> {
    KeyStream::new(z)
        .try_write_keystream(out)
        .map_err(|_| Error::OutputTooLong)
}

/// [`derive()`] behind the [`Kdf`] trait, with Z = `secret` ‖ `non_secret`.
///
/// ```
/// use sm_kdf::{Kdf, Sm3Kdf};
///
/// let mut key = [0; 16];
/// Sm3Kdf.derive_key(b"shared secret", b"context", &mut key)?;
/// # Ok::<(), sm_kdf::kdf::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Sm3Kdf;

impl Kdf for Sm3Kdf {
    fn derive_key(&self, secret: &[u8], non_secret: &[u8], out: &mut [u8]) -> kdf::Result<()> {
        let mut z = Sm3::new();
        z.update(secret);
        z.update(non_secret);
        KeyStream::from_hasher(&z)
            .try_write_keystream(out)
            .map_err(|_| kdf::Error)
    }
}

/// HKDF (RFC 5869) over SM3.
///
/// ```
/// let hkdf = sm_kdf::HkdfSm3::new(Some(b"salt"), b"input key material");
/// let mut key = [0; 16];
/// hkdf.expand(b"context", &mut key).expect("at most 8,160 bytes");
/// ```
pub type HkdfSm3 = hkdf::Hkdf<Sm3>;

/// Fills `out` by PBKDF2 (RFC 8018) with HMAC-SM3.
///
/// # Errors
///
/// If `iterations` is zero, or `out` is longer than 32·(2³² − 1) bytes. `out` is then untouched.
///
/// # Examples
///
/// ```no_run
/// let mut key = [0; 16];
/// sm_kdf::pbkdf2_sm3(b"password", b"16 random bytes!", 600_000, &mut key)?;
/// # Ok::<(), sm_kdf::Error>(())
/// ```
pub fn pbkdf2_sm3(
    password: &[u8],
    salt: &[u8],
    iterations: u32,
    out: &mut [u8],
) -> Result<(), Error> {
    if iterations == 0 {
        return Err(Error::ZeroIterations);
    }
    if out.len() as u64 > MAX_OUTPUT {
        return Err(Error::OutputTooLong);
    }
    pbkdf2::pbkdf2_hmac::<Sm3>(password, salt, iterations, out);
    Ok(())
}
