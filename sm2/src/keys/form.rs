//! Telling DER structures apart by the tags of their fields.

use super::{
    advice,
    error::{self, Detail, Result},
};
use alloc::vec::Vec;
use der::{Tag, Tagged, asn1::AnyRef};
use sm_formats::{Buffer, asn1, oid};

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
    /// ENVELOPEDKEYBLOB (GM/T 0016).
    DeviceEnvelope,
    /// `SEQUENCE { 1, OCTET STRING }` around an SM2 ciphertext of x ‖ y ‖ d, as CFCA returns it.
    CfcaEnvelope,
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
    pub(super) fn is_envelope(self) -> bool {
        matches!(
            self,
            Self::Envelope | Self::DeviceEnvelope | Self::CfcaEnvelope
        )
    }

    pub(super) fn is_encrypted(self) -> bool {
        self.is_envelope() || matches!(self, Self::EncryptedPkcs8 | Self::LegacyEncrypted)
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
    use Tag::{BitString, ContextSpecific, Integer, OctetString, Sequence};

    if let Some(named) = advice::pki_file(der) {
        return Err(named);
    }
    let Ok(fields) = asn1::parse(der).and_then(asn1::fields) else {
        return Ok(None);
    };
    let tags: Vec<Tag> = fields.iter().map(Tagged::tag).collect();
    Ok(Some(match tags[..] {
        // C1, C3 and 96 bytes, with or without an 04.
        [Integer, OctetString] if matches!(fields[1].value().len(), 192 | 193) => {
            Form::CfcaEnvelope
        }
        [Integer, OctetString, ..] => Form::Sec1,
        // GM/T 0010 has the number as an INTEGER. No signature has r = 1.
        [Integer, Integer] | [Integer, Integer, ContextSpecific { .. }, ..]
            if fields[0].value() == [1] =>
        {
            Form::Sec1
        }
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
        [Integer, Sequence, Sequence] if starts_with_gm_data(fields[1]) => {
            return Err(error::CFCA_FILE);
        }
        _ => return Ok(None),
    }))
}

fn starts_with_gm_data(sequence: AnyRef<'_>) -> bool {
    let first = asn1::fields(sequence)
        .ok()
        .and_then(|fields| fields.first().copied());
    first.is_some_and(|first| asn1::decode(first) == Ok(oid::GM_DATA))
}

/// The file's private key, if it has one. Counting first keeps a file to one run of PBKDF2.
pub(super) fn only_private(items: &[Item]) -> Result<Option<&Item>> {
    let mut keys = items.iter().filter(|item| item.form.is_private());
    match (keys.next(), keys.next()) {
        (key, None) => Ok(key),
        _ => Err(error::SEVERAL_PRIVATE),
    }
}
