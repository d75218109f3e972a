//! The extensions of a certificate that bear on a path (RFC 5280, 4.2).

use super::name::{Escaped, Hex, Name};
use crate::error::REPEATED;
use crate::schema::{
    self, Any, Field0, Integer, Octets, Oid, Seq, context, is_true, oid,
    x509::{
        AuthorityKeyId, BasicConstraints, DistributionPoint, Extension, NameConstraints, Subtree,
    },
};
use der::{
    Result, Tag, Tagged,
    asn1::{BitStringRef, ObjectIdentifier},
};
use std::{fmt, net::IpAddr};

/// A bit of the key usage extension (RFC 5280, 4.2.1.3). `Display` gives the RFC's name for it.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum KeyUsage {
    /// Signing messages and handshakes.
    DigitalSignature,
    /// Signing messages that bind the signer.
    NonRepudiation,
    /// Receiving encrypted keys.
    KeyEncipherment,
    /// Receiving encrypted data.
    DataEncipherment,
    /// Key exchange.
    KeyAgreement,
    /// Signing certificates.
    KeyCertSign,
    /// Signing CRLs.
    CrlSign,
}

impl KeyUsage {
    /// Its bit in the first byte of the extension.
    pub(crate) const fn bit(self) -> u8 {
        0x80 >> self as u8
    }
}

impl fmt::Display for KeyUsage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::DigitalSignature => "digitalSignature",
            Self::NonRepudiation => "nonRepudiation",
            Self::KeyEncipherment => "keyEncipherment",
            Self::DataEncipherment => "dataEncipherment",
            Self::KeyAgreement => "keyAgreement",
            Self::KeyCertSign => "keyCertSign",
            Self::CrlSign => "cRLSign",
        })
    }
}

#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) enum GeneralName {
    Email(Vec<u8>),
    Dns(Vec<u8>),
    Directory(Box<Name>),
    /// An address, followed in a constraint by its mask.
    Ip(Vec<u8>),
    /// Another form, by its tag's number.
    Other(u32, Vec<u8>),
}

impl GeneralName {
    fn new(name: Any<'_>) -> Result<Self> {
        let value = name.value.to_vec();
        Ok(match name.tag() {
            tag if tag == context(1, false) => Self::Email(value),
            tag if tag == context(2, false) => Self::Dns(value),
            tag if tag == context(4, true) => Self::Directory(Name::new(name.inner()?).into()),
            tag if tag == context(7, false) => Self::Ip(value),
            Tag::ContextSpecific { number, .. } => Self::Other(number.0, value),
            tag => return Err(tag.unexpected_error(None).into()),
        })
    }

    pub(crate) fn list(names: &[u8]) -> Result<Vec<Self>> {
        schema::items(names).map(|name| Self::new(name?)).collect()
    }

    /// The full names of a DistributionPointName. A relative name gives none.
    pub(crate) fn of_point(name: Field0<'_>) -> Result<Vec<Self>> {
        match name.inner::<Any<'_>>()? {
            full if full.tag() == context(0, true) => Self::list(full.value),
            _ => Ok(Vec::new()),
        }
    }

    /// The number of its tag.
    pub(crate) fn form(&self) -> u32 {
        match self {
            Self::Email(_) => 1,
            Self::Dns(_) => 2,
            Self::Directory(_) => 4,
            Self::Ip(_) => 7,
            Self::Other(number, _) => *number,
        }
    }

    pub(crate) fn is_host(&self) -> bool {
        matches!(self, Self::Dns(_) | Self::Ip(_))
    }
}

