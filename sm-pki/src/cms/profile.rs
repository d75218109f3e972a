//! The forms that partners' software reads.

use crate::schema::{
    Algorithm,
    oid::{self, ObjectIdentifier},
};
use shangmi_sm2::pke::{C1Form, Format, Mode};

/// Whose software a message is written for. No one form is read by all.
///
/// | Profile | Content types | Signature | Attributes | Encrypted key | Recipient | Cipher |
/// | --- | --- | --- | --- | --- | --- | --- |
/// | `Cfca` | GM/T 0010 | 301.1 | no | 301.3, ASN.1 | key identifier | 104 |
/// | `CfcaLegacy` | GM/T 0010 | 301.1 | no | 301.3, C1C2C3 without 04 | issuer and serial | 104 |
/// | `Gmsm` | GM/T 0010 | 301.1 | yes | 301.3, ASN.1 | issuer and serial | 104.2 |
/// | `BouncyCastle` | RFC 5652 | 501 | yes | 301.3.2.1, C1C3C2 | issuer and serial | 104.2 |
/// | `OpenSsl` | RFC 5652 | 501 | yes | 301.3, ASN.1 | issuer and serial | 104.2 |
///
/// The numbers are OIDs under 1.2.156.10197.1. Content is always encrypted with SM4-CBC.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum Profile {
    /// CFCA's SADK from version 3.2, which most banks use. gmsm reads it too.
    Cfca,
    /// Older versions of SADK. Only envelopes differ from [`Cfca`](Self::Cfca).
    CfcaLegacy,
    /// Go's gmsm, which follows GB/T 35275.
    Gmsm,
    /// BouncyCastle.
    BouncyCastle,
    /// OpenSSL. Version 3 also needs [`Signer::with_id("")`](super::Signer::with_id).
    OpenSsl,
}

/// What differs between GM/T 0010 and RFC 5652.
pub(super) struct Dialect {
    pub(super) data: ObjectIdentifier,
    pub(super) signed: ObjectIdentifier,
    pub(super) enveloped: ObjectIdentifier,
    pub(super) signature: ObjectIdentifier,
    /// The version of an envelope whose recipients go by issuer and serial number.
    pub(super) envelope_version: u8,
    /// Whether algorithms without parameters have a NULL.
    pub(super) has_nulls: bool,
}

const CHINESE: Dialect = Dialect {
    data: oid::GM_DATA,
    signed: oid::GM_SIGNED_DATA,
    enveloped: oid::GM_ENVELOPED_DATA,
    signature: oid::SM2_SIGNATURE,
    envelope_version: 1,
    has_nulls: true,
};

const RFC: Dialect = Dialect {
    data: oid::DATA,
    signed: oid::SIGNED_DATA,
    enveloped: oid::ENVELOPED_DATA,
    signature: oid::SM2_WITH_SM3,
    envelope_version: 0,
    has_nulls: false,
};

impl Dialect {
    pub(super) fn algorithm<'a>(&self, oid: &'a ObjectIdentifier) -> Algorithm<'a> {
        match self.has_nulls {
            true => Algorithm::with_null(oid),
            false => Algorithm::new(oid, None),
        }
    }
}

impl Profile {
    pub(super) fn dialect(self) -> &'static Dialect {
        match self {
            Self::Cfca | Self::CfcaLegacy | Self::Gmsm => &CHINESE,
            Self::BouncyCastle | Self::OpenSsl => &RFC,
        }
    }

    pub(super) fn is_cfca(self) -> bool {
        matches!(self, Self::Cfca | Self::CfcaLegacy)
    }

    pub(super) fn key_transport(self) -> (&'static ObjectIdentifier, Format) {
        match self {
            Self::Cfca | Self::Gmsm | Self::OpenSsl => (&oid::SM2_ENCRYPTION, Format::Asn1),
            Self::CfcaLegacy => (
                &oid::SM2_ENCRYPTION,
                Format::Plain(Mode::C1C2C3, C1Form::Bare),
            ),
            Self::BouncyCastle => (&oid::SM2_ENCRYPTION_WITH_SM3, Format::default()),
        }
    }
}
