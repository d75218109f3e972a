//! SM2 signatures (GB/T 32918.2), through the traits of the [`signature`] crate.
//!
//! A signature covers the signer's ID as well as the message, so both sides must agree on it. Most
//! systems use [`DEFAULT_ID`](crate::DEFAULT_ID). The empty ID is a different one, and is what
//! OpenSSL 3 uses when it is given none.
//!
//! ```
//! use shangmi_sm2::{
//!     DEFAULT_ID, SecretKey,
//!     dsa::{Signature, SigningKey, VerifyingKey, signature::{Signer, Verifier}},
//!     elliptic_curve::Generate,
//! };
//!
//! let secret_key = SecretKey::generate();
//! let der = SigningKey::new(DEFAULT_ID, &secret_key)?.sign(b"pay 100").to_der();
//!
//! let verifier = VerifyingKey::new(DEFAULT_ID, secret_key.public_key())?;
//! verifier.verify(b"pay 100", &Signature::from_der(der.as_bytes())?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | What you have | Sign with | Verify with |
//! | --- | --- | --- |
//! | The message | [`Signer`] | [`Verifier`] |
//! | The message in a few slices | [`MultipartSigner`] | [`MultipartVerifier`] |
//! | A stream; the hasher that you are handed already holds ZA | [`DigestSigner`] | [`DigestVerifier`] |
//! | The 32 bytes e = SM3(ZA ‖ message) | [`PrehashSigner`] | [`PrehashVerifier`] |
//! | Many messages, each with its key | [`sign_many`] | [`verify_many`] |
//!
//! Signing is deterministic: the nonce follows RFC 6979 with HMAC-SM3. Each signer trait has a
//! `Randomized` twin, which mixes 32 random bytes into that derivation, so even a source that is
//! stuck cannot leak the key.
//!
//! A [`signature::Error`] displays as "signature error" whatever happened. If the fault is in the
//! form of an input, its `source()` names the cause, so log `error.source().unwrap_or(&error)`. A
//! signature that does not verify has no source. [`Signature::from_any`] reads every encoding, and
//! its [`FormError`] displays the cause itself.
//!
//! [`Signer`]: signature::Signer
//! [`Verifier`]: signature::Verifier
//! [`MultipartSigner`]: signature::MultipartSigner
//! [`MultipartVerifier`]: signature::MultipartVerifier
//! [`DigestSigner`]: signature::DigestSigner
//! [`DigestVerifier`]: signature::DigestVerifier
//! [`PrehashSigner`]: signature::hazmat::PrehashSigner
//! [`PrehashVerifier`]: signature::hazmat::PrehashVerifier

mod der;
mod form;
mod many;
mod nonce;
mod nonce_lanes;
#[cfg(feature = "pkcs8")]
mod pkix;
#[cfg(feature = "alloc")]
mod prepared;
mod raw;
mod signing;
mod verifying;

#[cfg(feature = "alloc")]
pub use self::prepared::PreparedVerifyingKey;
pub use self::{
    der::DerSignature,
    form::FormError,
    many::{sign_many, verify_many},
    raw::{Signature, SignatureBytes, SignatureSize},
    signing::SigningKey,
    verifying::VerifyingKey,
};
pub use signature;

use crate::{FieldBytes, Scalar};
use elliptic_curve::ops::Reduce;
use signature::{Error, Result};

const NOT_A_KEY: &str = "the public key is not a point of the SM2 curve other than the identity";

/// An error about the form of an input. Its `source()` names the cause, given an allocator.
fn malformed(cause: &'static str) -> Error {
    #[cfg(feature = "alloc")]
    return Error::from_source(cause);
    #[cfg(not(feature = "alloc"))]
    {
        let _ = cause;
        Error::new()
    }
}

/// The digest e as an integer modulo n.
fn digest_to_scalar(digest: &[u8]) -> Result<Scalar> {
    <&FieldBytes>::try_from(digest)
        .map(Scalar::reduce)
        .map_err(|_| malformed("the digest is not 32 bytes long"))
}