impl fmt::Display for GeneralName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Email(text) | Self::Dns(text) | Self::Other(_, text) => {
                Escaped(&String::from_utf8_lossy(text)).fmt(f)
            }
            Self::Directory(name) => name.fmt(f),
            Self::Ip(bytes) => {
                let v4 = <[u8; 4]>::try_from(&bytes[..]).map(IpAddr::from);
                match v4.or(<[u8; 16]>::try_from(&bytes[..]).map(IpAddr::from)) {
                    Ok(address) => address.fmt(f),
                    Err(_) => Hex(bytes).fmt(f),
                }
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Extensions {
    pub(crate) is_ca: bool,
    pub(crate) path_len: Option<u32>,
    /// The first byte of the key usage.
    pub(crate) usage: Option<u8>,
    pub(crate) purposes: Option<Vec<ObjectIdentifier>>,
    pub(crate) key_id: Option<Vec<u8>>,
    pub(crate) issuer_key_id: Option<Vec<u8>>,
    pub(crate) alt_names: Vec<GeneralName>,
    pub(crate) permitted: Vec<GeneralName>,
    pub(crate) excluded: Vec<GeneralName>,
    /// Where the issuer's own CRLs for all reasons are.
    pub(crate) crl_points: Vec<GeneralName>,
    /// The OID of the first critical extension that is not understood.
    pub(crate) unknown_critical: Option<String>,
}

impl Extensions {
    pub(crate) fn new(list: Seq<'_>) -> Result<Self> {
        let mut all = Self::default();
        let mut known = Vec::new();
        for extension in list.items::<Extension<'_>>() {
            let Extension {
                oid,
                critical,
                value,
            } = extension?;
            if all.add(oid, value)? {
                // Two readers might each believe another of the two.
                if known.contains(&oid.value) {
                    return Err(REPEATED.into());
                }
                known.push(oid.value);
            } else if is_true(critical) {
                all.unknown_critical.get_or_insert_with(|| oid.to_string());
            }
        }
        Ok(all)
    }

    /// Takes in one extension, and tells whether it was understood.
    fn add(&mut self, oid: Oid<'_>, value: Octets<'_>) -> Result<bool> {
        match oid.get() {
            Some(oid::BASIC_CONSTRAINTS) => {
                let constraints: BasicConstraints<'_> = value.inner()?;
                self.is_ca = is_true(constraints.ca);
                self.path_len = constraints.path_len.map(Integer::count).transpose()?;
            }
            Some(oid::KEY_USAGE) => {
                let bits: BitStringRef<'_> = value.inner()?;
                let first = bits.bits().take(8).zip((0..8).rev());
                self.usage = Some(first.map(|(bit, place)| u8::from(bit) << place).sum());
            }
            Some(oid::EXTENDED_KEY_USAGE) => {
                let purposes = value.inner::<Seq<'_>>()?.items();
                let purposes = purposes.filter_map(|oid| oid.map(Oid::get).transpose());
                self.purposes = Some(purposes.collect::<Result<_>>()?);
            }
            Some(oid::ALT_NAMES) => {
                self.alt_names = GeneralName::list(value.inner::<Seq<'_>>()?.value)?;
            }
            Some(oid::NAME_CONSTRAINTS) => {
                let constraints: NameConstraints<'_> = value.inner()?;
                self.permitted = subtrees(constraints.permitted.map(|list| list.value))?;
                self.excluded = subtrees(constraints.excluded.map(|list| list.value))?;
            }
            // The next three only help to find things, and some CAs garble them.
            Some(oid::KEY_ID) => {
                self.key_id = value.inner::<Octets<'_>>().ok().map(|id| id.value.to_vec());
                return Ok(self.key_id.is_some());
            }
            Some(oid::AUTHORITY_KEY_ID) => {
                let Ok(AuthorityKeyId { key_id, .. }) = value.inner() else {
                    return Ok(false);
                };
                self.issuer_key_id = key_id.map(|id| id.value.to_vec());
            }
            Some(oid::CRL_POINTS) => return Ok(self.add_crl_points(value).is_ok()),
            // Any policy will do, unless policyConstraints asks for one: that is not understood.
            Some(oid::POLICIES) => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn add_crl_points(&mut self, value: Octets<'_>) -> Result<()> {
        for point in value.inner::<Seq<'_>>()?.items() {
            if let DistributionPoint {
                name: Some(name),
                reasons: None,
                crl_issuer: None,
            } = point?
            {
                self.crl_points.extend(GeneralName::of_point(name)?);
            }
        }
        Ok(())
    }

    /// The DNS names and IP addresses among the alternative names.
    pub(crate) fn hosts(&self) -> Vec<String> {
        let hosts = self.alt_names.iter().filter(|name| name.is_host());
        hosts.map(GeneralName::to_string).collect()
    }
}

fn subtrees(list: Option<&[u8]>) -> Result<Vec<GeneralName>> {
    let subtrees = schema::items::<Subtree<'_>>(list.unwrap_or_default());
    let base = |subtree: Subtree<'_>| match is_true(subtree.minimum) {
        true => Err(Tag::Integer.value_error().into()),
        false => GeneralName::new(subtree.base),
    };
    subtrees.map(|subtree| base(subtree?)).collect()
}
