//! Issuing certificates (RFC 5280, 4).

use super::parts::{self, DAY, Extensions};
use crate::{
    error::{Context, ErrorKind, Result},
    identity::Identity,
    key::{self, PrivateKey},
    schema::{
        Any, Element, Field0, Integer, Octets, Seq,
        oid::{self, ObjectIdentifier},
        x509::{TbsCertificate, Validity},
    },
    trust,
    x509::{
        certificate::{self, Certificate},
        extensions::KeyUsage,
        name::{Escaped, Name},
    },
};
use der::{
    Decode, Encode,
    asn1::{BitStringRef, UintRef},
};
use shangmi_sm2::{DEFAULT_ID, PublicKey};
use std::time::SystemTime;
use x509_cert::ext::pkix::BasicConstraints;

/// What a new certificate is for. It sets the basic constraints and the key usage.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum Role {
    /// A CA: keyCertSign and cRLSign.
    Ca,
    /// digitalSignature and nonRepudiation.
    Signing,
    /// keyEncipherment, dataEncipherment and keyAgreement.
    Encryption,
    /// Both, for a party with a single certificate.
    SigningAndEncryption,
}

impl Role {
    fn usage(self) -> u8 {
        use KeyUsage::*;
        match self {
            Self::Ca => KeyCertSign.bit() | CrlSign.bit(),
            Self::Signing => DigitalSignature.bit() | NonRepudiation.bit(),
            Self::Encryption => KeyEncipherment.bit() | DataEncipherment.bit() | KeyAgreement.bit(),
            Self::SigningAndEncryption => Self::Signing.usage() | Self::Encryption.usage(),
        }
    }
}

/// Makes certificates. By default one has a random serial number, is signed under the standard ID,
/// and is valid from five minutes ago for a year, or for ten if it is a CA.
#[derive(Clone, Debug)]
#[must_use]
pub struct CertificateBuilder {
    subject: Name,
    role: Role,
    hosts: Vec<String>,
    validity: Option<(SystemTime, SystemTime)>,
    serial: Option<Vec<u8>>,
    path_len: Option<u8>,
    extensions: Vec<(String, bool, Vec<u8>)>,
    id: Vec<u8>,
}

impl CertificateBuilder {
    /// A certificate for `subject`.
    pub fn new(subject: Name, role: Role) -> Self {
        Self {
            subject,
            role,
            hosts: Vec::new(),
            validity: None,
            serial: None,
            path_len: None,
            extensions: Vec::new(),
            id: DEFAULT_ID.into(),
        }
    }

    /// Adds a DNS name, which may start with `*.`, or an IP address.
    pub fn with_host(mut self, host: &str) -> Self {
        self.hosts.push(host.into());
        self
    }

    /// Sets its first and last second.
    pub fn with_validity(mut self, not_before: SystemTime, not_after: SystemTime) -> Self {
        self.validity = Some((not_before, not_after));
        self
    }

    /// Sets the serial number, big-endian. It must be positive, and fit 20 bytes with its sign.
    pub fn with_serial(mut self, serial: &[u8]) -> Self {
        self.serial = Some(serial.into());
        self
    }

    /// Limits how many CAs may stand below this one.
    pub fn with_path_len(mut self, cas_below: u8) -> Self {
        self.path_len = Some(cas_below);
        self
    }

    /// Adds an extension, or replaces one that would be written. `oid` is dotted, and `value` is DER.
    pub fn with_extension(mut self, oid: &str, is_critical: bool, value: &[u8]) -> Self {
        self.extensions
            .push((oid.into(), is_critical, value.into()));
        self
    }

    /// Signs under another ID.
    pub fn with_id(mut self, id: impl AsRef<[u8]>) -> Self {
        self.id = id.as_ref().into();
        self
    }

    /// Makes a certificate for `key`, signed by that key.
    ///
    /// # Errors
    ///
    /// If a setting is not valid, or the key fails.
    pub fn self_sign(&self, key: &dyn PrivateKey) -> Result<Certificate> {
        self.write(&key.public_key(), None, key)
    }

