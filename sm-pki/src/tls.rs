//! Certificates and keys for rustls, with the suites of [`sm_rustls`].
//!
//! rustls's stock verifiers do not look at key usage. They let an encryption certificate
//! authenticate a peer, though its key was made by the CA and is kept there. These refuse it.
//!
//! ```no_run
//! use sm_pki::{Certificate, Keystore, Trust, tls};
//! use std::fs::read;
//!
//! let trust = Trust::new(Certificate::read_all(&read("roots.pem")?)?);
//! let keystore = Keystore::read(&read("client.pfx")?, Some(b"password"))?;
//!
//! let config = rustls::ClientConfig::builder_with_provider(sm_rustls::provider().into())
//!     .with_safe_default_protocol_versions()?
//!     .dangerous()
//!     .with_custom_certificate_verifier(tls::server_verifier(trust))
//!     .with_client_cert_resolver(tls::resolver(keystore.signing()?)?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `dangerous()` is how rustls takes any verifier but its own.

use crate::{
    error::Error,
    identity::Identity,
    key,
    trust::{Purpose, Trust},
    x509::certificate::Certificate,
};
use rustls::{
    CertificateError, DigitallySignedStruct, DistinguishedName, OtherError, PeerIncompatible,
    PeerMisbehaved, SignatureAlgorithm, SignatureScheme,
    client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    pki_types::{CertificateDer, ServerName, UnixTime},
    server::danger::{ClientCertVerified, ClientCertVerifier},
    sign::{CertifiedKey, Signer, SigningKey, SingleCertAndKey},
};
use shangmi_sm2::dsa::{Signature, signature::Verifier as _};
use sm_rustls::{HANDSHAKE_ID, SM2SIG_SM3};
use std::{
    sync::Arc,
    time::{Duration, UNIX_EPOCH},
};

type Result<T> = std::result::Result<T, rustls::Error>;

/// For a client: accepts a server that `trust` accepts for [`Purpose::Server`].
///
/// A refusal is an [`InvalidCertificate`](rustls::Error::InvalidCertificate) whose
/// [`Other`](CertificateError::Other) holds our [`Error`], which names the certificate.
pub fn server_verifier(trust: Trust) -> Arc<dyn ServerCertVerifier> {
    Arc::new(Verifier::new(trust, true))
}

/// For a server: demands a certificate that `trust` accepts for [`Purpose::Client`].
pub fn client_verifier(trust: Trust) -> Arc<dyn ClientCertVerifier> {
    Arc::new(Verifier::new(trust, true))
}

/// Like [`client_verifier`], but also lets in a client that sends no certificate.
pub fn optional_client_verifier(trust: Trust) -> Arc<dyn ClientCertVerifier> {
    Arc::new(Verifier::new(trust, false))
}

/// `identity` for rustls. Its key may be in hardware.
///
/// # Errors
///
/// If its certificate does not allow digitalSignature.
pub fn certified_key(identity: &Identity) -> std::result::Result<CertifiedKey, Error> {
    Purpose::Client.check_leaf(identity.certificate())?;
    let chain = identity.chain_to_send().iter();
    let chain = chain.map(|certificate| certificate.as_der().to_vec().into());
    Ok(CertifiedKey::new(
        chain.collect(),
        Arc::new(HandshakeKey(identity.clone())),
    ))
}

/// [`certified_key`], ready for a server's `with_cert_resolver` or a client's
/// `with_client_cert_resolver`.
///
/// # Errors
///
/// As for [`certified_key`].
pub fn resolver(identity: &Identity) -> std::result::Result<Arc<SingleCertAndKey>, Error> {
    Ok(Arc::new(certified_key(identity)?.into()))
}

#[derive(Debug)]
struct Verifier {
    trust: Trust,
    hints: Vec<DistinguishedName>,
    is_mandatory: bool,
}

impl Verifier {
    fn new(trust: Trust, is_mandatory: bool) -> Self {
        let hints = trust
            .roots()
            .iter()
            .map(|root| root.subject().as_der().to_vec().into());
        let hints = hints.collect();
        Self {
            trust,
            hints,
            is_mandatory,
        }
    }

