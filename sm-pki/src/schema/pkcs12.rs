//! PKCS #12 (RFC 7292 and RFC 9579), and CFCA's `.sm2` file.

use super::{Algorithm, Field0, Integer, Octets, Oid, Seq, Set, cms::ContentInfo};
use der::Sequence;

#[derive(Sequence)]
pub(crate) struct Pfx<'a> {
    pub(crate) version: u8,
    pub(crate) safes: ContentInfo<'a>,
    pub(crate) mac: Option<MacData<'a>>,
}

#[derive(Sequence)]
pub(crate) struct MacData<'a> {
    pub(crate) digest: DigestInfo<'a>,
    pub(crate) salt: Octets<'a>,
    pub(crate) rounds: Option<Integer<'a>>,
}

#[derive(Sequence)]
pub(crate) struct DigestInfo<'a> {
    pub(crate) algorithm: Algorithm<'a>,
    pub(crate) tag: Octets<'a>,
}

#[derive(Sequence)]
pub(crate) struct Pbmac1Parameters<'a> {
    pub(crate) kdf: Seq<'a>,
    pub(crate) mac: Algorithm<'a>,
}

#[derive(Sequence)]
pub(crate) struct PbeParameters<'a> {
    pub(crate) salt: Octets<'a>,
    pub(crate) rounds: Integer<'a>,
}

#[derive(Sequence)]
pub(crate) struct SafeBag<'a> {
    pub(crate) oid: Oid<'a>,
    pub(crate) value: Field0<'a>,
    pub(crate) attributes: Option<Set<'a>>,
}

/// EncryptedPrivateKeyInfo (RFC 5958).
#[derive(Sequence)]
pub(crate) struct EncryptedKey<'a> {
    pub(crate) algorithm: Seq<'a>,
    pub(crate) ciphertext: Octets<'a>,
}

#[derive(Sequence)]
pub(crate) struct CfcaFile<'a> {
    pub(crate) version: u8,
    pub(crate) key: CfcaKey<'a>,
    pub(crate) certificate: CfcaCertificate<'a>,
}

#[derive(Sequence)]
pub(crate) struct CfcaKey<'a> {
    pub(crate) oid: Oid<'a>,
    pub(crate) cipher: Oid<'a>,
    pub(crate) ciphertext: Octets<'a>,
}

#[derive(Sequence)]
pub(crate) struct CfcaCertificate<'a> {
    pub(crate) oid: Oid<'a>,
    pub(crate) der: Octets<'a>,
}
