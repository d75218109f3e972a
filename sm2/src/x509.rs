//! SM2 signatures on X.509 certificates and PKCS #10 requests, as [`x509_cert`]'s types.
//!
//! These calls check one signature and nothing else: no dates, names, key usage or path.
//!
//! The signature covers an ID, which the certificate does not record. GM/T 0015 and most software
//! use [`DEFAULT_ID`](crate::DEFAULT_ID). OpenSSL 3 uses the empty ID unless it is given another.
//!
//! To build a certificate or request, hand a [`SigningKey`](crate::dsa::SigningKey) to
//! [`x509_cert::builder`]:
//!
//! ```
//! use shangmi_sm2::{DEFAULT_ID, dsa::{Signature, SigningKey}, generate_secret_key, x509};
//! use std::time::Duration;
//! use x509::x509_cert::{
//!     builder::{Builder, CertificateBuilder, RequestBuilder, profile::cabf::Root},
//!     name::Name,
//!     time::Validity,
//! };
//!
//! let key = generate_secret_key(&mut getrandom::SysRng)?;
//! let signer = SigningKey::new(DEFAULT_ID, &key)?;
//! let name: Name = "CN=Example Root,O=Example,C=CN".parse()?;
//!
//! let request = RequestBuilder::new(name.clone())?.build::<_, Signature>(&signer)?;
//! x509::verify_request(&request, DEFAULT_ID)?;
//!
//! let validity = Validity::from_now(Duration::from_secs(365 * 86_400))?;
//! let profile = Root::new(false, name)?;
//! let root = CertificateBuilder::new(profile, 1u32.into(), validity, request.info.public_key)?
//!     .build::<_, Signature>(&signer)?;
//! x509::verify_certificate(&root, &key.public_key(), DEFAULT_ID)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`keys::read_public_key`] takes the issuer's key out of its certificate file.

pub use x509_cert;

use crate::{
    PublicKey,
    dsa::{Signature, VerifyingKey, signature::Verifier},
    keys,
};
use core::fmt;
use der::{
    Decode, Encode,
    asn1::{AnyRef, BitString},
};
use x509_cert::{
    certificate::{CertificateInner, Profile},
    request::CertReq,
    spki::{AlgorithmIdentifierOwned, AssociatedAlgorithmIdentifier},
};

/// Why a certificate or request was refused.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// It is signed with another algorithm than SM2 with SM3.
    OtherAlgorithm,
    /// The certificate names one algorithm inside its signed part and another outside.
    AlgorithmMismatch,
    /// The signature is not two numbers in [1, n−1], in DER.
    MalformedSignature,
    /// The signed part cannot be encoded.
    Encoding,
    /// The ID is longer than 8,191 bytes.
    IdTooLong,
    /// The request's own key is not a valid SM2 key.
    Key(keys::Error),
    /// The signature is not that key's, under that ID, on these contents.
    Verification,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OtherAlgorithm => "the signature's algorithm is not SM2 with SM3",
            Self::AlgorithmMismatch => "the certificate names two different signature algorithms",
            Self::MalformedSignature => "the signature is not a DER SEQUENCE of r and s in range",
            Self::Encoding => "the signed part cannot be encoded as DER",
            Self::IdTooLong => crate::za::ID_TOO_LONG,
            Self::Key(cause) => return cause.fmt(f),
            Self::Verification => "the signature does not verify with this key and ID",
        })
    }
}

impl core::error::Error for Error {}

/// Checks that `issuer_key` signed `certificate` under `id`, which may be text or bytes.
///
/// `x509_cert` keeps a certificate's fields and not its bytes, so the signed part is encoded again.
/// One that its issuer did not encode as DER and RFC 5280 prescribe can therefore fail to verify.
/// And a file in which someone has respelled a field, such as a date, still verifies: take a
/// fingerprint from `to_der()`, never from the bytes received.
///
/// # Errors
///
/// Unless the signature is SM2 with SM3, well formed and valid.
pub fn verify_certificate<P: Profile>(
    certificate: &CertificateInner<P>,
    issuer_key: &PublicKey,
    id: impl AsRef<[u8]>,
) -> Result<(), Error> {
    let signed = certificate.tbs_certificate();
    // RFC 5280, 4.1.1.2.
    if signed.signature() != certificate.signature_algorithm() {
        return Err(Error::AlgorithmMismatch);
    }
    let signature = read_signature(signed.signature(), certificate.signature())?;
    verify(issuer_key, id.as_ref(), &encode(signed)?, &signature)
}

/// Checks that the key in `request` signed it under `id`, which may be text or bytes.
///
/// # Errors
///
/// Unless the key is an SM2 key, and the signature is SM2 with SM3, well formed and valid.
pub fn verify_request(request: &CertReq, id: impl AsRef<[u8]>) -> Result<(), Error> {
    let spki = encode(&request.info.public_key)?;
    let spki = AnyRef::from_der(&spki).map_err(|_| Error::Encoding)?;
    let key = keys::read_spki(spki).map_err(Error::Key)?;
    let signature = read_signature(&request.algorithm, &request.signature)?;
    verify(&key, id.as_ref(), &encode(&request.info)?, &signature)
}

fn read_signature(
    algorithm: &AlgorithmIdentifierOwned,
    bits: &BitString,
) -> Result<Signature, Error> {
    // Some issuers write NULL parameters, and others none.
    let has_parameters = algorithm
        .parameters
        .as_ref()
        .is_some_and(|any| !any.is_null());
    if algorithm.oid != Signature::ALGORITHM_IDENTIFIER.oid || has_parameters {
        return Err(Error::OtherAlgorithm);
    }
    let signature = bits
        .as_bytes()
        .and_then(|der| Signature::from_der(der).ok());
    signature.ok_or(Error::MalformedSignature)
}

fn encode(part: &impl Encode) -> Result<alloc::vec::Vec<u8>, Error> {
    part.to_der().map_err(|_| Error::Encoding)
}

fn verify(key: &PublicKey, id: &[u8], signed: &[u8], signature: &Signature) -> Result<(), Error> {
    // `SecretKey::public_key` gives the identity for the key 0.
    if key.as_affine().is_identity().into() {
        return Err(Error::Verification);
    }
    let key = VerifyingKey::with_id_bytes(id, *key).map_err(|_| Error::IdTooLong)?;
    key.verify(signed, signature)
        .map_err(|_| Error::Verification)
}
