//! How a message names a signer's or a recipient's certificate.

use crate::{
    error::{Context, Result},
    limits,
    schema::{Any, Octets0, Set, cms::IssuerAndSerial, context},
    x509::{
        certificate::Certificate,
        name::{Hex, Name},
    },
};
use der::{Decode, Encode, Tagged};
use std::fmt;

/// How a message names the certificate of a signer or a recipient.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Party {
    /// By its issuer, and its serial number without leading zeros.
    IssuerAndSerial(Name, Vec<u8>),
    /// By its subject key identifier.
    KeyId(Vec<u8>),
}

impl Party {
    pub(super) fn new(id: Any<'_>) -> Result<Self> {
        if id.tag() == context(0, false) {
            return Ok(Self::KeyId(id.value.to_vec()));
        }
        let IssuerAndSerial { issuer, serial } = id.parse().reading("the message")?;
        Ok(Self::IssuerAndSerial(
            Name::new(issuer),
            serial.digits().to_vec(),
        ))
    }

    /// Whether it names `certificate`.
    pub fn is(&self, certificate: &Certificate) -> bool {
        match self {
            Self::IssuerAndSerial(issuer, serial) => {
                certificate.serial() == serial && certificate.issuer() == issuer
            }
            Self::KeyId(id) => certificate.key_id().is_ok_and(|own| *own == **id),
        }
    }
}

impl fmt::Display for Party {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::IssuerAndSerial(issuer, serial) => {
                write!(f, "serial {} of \"{issuer}\"", Hex(serial))
            }
            Self::KeyId(id) => write!(f, "key identifier {}", Hex(id)),
        }
    }
}

/// Names `certificate` with the very bytes that it has, since peers compare those.
pub(super) fn write_issuer_and_serial(certificate: &Certificate) -> der::Result<Vec<u8>> {
    let body = certificate.body()?;
    let (issuer, serial) = (body.issuer, body.serial);
    IssuerAndSerial { issuer, serial }.to_der()
}

pub(super) fn write_key_id(certificate: &Certificate) -> der::Result<Vec<u8>> {
    Octets0::new(&certificate.key_id()?).to_der()
}

/// The signers or recipients in `set`, within their limit.
pub(super) fn list<'a, T: Decode<'a, Error = der::Error>>(
    who: &str,
    set: Set<'a>,
) -> Result<Vec<T>> {
    let items = set.items().take(limits::PARTIES + 1);
    let items: Vec<T> = items.collect::<der::Result<_>>().reading("the message")?;
    limits::check_parties(who, items.len())?;
    Ok(items)
}
