//! What requests, certificates and CRLs share.

use crate::{
    error::{Context, ErrorKind, Result},
    key::{self, PrivateKey},
    schema::{
        Algorithm, Any, Boolean, Element, Octets, Oid, Seq, concat, context,
        oid::{self, ObjectIdentifier},
        x509::{AuthorityKeyId, Extension, Signed},
    },
    x509::name::Escaped,
};
use der::{Decode, Encode, asn1::BitStringRef};
use rustls_pki_types::DnsName;
use shangmi_sm2::{PublicKey, pkcs8::EncodePublicKey};
use std::{
    net::IpAddr,
    time::{Duration, SystemTime},
};
use x509_cert::time::Time;

pub(super) const DAY: Duration = Duration::from_secs(86_400);

pub(super) fn algorithm() -> Algorithm<'static> {
    Algorithm::new(&oid::SM2_WITH_SM3, None)
}

/// Encodes and signs `body`, and wraps the two together.
pub(super) fn sign(body: &impl Encode, key: &dyn PrivateKey, id: &[u8]) -> Result<Vec<u8>> {
    let body = body.to_der().writing()?;
    let signature = key::sign(key, id, &body)?.to_der();
    let signed = Signed {
        body: Seq::from_der(&body).writing()?,
        algorithm: algorithm(),
        signature: BitStringRef::from_bytes(signature.as_bytes()).writing()?,
    };
    signed.to_der().writing()
}

pub(super) fn spki(key: &PublicKey) -> Result<Vec<u8>> {
    let der = key.to_public_key_der();
    Ok(der
        .map_err(|_| ErrorKind::InvalidInput.because("the public key is not valid"))?
        .into_vec())
}

pub(super) fn time(time: SystemTime) -> Result<Time> {
    let refusal = |_| ErrorKind::InvalidInput.because("a date is outside the years 1970 to 9999");
    Time::try_from(time).map_err(refusal)
}

/// The period chosen, or else `length` from five minutes ago, for peers whose clocks are behind.
pub(super) fn period(
    chosen: Option<(SystemTime, SystemTime)>,
    length: Duration,
) -> Result<(Time, Time)> {
    let now = SystemTime::now();
    let (start, end) = chosen.unwrap_or((now - Duration::from_secs(300), now + length));
    if end < start {
        return Err(ErrorKind::InvalidInput.because("the period of validity ends before it starts"));
    }
    Ok((time(start)?, time(end)?))
}

/// A list of extensions, in which a later one replaces an earlier one of its OID.
#[derive(Default)]
pub(super) struct Extensions(Vec<(ObjectIdentifier, bool, Vec<u8>)>);

impl Extensions {
    pub(super) fn set(
        &mut self,
        oid: ObjectIdentifier,
        is_critical: bool,
        value: &impl Encode,
    ) -> Result<()> {
        self.0.retain(|(known, ..)| *known != oid);
        self.0.push((oid, is_critical, value.to_der().writing()?));
        Ok(())
    }

    pub(super) fn set_issuer_key_id(&mut self, id: &[u8]) -> Result<()> {
        let key_id = Some(Element::new(id));
        self.set(
            oid::AUTHORITY_KEY_ID,
            false,
            &AuthorityKeyId {
                key_id,
                issuer: None,
                serial: None,
            },
        )
    }

    pub(super) fn set_hosts(&mut self, hosts: &[String]) -> Result<()> {
        let mut names = Vec::new();
        for host in hosts {
            let (number, bytes) = match host.parse() {
                Ok(IpAddr::V4(address)) => (7, address.octets().to_vec()),
                Ok(IpAddr::V6(address)) => (7, address.octets().to_vec()),
                Err(_) if DnsName::try_from(host.strip_prefix("*.").unwrap_or(host)).is_ok() => {
                    (2, host.trim_end_matches('.').into())
                }
                Err(_) => {
                    let message = format!("\"{}\" is no DNS name or IP address", Escaped(host));
                    return Err(ErrorKind::InvalidInput.because(message));
                }
            };
            names.extend(
                Any::tagged(context(number, false), &bytes)
                    .to_der()
                    .writing()?,
            );
        }
        if hosts.is_empty() {
            Ok(())
        } else {
            self.set(oid::ALT_NAMES, false, &Seq::new(&names))
        }
    }

    pub(super) fn encode(&self) -> Result<Vec<u8>> {
        let list = concat(self.0.iter().map(|(oid, is_critical, value)| Extension {
            oid: Oid::of(oid),
            critical: is_critical.then_some(Boolean::new(&[0xff])),
            value: Octets::new(value),
        }));
        Seq::new(&list.writing()?).to_der().writing()
    }
}
