//! Telling DER structures apart by the tags of their fields.

use super::error::{self, Detail, Result};
use alloc::vec::Vec;
use der::{Tag, Tagged};
use sm_formats::{Buffer, asn1};

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Form {
    /// The private key as a big-endian number.
    Scalar,
    /// ECPrivateKey (RFC 5915).
    Sec1,
    /// OneAsymmetricKey (RFC 5958).
    Pkcs8,
    /// EncryptedPrivateKeyInfo (RFC 5958).
    EncryptedPkcs8,
    /// A PEM block with the DEK-Info header of RFC 1421.
    LegacyEncrypted,
    /// SM2EnvelopedKey (GM/T 0009).
    Envelope,
    Point,
    /// SubjectPublicKeyInfo (RFC 5280).
    Spki,
    /// Certificate (RFC 5280).
    Certificate,
    /// CertificationRequest (RFC 2986).
    Request,
    /// A PEM block that names the SM2 curve.
    Parameters,
}

impl Form {
    pub(super) fn is_encrypted(self) -> bool {
        matches!(
            self,
            Self::EncryptedPkcs8 | Self::LegacyEncrypted | Self::Envelope
        )
    }

    pub(super) fn is_private(self) -> bool {
        self.is_encrypted() || matches!(self, Self::Scalar | Self::Sec1 | Self::Pkcs8)
    }
}

/// One thing in a file, out of its container but not yet checked.
pub(super) struct Item {
    pub(super) form: Form,
    pub(super) bytes: Buffer,
}

impl Item {
    pub(super) fn new(form: Form, bytes: &[u8]) -> Self {
        let bytes = Buffer::new(bytes.to_vec());
        Self { form, bytes }
    }
}

/// The form of a DER element, if it is a known one. The error names a known form that is not ours.
pub(super) fn recognize(der: &[u8]) -> Result<Option<Form>> {
    use Tag::{BitString, Integer, ObjectIdentifier, OctetString, Sequence};

    let Ok(fields) = asn1::parse(der).and_then(asn1::fields) else {
        return Ok(None);
    };
    let tags: Vec<Tag> = fields.iter().map(Tagged::tag).collect();
    Ok(Some(match tags[..] {
        [Integer, OctetString, ..] => Form::Sec1,
        [Integer, Sequence, OctetString, ..] => Form::Pkcs8,
        [Sequence, OctetString] => Form::EncryptedPkcs8,
        [Sequence, Sequence, BitString, BitString] => Form::Envelope,
        [Sequence, BitString] => Form::Spki,
        [Sequence, Sequence, BitString] if asn1::fields(fields[0])?.len() <= 4 => Form::Request,
        [Sequence, Sequence, BitString] => Form::Certificate,
        [Integer, Integer] => return Err(error::TWO_INTEGERS),
        [Integer, Integer, OctetString, OctetString] => return Err(error::CIPHERTEXT),
        [Integer, Integer, Integer, ..] => {
            return Err(error::OTHER_KEY.with(Detail::Name("RSA or DSA")));
        }
        [Integer, Sequence] | [Integer, Sequence, Sequence] => return Err(error::PKCS12),
        [ObjectIdentifier, Tag::ContextSpecific { .. }] => return Err(error::PKCS7),
        _ => return Ok(None),
    }))
}

/// The file's private key, if it has one. Counting first keeps a file to one run of PBKDF2.
pub(super) fn only_private(items: &[Item]) -> Result<Option<&Item>> {
    let mut keys = items.iter().filter(|item| item.form.is_private());
    match (keys.next(), keys.next()) {
        (key, None) => Ok(key),
        _ => Err(error::SEVERAL_PRIVATE),
    }
}
