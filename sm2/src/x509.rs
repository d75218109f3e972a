//! SM2 signatures on X.509 certificates and PKCS #10 requests.
//!
//! These calls check one signature, over the bytes received, and nothing else: no dates, names, key
//! usage or path. The `sm-pki` crate checks those.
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
//!     der::Encode,
//!     name::Name,
//!     time::Validity,
//! };
//!
//! let key = generate_secret_key(&mut getrandom::SysRng)?;
//! let signer = SigningKey::new(DEFAULT_ID, &key)?;
//! let name: Name = "CN=Example Root,O=Example,C=CN".parse()?;
//!
//! let request = RequestBuilder::new(name.clone())?.build::<_, Signature>(&signer)?;
//! x509::verify_request_der(&request.to_der()?, DEFAULT_ID)?;
//!
//! let validity = Validity::from_now(Duration::from_secs(365 * 86_400))?;
//! let profile = Root::new(false, name)?;
//! let root = CertificateBuilder::new(profile, 1u32.into(), validity, request.info.public_key)?
//!     .build::<_, Signature>(&signer)?;
//! x509::verify_certificate_der(&root.to_der()?, &key.public_key(), DEFAULT_ID)?;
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
use alloc::vec::Vec;
use core::fmt;
use der::{
    Encode,
    Tag::{Integer, Sequence},
    Tagged,
    asn1::AnyRef,
};
use sm_formats::{
    asn1,
    container::{self, Contents},
    oid,
};
use x509_cert::{
    certificate::{CertificateInner, Profile},
    request::CertReq,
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
    /// The bytes are not one certificate in DER.
    NotCertificate,
    /// The bytes are not one request in DER.
    NotRequest,
    /// The bytes are PEM, hex or base64, and not the DER that it stands for.
    StillText,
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
            Self::NotCertificate => "the data is not exactly one X.509 certificate in DER",
            Self::NotRequest => "the data is not exactly one PKCS #10 request in DER",
            Self::StillText => "the data is still PEM, hex or base64 text: decode it to DER",
        })
    }
}

impl core::error::Error for Error {}

/// Checks that `issuer_key` signed the certificate `der` under `id`, which may be text or bytes.
///
/// The signature is checked over the signed part as it stands, and nothing inside that part's
/// fields is parsed. So it does not matter how the issuer spelled its dates, names, serial number
/// or extensions, and any later change to them is caught.
///
/// # Errors
///
/// Unless `der` is one certificate, whose signature is SM2 with SM3, well formed and valid.
pub fn verify_certificate_der(
    der: &[u8],
    issuer_key: &PublicKey,
    id: impl AsRef<[u8]>,
) -> Result<(), Error> {
    let signed = Signed::read(der, Error::NotCertificate)?;
    let mut fields = &signed.fields[..];
    let _version = asn1::take_tagged(&mut fields, 0);
    // The serial number, then the algorithm, issuer, validity, subject and key (RFC 5280, 4.1).
    let tags = [Integer, Sequence, Sequence, Sequence, Sequence, Sequence];
    if !fields.iter().map(Tagged::tag).take(tags.len()).eq(tags) {
        return Err(Error::NotCertificate);
    }
    // RFC 5280, 4.1.1.2.
    if fields[1] != signed.algorithm {
        return Err(Error::AlgorithmMismatch);
    }
    signed.verify(issuer_key, id.as_ref())
}

/// Checks that the key in the request `der` signed it under `id`, which may be text or bytes.
///
/// The signature is checked over the signed part as it stands. Its attributes are not parsed, so
/// they may be absent, unsorted, or as CFCA's enrolment writes them.
///
/// # Errors
///
/// Unless `der` is one request for an SM2 key, whose signature is SM2 with SM3, well formed and
/// valid.
pub fn verify_request_der(der: &[u8], id: impl AsRef<[u8]>) -> Result<(), Error> {
    let signed = Signed::read(der, Error::NotRequest)?;
    // RFC 2986, 4.1.
    let [version, subject, spki, ref attributes @ ..] = signed.fields[..] else {
        return Err(Error::NotRequest);
    };
    let has_one_tagged_field = matches!(attributes, [set] if set.tag().is_context_specific());
    if [version, subject].map(|field| field.tag()) != [Integer, Sequence]
        || !(attributes.is_empty() || has_one_tagged_field)
    {
        return Err(Error::NotRequest);
    }
    signed.verify(&keys::read_spki(spki).map_err(Error::Key)?, id.as_ref())
}

/// [`verify_certificate_der`] on a new encoding of `certificate`.
///
/// `x509_cert` keeps a certificate's fields and not its bytes. So one that its issuer did not
/// encode as DER and RFC 5280 prescribe can fail here, and one in which someone has respelled a
/// field, such as a date, passes.
///
/// # Errors
///
/// Unless the signature is SM2 with SM3, well formed and valid.
#[deprecated = "it checks a new encoding, not the bytes received: use `verify_certificate_der`"]
pub fn verify_certificate<P: Profile>(
    certificate: &CertificateInner<P>,
    issuer_key: &PublicKey,
    id: impl AsRef<[u8]>,
) -> Result<(), Error> {
    let der = certificate.to_der().map_err(|_| Error::Encoding)?;
    verify_certificate_der(&der, issuer_key, id)
}

/// [`verify_request_der`] on a new encoding of `request`, which may not be what was signed.
///
/// # Errors
///
/// Unless the key is an SM2 key, and the signature is SM2 with SM3, well formed and valid.
#[deprecated = "it checks a new encoding, not the bytes received: use `verify_request_der`"]
pub fn verify_request(request: &CertReq, id: impl AsRef<[u8]>) -> Result<(), Error> {
    verify_request_der(&request.to_der().map_err(|_| Error::Encoding)?, id)
}

/// The shape that certificates and requests share.
struct Signed<'a> {
    /// The signed part, as it was received.
    bytes: &'a [u8],
    fields: Vec<AnyRef<'a>>,
    algorithm: AnyRef<'a>,
    signature: AnyRef<'a>,
}

impl<'a> Signed<'a> {
    /// `otherwise` is the error for binary data of another shape.
    fn read(der: &'a [u8], otherwise: Error) -> Result<Self, Error> {
        Self::split(der).map_err(|_| match container::open(der) {
            Ok(Contents::Binary(_)) | Err(_) => otherwise,
            Ok(_) => Error::StillText,
        })
    }

    fn split(der: &'a [u8]) -> sm_formats::Result<Self> {
        let whole = asn1::parse(der)?;
        let [signed, algorithm, signature] = asn1::exactly(whole)?;
        Ok(Self {
            bytes: asn1::split_first(whole.value())?.0,
            fields: asn1::fields(signed)?,
            algorithm,
            signature,
        })
    }

    fn verify(&self, key: &PublicKey, id: &[u8]) -> Result<(), Error> {
        // Some issuers write NULL parameters, and others none.
        if asn1::algorithm(self.algorithm) != Ok((oid::SM2_WITH_SM3, AnyRef::NULL)) {
            return Err(Error::OtherAlgorithm);
        }
        let signature = asn1::bits(self.signature).ok();
        let signature = signature.and_then(|der| Signature::from_der(der).ok());
        let signature = signature.ok_or(Error::MalformedSignature)?;
        // `SecretKey::public_key` gives the identity for the key 0.
        if key.as_affine().is_identity().into() {
            return Err(Error::Verification);
        }
        let key = VerifyingKey::with_id_bytes(id, *key).map_err(|_| Error::IdTooLong)?;
        key.verify(self.bytes, &signature)
            .map_err(|_| Error::Verification)
    }
}