    /// Makes a certificate for `key`, signed by `ca`.
    ///
    /// # Errors
    ///
    /// If a setting is not valid, `ca` may not issue this certificate, or its key fails.
    pub fn issue(&self, key: &PublicKey, ca: &Identity) -> Result<Certificate> {
        let is_a_step = self.role == Role::Ca && self.subject != *ca.certificate().subject();
        trust::check_issuer(ca.certificate(), is_a_step.into())?;
        self.write(key, Some(ca.certificate()), ca.key())
    }

    fn write(
        &self,
        key: &PublicKey,
        ca: Option<&Certificate>,
        signer: &dyn PrivateKey,
    ) -> Result<Certificate> {
        let (spki, serial) = (parts::spki(key)?, self.serial()?);
        let key = Seq::from_der(&spki).writing()?;
        let extensions = self.extensions(key, ca)?;
        let years = if self.role == Role::Ca { 10 } else { 1 };
        let (not_before, not_after) = parts::period(self.validity, years * 365 * DAY)?;
        let version = 2u8.to_der().writing()?;
        let body = TbsCertificate {
            version: Some(Field0::new(&version)),
            serial: Integer::from_der(&serial).writing()?,
            algorithm: parts::algorithm(),
            issuer: ca
                .map_or(&self.subject, Certificate::subject)
                .element()
                .writing()?,
            validity: Validity {
                not_before,
                not_after,
            },
            subject: self.subject.element().writing()?,
            key,
            issuer_unique_id: None,
            subject_unique_id: None,
            extensions: Some(Element::new(&extensions)),
        };
        Certificate::from_der(&parts::sign(&body, signer, &self.id)?)
    }

    /// As an encoded INTEGER.
    fn serial(&self) -> Result<Vec<u8>> {
        let mut random = key::random::<16>()?;
        random[0] = random[0] & 0x3f | 0x40;
        let digits = self.serial.as_deref().unwrap_or(&random);
        let der = UintRef::new(digits)
            .and_then(|serial| serial.to_der())
            .writing()?;
        if der.len() > 2 + 20 || digits.iter().all(|&digit| digit == 0) {
            return Err(ErrorKind::InvalidInput
                .because("the serial number is zero, or is longer than 20 bytes"));
        }
        Ok(der)
    }

    fn extensions(&self, key: Seq<'_>, ca: Option<&Certificate>) -> Result<Vec<u8>> {
        let is_ca = self.role == Role::Ca;
        if self.path_len.is_some() && !is_ca {
            return Err(ErrorKind::InvalidInput.because("only a CA has a path length"));
        }
        let mut all = Extensions::default();
        let constraints = BasicConstraints {
            ca: is_ca,
            path_len_constraint: self.path_len,
        };
        all.set(oid::BASIC_CONSTRAINTS, true, &constraints)?;
        let usage = [self.role.usage()];
        let bits = BitStringRef::new(usage[0].trailing_zeros() as u8, &usage).writing()?;
        all.set(oid::KEY_USAGE, true, &bits)?;
        all.set(
            oid::KEY_ID,
            false,
            &Octets::new(&certificate::key_id(key).writing()?),
        )?;
        if let Some(ca) = ca {
            all.set_issuer_key_id(&ca.key_id().writing()?)?;
        }
        all.set_hosts(&self.hosts)?;
        for (dotted, is_critical, value) in &self.extensions {
            let (Ok(oid), Ok(value)) = (ObjectIdentifier::new(dotted), Any::from_der(value)) else {
                let message = format!(
                    "the extension \"{}\" has a bad OID, or is not DER",
                    Escaped(dotted)
                );
                return Err(ErrorKind::InvalidInput.because(message));
            };
            all.set(oid, *is_critical, &value)?;
        }
        all.encode()
    }
}