    fn check(
        &self,
        leaf: &CertificateDer<'_>,
        sent: &[CertificateDer<'_>],
        purpose: Purpose<'_>,
        now: UnixTime,
    ) -> Result<()> {
        let sent = sent
            .iter()
            .map(|der| Certificate::from_der(der).map_err(refusal));
        let sent = sent.collect::<Result<Vec<_>>>()?;
        let leaf = Certificate::from_der(leaf).map_err(refusal)?;
        let now = UNIX_EPOCH.checked_add(Duration::from_secs(now.as_secs()));
        let now = now.ok_or(rustls::Error::FailedToGetCurrentTime)?;
        self.trust
            .verify_now(&leaf, &sent, purpose, now)
            .map(drop)
            .map_err(refusal)
    }
}

fn refusal(error: Error) -> rustls::Error {
    CertificateError::Other(OtherError(Arc::new(error))).into()
}

/// Checks a CertificateVerify message (RFC 8998, 3.2.1).
fn check_handshake(
    message: &[u8],
    leaf: &CertificateDer<'_>,
    signed: &DigitallySignedStruct,
) -> Result<HandshakeSignatureValid> {
    if signed.scheme != SM2SIG_SM3 {
        return Err(PeerMisbehaved::SignedHandshakeWithUnadvertisedSigScheme.into());
    }
    let key = Certificate::from_der(leaf).and_then(|leaf| leaf.public_key());
    let key = key
        .and_then(|key| key::verifying_key(key, HANDSHAKE_ID.as_ref()))
        .map_err(refusal)?;
    Signature::from_der(signed.signature())
        .and_then(|signature| key.verify(message, &signature))
        .map(|()| HandshakeSignatureValid::assertion())
        .map_err(|_| CertificateError::BadSignature.into())
}

/// The three methods that rustls's two traits have alike.
macro_rules! handshake_methods {
    () => {
        fn verify_tls12_signature(
            &self,
            _: &[u8],
            _: &CertificateDer<'_>,
            _: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid> {
            Err(PeerIncompatible::NoSignatureSchemesInCommon.into())
        }

        fn verify_tls13_signature(
            &self,
            message: &[u8],
            leaf: &CertificateDer<'_>,
            signed: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid> {
            check_handshake(message, leaf, signed)
        }

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            vec![SM2SIG_SM3]
        }
    };
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        sent: &[CertificateDer<'_>],
        host: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified> {
        self.check(leaf, sent, Purpose::Server(&host.to_str()), now)?;
        Ok(ServerCertVerified::assertion())
    }

    handshake_methods!();
}

impl ClientCertVerifier for Verifier {
    fn client_auth_mandatory(&self) -> bool {
        self.is_mandatory
    }

    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &self.hints
    }

    fn verify_client_cert(
        &self,
        leaf: &CertificateDer<'_>,
        sent: &[CertificateDer<'_>],
        now: UnixTime,
    ) -> Result<ClientCertVerified> {
        self.check(leaf, sent, Purpose::Client, now)?;
        Ok(ClientCertVerified::assertion())
    }

    handshake_methods!();
}

#[derive(Clone, Debug)]
struct HandshakeKey(Identity);

impl SigningKey for HandshakeKey {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        offered
            .contains(&SM2SIG_SM3)
            .then(|| Box::new(self.clone()) as _)
    }

    fn algorithm(&self) -> SignatureAlgorithm {
        // Only TLS 1.2 suites ask. This value, from the range for private use, matches none.
        SignatureAlgorithm::Unknown(0xff)
    }
}

impl Signer for HandshakeKey {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>> {
        let signature = self.0.sign(HANDSHAKE_ID, message);
        Ok(signature
            .map_err(|error| OtherError(Arc::new(error)))?
            .to_der()
            .to_vec())
    }

    fn scheme(&self) -> SignatureScheme {
        SM2SIG_SM3
    }
}
