//! Messages (RFC 5652 and RFC 2315). GM/T 0010 has the same structures under other OIDs.

use super::{Algorithm, Any, Field0, Field1, Integer, Octets, Octets0, Oid, Seq, Set};
use der::Sequence;

/// Also serves as EncapsulatedContentInfo.
#[derive(Sequence)]
pub(crate) struct ContentInfo<'a> {
    pub(crate) oid: Oid<'a>,
    pub(crate) content: Option<Field0<'a>>,
}

impl<'a> ContentInfo<'a> {
    /// Decodes content that must be present.
    pub(crate) fn inner<T: der::Decode<'a, Error = der::Error>>(&self) -> der::Result<T> {
        self.content.unwrap_or(Field0::new(&[])).inner()
    }
}

/// A ContentInfo to be written, with no copy of its content made first.
#[derive(der::EncodeValue)]
pub(crate) struct Typed<'a, T: der::EncodeValue + der::Tagged> {
    pub(crate) oid: Oid<'a>,
    pub(crate) content: Option<der::asn1::ContextSpecific<T>>,
}

impl<'a, T: der::EncodeValue + der::Tagged> Typed<'a, T> {
    pub(crate) fn new(oid: &'a der::asn1::ObjectIdentifier, content: Option<T>) -> Self {
        let content = content.map(|value| der::asn1::ContextSpecific {
            tag_number: der::TagNumber(0),
            tag_mode: der::TagMode::Explicit,
            value,
        });
        let oid = Oid::of(oid);
        Self { oid, content }
    }
}

impl<T: der::EncodeValue + der::Tagged> der::FixedTag for Typed<'_, T> {
    const TAG: der::Tag = der::Tag::Sequence;
}

#[derive(Sequence)]
pub(crate) struct SignedData<'a> {
    pub(crate) version: u8,
    pub(crate) digest_algorithms: Set<'a>,
    pub(crate) content: ContentInfo<'a>,
    pub(crate) certificates: Option<Field0<'a>>,
    pub(crate) crls: Option<Field1<'a>>,
    pub(crate) signers: Set<'a>,
}

/// A SignedData to be written.
#[derive(der::EncodeValue)]
pub(crate) struct NewSignedData<'a> {
    pub(crate) version: u8,
    pub(crate) digest_algorithms: Set<'a>,
    pub(crate) content: Typed<'a, Octets<'a>>,
    pub(crate) certificates: Field0<'a>,
    pub(crate) signers: Set<'a>,
}

impl der::FixedTag for NewSignedData<'_> {
    const TAG: der::Tag = der::Tag::Sequence;
}

#[derive(Sequence)]
pub(crate) struct SignerInfo<'a> {
    pub(crate) version: u8,
    /// An [`IssuerAndSerial`], or a key identifier under `[0]`.
    pub(crate) id: Any<'a>,
    pub(crate) digest_algorithm: Algorithm<'a>,
    pub(crate) attributes: Option<Field0<'a>>,
    pub(crate) algorithm: Algorithm<'a>,
    pub(crate) signature: Octets<'a>,
    pub(crate) unsigned_attributes: Option<Field1<'a>>,
}

#[derive(Sequence)]
pub(crate) struct IssuerAndSerial<'a> {
    pub(crate) issuer: Seq<'a>,
    pub(crate) serial: Integer<'a>,
}

#[derive(Sequence)]
pub(crate) struct EnvelopedData<'a> {
    pub(crate) version: u8,
    pub(crate) originator: Option<Field0<'a>>,
    pub(crate) recipients: Set<'a>,
    pub(crate) content: EncryptedContent<'a>,
    pub(crate) attributes: Option<Field1<'a>>,
}

/// An EnvelopedData to be written. `T` writes the `[0]` element of its ciphertext.
#[derive(der::EncodeValue)]
pub(crate) struct NewEnvelopedData<'a, T: der::Encode> {
    pub(crate) version: u8,
    pub(crate) recipients: Set<'a>,
    pub(crate) content: NewEncryptedContent<'a, T>,
}

impl<T: der::Encode> der::FixedTag for NewEnvelopedData<'_, T> {
    const TAG: der::Tag = der::Tag::Sequence;
}

#[derive(der::EncodeValue)]
pub(crate) struct NewEncryptedContent<'a, T: der::Encode> {
    pub(crate) oid: Oid<'a>,
    pub(crate) algorithm: Algorithm<'a>,
    pub(crate) ciphertext: T,
}

impl<T: der::Encode> der::FixedTag for NewEncryptedContent<'_, T> {
    const TAG: der::Tag = der::Tag::Sequence;
}

/// KeyTransRecipientInfo.
#[derive(Sequence)]
pub(crate) struct RecipientInfo<'a> {
    pub(crate) version: u8,
    /// As in [`SignerInfo`].
    pub(crate) id: Any<'a>,
    pub(crate) algorithm: Algorithm<'a>,
    pub(crate) encrypted_key: Octets<'a>,
}

/// EncryptedContentInfo.
#[derive(Sequence)]
pub(crate) struct EncryptedContent<'a> {
    pub(crate) oid: Oid<'a>,
    pub(crate) algorithm: Seq<'a>,
    pub(crate) ciphertext: Octets0<'a>,
}

#[derive(Sequence)]
pub(crate) struct EncryptedData<'a> {
    pub(crate) version: u8,
    pub(crate) content: EncryptedContent<'a>,
    pub(crate) attributes: Option<Field1<'a>>,
}

#[derive(Sequence)]
pub(crate) struct SignedAndEnvelopedData<'a> {
    pub(crate) version: u8,
    pub(crate) recipients: Set<'a>,
    pub(crate) digest_algorithms: Set<'a>,
    pub(crate) content: EncryptedContent<'a>,
    pub(crate) certificates: Option<Field0<'a>>,
    pub(crate) crls: Option<Field1<'a>>,
    pub(crate) signers: Set<'a>,
}
