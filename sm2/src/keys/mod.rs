//! Key files, in whatever form a partner sends them.
//!
//! ```
//! use shangmi_sm2::keys::{self, ErrorKind};
//!
//! // As `openssl ec` writes it.
//! let pem = "-----BEGIN SM2 PRIVATE KEY-----
//!            MDECAQEEIOXpDpqXN0JRmIrvzQyI/LsBxTSR/2gos9tO6g1oHaB8oAoGCCqBHM9VAYIt
//!            -----END SM2 PRIVATE KEY-----";
//! let key = keys::read_secret_key(pem.as_bytes(), None)?;
//!
//! // As sm-crypto writes it.
//! let hex = b"0467ea18a9874761e05b9c78b1763991f2bdfa3ee02b73fd75edb51a4232e30063\
//!               480fc1310c81e000f54d2ebdf2bc25404975259225eb3513320008ebccc9191c";
//! assert_eq!(keys::read_public_key(hex)?, key.public_key());
//!
//! let error = keys::read_secret_key(hex, None).unwrap_err();
//! assert_eq!(error.kind(), ErrorKind::WrongKind);
//! # Ok::<(), keys::Error>(())
//! ```
//!
//! | Layer | What is read |
//! | --- | --- |
//! | Text | UTF-8 or UTF-16, with or without a byte order mark; any line ends, indentation and spacing; JSON's escapes; the quotes of string literals, and `+` between them |
//! | Container | PEM, with any text around its blocks; binary; bare base64, standard or URL-safe; hex in either case, with or without `0x` and colons |
//! | Private key | PKCS #8, plain or encrypted; SEC1, with the number as an OCTET STRING or an INTEGER; the bare number, in hex or base64; a device's structure |
//! | Public key | SubjectPublicKeyInfo; a certificate or request; the bare point, with or without `04`, compressed or hybrid; a device's structure |
//! | Curve | SM2's OID, as the curve or as the algorithm; explicit parameters that equal SM2's |
//! | Encryption | PBES2: SM4 in CBC, ECB or GCM, or AES-CBC, keyed by PBKDF2 with HMAC over SM3, SHA-1, SHA-256, SHA-384 or SHA-512 |
//!
//! Length and validity decide the form, never a first byte or a PEM label. One file may hold a
//! private key, its public key or certificate, and the certificates of that one's issuers. Any other
//! key in it is an error. A file may have up to 1 MiB, and ask for up to 10,000,000 iterations.
//!
//! A device's structure is the key blob of GM/T 0016 (SKF) or GM/T 0018 (SDF), with or without its
//! count of bits. [`write_device_public_key`], [`write_device_secret_key`] and
//! [`seal_device_envelope`] write those. PKCS #12, PKCS #7 and CFCA's `.sm2` files are `sm-pki`'s.
//!
//! [`write_encrypted_pem`] and [`seal_envelope`] write protected keys. For plain ones, use the
//! [`pkcs8`](crate::pkcs8) traits of [`SecretKey`] and [`PublicKey`].
//!
//! The time taken to find the container depends on the file's layout. Decoding, decrypting and
//! checking the private key take constant time, and every buffer that held it is wiped. Wiping
//! `data` and `password` is up to the caller.

mod advice;
mod container;
mod curve;
mod device;
mod encrypted;
mod envelope;
mod error;
mod form;
mod pair;
mod private;
mod public;

#[cfg(feature = "x509")]
pub(crate) use self::public::read_spki;
pub use self::{
    encrypted::{Cipher, Prf, Protection, write_encrypted_der, write_encrypted_pem},
    envelope::{open_envelope, seal_device_envelope, seal_envelope},
    error::{Error, ErrorKind},
    private::write_device_secret_key,
    public::write_device_public_key,
};

use self::{
    error::Result,
    form::{Form, only_private},
};
use crate::{PublicKey, SecretKey};

/// Reads a private key in any of [the module's forms](self).
///
/// `password` is used only if the key is encrypted. Give text as UTF-8, with no line end.
///
/// A bare number has 62 to 64 hex digits, or 66 that start with `00`, or is 31 to 33 bytes in base64,
/// because Java drops leading zeros and adds sign bytes. **Any such number is some key**, even one
/// that has lost its last digits. If you know the public key, [`read_key_pair`] catches that. It also
/// catches damage to a file that stores no public key, which encryption alone does not detect.
///
/// # Errors
///
/// Unless `data` holds exactly one SM2 private key, in [1, n−2], that matches any public key or
/// certificate beside it. The message says what was found.
pub fn read_secret_key(data: &[u8], password: Option<&[u8]>) -> Result<SecretKey> {
    read_pair(data, password).map(|pair| pair.secret)
}

/// Like [`read_secret_key`], and checks that the key belongs to `expected`.
///
/// # Errors
///
/// Those of [`read_secret_key`], and [`ErrorKind::Mismatch`] for any other key.
pub fn read_key_pair(
    data: &[u8],
    password: Option<&[u8]>,
    expected: &PublicKey,
) -> Result<SecretKey> {
    let pair = read_pair(data, password)?;
    pair.check(expected, error::UNEXPECTED_KEY)?;
    Ok(pair.secret)
}

/// Reads a public key in any of [the module's forms](self). From a chain, it is the leaf's.
///
/// Nothing about a certificate or request is verified: neither its signature nor its dates.
///
/// # Errors
///
/// Unless `data` holds exactly one SM2 public key, which matches any unencrypted private key beside
/// it. A private key alone is refused. The message says what was found.
pub fn read_public_key(data: &[u8]) -> Result<PublicKey> {
    let items = container::read(data)?;
    let private = only_private(&items)?;
    let Some(key) = public::only_key(&items)? else {
        return Err(match private.map(|item| item.form) {
            Some(Form::Scalar) => error::NUMBER_NOT_POINT,
            Some(Form::Envelope | Form::DeviceEnvelope) => error::ENVELOPE,
            Some(Form::CfcaEnvelope) => error::CFCA_ENVELOPE,
            Some(_) => error::NOT_PUBLIC,
            None => error::ONLY_PARAMETERS,
        });
    };
    if let Some(item) = private.filter(|item| !item.form.is_encrypted()) {
        private::read(item, None)?.check(&key, error::FOREIGN_CERTIFICATE)?;
    }
    Ok(key)
}

fn read_pair(data: &[u8], password: Option<&[u8]>) -> Result<pair::Pair> {
    let items = container::read(data)?;
    let Some(item) = only_private(&items)? else {
        let has = |form| items.iter().any(|item| item.form == form);
        return Err(if has(Form::Certificate) || has(Form::Request) {
            error::ONLY_CERTIFICATE
        } else if has(Form::Spki) || has(Form::Point) {
            error::NOT_PRIVATE
        } else {
            error::ONLY_PARAMETERS
        });
    };
    private::read(item, password)?.matching(&items)
}
