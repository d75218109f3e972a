//! Issuing CRLs (RFC 5280, 5).

use super::parts::{self, DAY, Extensions};
use crate::{
    error::{Context, ErrorKind, Result},
    identity::Identity,
    schema::{
        Field0, Integer, Seq, oid,
        x509::{CrlEntry, TbsCrl},
    },
    x509::{crl::Crl, extensions::KeyUsage},
};
use der::{Decode, Encode, asn1::UintRef};
use shangmi_sm2::DEFAULT_ID;
use std::time::SystemTime;

/// Makes CRLs. By default one is signed under the standard ID, and is current from five minutes ago
/// for 30 days.
#[derive(Clone, Debug)]
#[must_use]
pub struct CrlBuilder {
    number: u64,
    revoked: Vec<(Vec<u8>, SystemTime)>,
    validity: Option<(SystemTime, SystemTime)>,
    id: Vec<u8>,
}

impl CrlBuilder {
    /// An empty list. `number` must grow from each CRL of a CA to the next.
    pub fn new(number: u64) -> Self {
        Self {
            number,
            revoked: Vec::new(),
            validity: None,
            id: DEFAULT_ID.into(),
        }
    }

    /// Lists the certificate with this [serial number](crate::Certificate::serial).
    pub fn revoke(mut self, serial: &[u8], time: SystemTime) -> Self {
        self.revoked.push((serial.into(), time));
        self
    }

    /// Sets when it is issued, and when the next is due.
    pub fn with_validity(mut self, this_update: SystemTime, next_update: SystemTime) -> Self {
        self.validity = Some((this_update, next_update));
        self
    }

    /// Signs under another ID.
    pub fn with_id(mut self, id: impl AsRef<[u8]>) -> Self {
        self.id = id.as_ref().into();
        self
    }

    /// Makes the CRL, signed by `ca`.
    ///
    /// # Errors
    ///
    /// If a setting is not valid, `ca` may not sign CRLs or its key fails, or past 64 MiB.
    pub fn issue(&self, ca: &Identity) -> Result<Crl> {
        let issuer = ca.certificate();
        if !issuer.allows(KeyUsage::CrlSign) {
            return Err(issuer.fault(ErrorKind::KeyUsage, "has a key usage that lacks cRLSign"));
        }
        let mut entries = Vec::new();
        for (serial, time) in &self.revoked {
            if serial.is_empty() {
                return Err(ErrorKind::InvalidInput.because("a serial number is empty"));
            }
            let serial = UintRef::new(serial)
                .and_then(|serial| serial.to_der())
                .writing()?;
            let entry = CrlEntry {
                serial: Integer::from_der(&serial).writing()?,
                time: parts::time(*time)?,
                extensions: None,
            };
            entries.extend(entry.to_der().writing()?);
        }
        let mut extensions = Extensions::default();
        extensions.set_issuer_key_id(&issuer.key_id().writing()?)?;
        extensions.set(oid::CRL_NUMBER, false, &self.number)?;
        let extensions = extensions.encode()?;
        let (this_update, next_update) = parts::period(self.validity, 30 * DAY)?;
        let body = TbsCrl {
            version: Some(1),
            algorithm: parts::algorithm(),
            issuer: issuer.subject().element().writing()?,
            this_update,
            next_update: Some(next_update),
            entries: (!entries.is_empty()).then_some(Seq::new(&entries)),
            extensions: Some(Field0::new(&extensions)),
        };
        Crl::from_der(parts::sign(&body, ca.key(), &self.id)?)
    }
}
