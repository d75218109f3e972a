//! Throwaway SM2 certificates.

use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use shangmi_sm2::{
    DEFAULT_ID, SecretKey,
    dsa::{Signature, SigningKey},
    generate_secret_key,
    pkcs8::{EncodePrivateKey, LineEnding},
    x509::x509_cert::{
        Certificate, TbsCertificate,
        builder::{self, Builder, CertificateBuilder, profile::BuilderProfile},
        der::{Encode, EncodePem, asn1::Ia5String},
        ext::{
            Extension, ToExtension,
            pkix::{BasicConstraints, KeyUsage, KeyUsages, SubjectAltName, name::GeneralName},
        },
        name::Name,
        serial_number::SerialNumber,
        spki::{SubjectPublicKeyInfoOwned, SubjectPublicKeyInfoRef},
        time::Validity,
    },
};
use std::time::Duration;

pub(crate) type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const LIFETIME: Duration = Duration::from_secs(24 * 3600);

/// A new key and its certificate.
pub(crate) struct Identity {
    pub(crate) key: SecretKey,
    pub(crate) certificate: Certificate,
}

impl Identity {
    /// A self-signed certificate authority.
    pub(crate) fn root(name: &str) -> Result<Self> {
        Self::new(name, None, Validity::from_now(LIFETIME)?)
    }

    /// A certificate from this authority for `host`, which may be a server or a client.
    pub(crate) fn issue(&self, host: &str) -> Result<Self> {
        Self::new(host, Some(self), Validity::from_now(LIFETIME)?)
    }

    /// A host's certificate if there is an `issuer`, and otherwise a root.
    pub(crate) fn new(name: &str, issuer: Option<&Self>, validity: Validity) -> Result<Self> {
        let key = generate_secret_key(&mut getrandom::SysRng)?;
        let profile = Profile {
            subject: format!("CN={name}").parse()?,
            issuer: issuer.map(|issuer| issuer.certificate.tbs_certificate().subject().clone()),
        };
        let serial = SerialNumber::from(getrandom::u64()?);
        let public_key = SubjectPublicKeyInfoOwned::from_key(&key.public_key())?;
        let mut builder = CertificateBuilder::new(profile, serial, validity, public_key)?;
        if issuer.is_some() {
            let host = GeneralName::DnsName(Ia5String::new(name)?);
            builder.add_extension(&SubjectAltName(vec![host]))?;
        }
        // RFC 8998 has certificates signed under the default ID.
        let signer = SigningKey::new(DEFAULT_ID, issuer.map_or(&key, |issuer| &issuer.key))?;
        let certificate = builder.build::<_, Signature>(&signer)?;
        Ok(Self { key, certificate })
    }

    pub(crate) fn chain(&self) -> Result<Vec<CertificateDer<'static>>> {
        Ok(vec![self.certificate.to_der()?.into()])
    }

    pub(crate) fn key_der(&self) -> Result<PrivateKeyDer<'static>> {
        let der = self.key.to_pkcs8_der()?;
        Ok(PrivateKeyDer::Pkcs8(der.as_bytes().to_vec().into()))
    }

    pub(crate) fn certificate_pem(&self) -> Result<String> {
        Ok(self.certificate.to_pem(LineEnding::LF)?)
    }
}

struct Profile {
    subject: Name,
    issuer: Option<Name>,
}

impl BuilderProfile for Profile {
    fn get_issuer(&self, subject: &Name) -> Name {
        self.issuer.as_ref().unwrap_or(subject).clone()
    }

    fn get_subject(&self) -> Name {
        self.subject.clone()
    }

    fn build_extensions(
        &self,
        _: SubjectPublicKeyInfoRef<'_>,
        _: SubjectPublicKeyInfoRef<'_>,
        _: &TbsCertificate,
    ) -> builder::Result<Vec<Extension>> {
        let (ca, usage) = match self.issuer {
            None => (true, KeyUsages::KeyCertSign),
            Some(_) => (false, KeyUsages::DigitalSignature),
        };
        let constraints = BasicConstraints {
            ca,
            path_len_constraint: None,
        };
        Ok(vec![
            constraints.to_extension(&self.subject, &[])?,
            KeyUsage(usage.into()).to_extension(&self.subject, &[])?,
        ])
    }
}
