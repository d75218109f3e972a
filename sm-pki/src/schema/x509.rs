//! Certificates and CRLs (RFC 5280), and requests (RFC 2986).

use super::{Algorithm, Any, Boolean, Element, Field0, Field1, Integer, Octets, Oid, Seq};
use der::{Sequence, asn1::BitStringRef};
use x509_cert::time::Time;

/// The outside of all three.
#[derive(Sequence)]
pub(crate) struct Signed<'a> {
    pub(crate) body: Seq<'a>,
    pub(crate) algorithm: Algorithm<'a>,
    pub(crate) signature: BitStringRef<'a>,
}

#[derive(Sequence)]
pub(crate) struct TbsCertificate<'a> {
    pub(crate) version: Option<Field0<'a>>,
    pub(crate) serial: Integer<'a>,
    pub(crate) algorithm: Algorithm<'a>,
    pub(crate) issuer: Seq<'a>,
    pub(crate) validity: Validity,
    pub(crate) subject: Seq<'a>,
    pub(crate) key: Seq<'a>,
    pub(crate) issuer_unique_id: Option<Element<'a, 0x81>>,
    pub(crate) subject_unique_id: Option<Element<'a, 0x82>>,
    pub(crate) extensions: Option<Element<'a, 0xa3>>,
}

#[derive(Sequence)]
pub(crate) struct Validity {
    pub(crate) not_before: Time,
    pub(crate) not_after: Time,
}

#[derive(Sequence)]
pub(crate) struct PublicKeyInfo<'a> {
    pub(crate) algorithm: Seq<'a>,
    pub(crate) key: BitStringRef<'a>,
}

#[derive(Sequence)]
pub(crate) struct NameAttribute<'a> {
    pub(crate) oid: Oid<'a>,
    pub(crate) value: Any<'a>,
}

#[derive(Sequence)]
pub(crate) struct Extension<'a> {
    pub(crate) oid: Oid<'a>,
    pub(crate) critical: Option<Boolean<'a>>,
    pub(crate) value: Octets<'a>,
}

#[derive(Sequence)]
pub(crate) struct BasicConstraints<'a> {
    pub(crate) ca: Option<Boolean<'a>>,
    pub(crate) path_len: Option<Integer<'a>>,
}

#[derive(Sequence)]
pub(crate) struct AuthorityKeyId<'a> {
    pub(crate) key_id: Option<Element<'a, 0x80>>,
    pub(crate) issuer: Option<Field1<'a>>,
    pub(crate) serial: Option<Element<'a, 0x82>>,
}

#[derive(Sequence)]
pub(crate) struct NameConstraints<'a> {
    pub(crate) permitted: Option<Field0<'a>>,
    pub(crate) excluded: Option<Field1<'a>>,
}

/// RFC 5280 forbids a maximum, and any minimum but 0.
#[derive(Sequence)]
pub(crate) struct Subtree<'a> {
    pub(crate) base: Any<'a>,
    pub(crate) minimum: Option<Element<'a, 0x80>>,
}

#[derive(Sequence)]
pub(crate) struct DistributionPoint<'a> {
    pub(crate) name: Option<Field0<'a>>,
    pub(crate) reasons: Option<Element<'a, 0x81>>,
    pub(crate) crl_issuer: Option<Element<'a, 0xa2>>,
}

#[derive(Sequence)]
pub(crate) struct TbsCrl<'a> {
    pub(crate) version: Option<u8>,
    pub(crate) algorithm: Algorithm<'a>,
    pub(crate) issuer: Seq<'a>,
    pub(crate) this_update: Time,
    pub(crate) next_update: Option<Time>,
    pub(crate) entries: Option<Seq<'a>>,
    pub(crate) extensions: Option<Field0<'a>>,
}

#[derive(Sequence)]
pub(crate) struct CrlEntry<'a> {
    pub(crate) serial: Integer<'a>,
    pub(crate) time: Time,
    pub(crate) extensions: Option<Seq<'a>>,
}

#[derive(Sequence)]
pub(crate) struct IssuingDistributionPoint<'a> {
    pub(crate) name: Option<Field0<'a>>,
    pub(crate) only_users: Option<Element<'a, 0x81>>,
    pub(crate) only_cas: Option<Element<'a, 0x82>>,
    pub(crate) only_reasons: Option<Element<'a, 0x83>>,
    pub(crate) indirect: Option<Element<'a, 0x84>>,
    pub(crate) only_attributes: Option<Element<'a, 0x85>>,
}

#[derive(Sequence)]
pub(crate) struct RequestInfo<'a> {
    pub(crate) version: u8,
    pub(crate) subject: Seq<'a>,
    pub(crate) key: Seq<'a>,
    pub(crate) attributes: Option<Field0<'a>>,
}

/// What CFCA wraps a temporary public key in, and the private key that it returns.
#[derive(Sequence)]
pub(crate) struct CfcaBlob<'a> {
    pub(crate) version: u8,
    pub(crate) blob: Octets<'a>,
}
