//! Handshakes with a peer whose own certificate has SM2's OID in place of ecPublicKey.

use crate::verify;
use rustls::{
    DigitallySignedStruct, DistinguishedName, Error, SignatureScheme,
    client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    crypto,
    pki_types::{CertificateDer, ServerName, UnixTime},
    server::danger::{ClientCertVerified, ClientCertVerifier},
};
use std::sync::Arc;

/// Wraps one of rustls's certificate verifiers, so that the peer's key may name SM2 in any way.
///
/// Some CAs write SM2's OID as a key's algorithm, in place of ecPublicKey. With
/// [`provider`](crate::provider), rustls takes such a key from a root or an intermediate. But it
/// knows only one spelling for the key that signs a TLS 1.3 handshake, so this type checks that
/// signature if the verifier inside does not know the key. Every other verdict stands.
///
/// ```no_run
/// use rustls::{ClientConfig, RootCertStore, client::WebPkiServerVerifier};
/// use std::sync::Arc;
///
/// # let roots = Arc::new(RootCertStore::empty());
/// let provider = Arc::new(sm_rustls::provider());
/// let stock = WebPkiServerVerifier::builder_with_provider(roots, provider.clone()).build()?;
/// let config = ClientConfig::builder_with_provider(provider)
///     .with_safe_default_protocol_versions()?
///     .dangerous()
///     .with_custom_certificate_verifier(Arc::new(sm_rustls::AnySm2Key::new(stock)))
///     .with_no_client_auth();
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct AnySm2Key<V: ?Sized>(Arc<V>);

impl<V: ?Sized> AnySm2Key<V> {
    /// Wraps a [`ServerCertVerifier`] or a [`ClientCertVerifier`] of X.509 certificates.
    pub fn new(verifier: Arc<V>) -> Self {
        Self(verifier)
    }
}

/// The methods that the two traits have in common.
macro_rules! handshake_methods {
    () => {
        fn verify_tls13_signature(
            &self,
            message: &[u8],
            leaf: &CertificateDer<'_>,
            signed: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            verify::or_other_spelling(
                self.0.verify_tls13_signature(message, leaf, signed),
                |algorithms| crypto::verify_tls13_signature(message, leaf, signed, algorithms),
            )
        }

        fn verify_tls12_signature(
            &self,
            message: &[u8],
            leaf: &CertificateDer<'_>,
            signed: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            self.0.verify_tls12_signature(message, leaf, signed)
        }

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            self.0.supported_verify_schemes()
        }
    };
}

impl<V: ServerCertVerifier + ?Sized> ServerCertVerifier for AnySm2Key<V> {
    handshake_methods!();

    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        self.0
            .verify_server_cert(leaf, intermediates, name, ocsp, now)
    }

    fn root_hint_subjects(&self) -> Option<&[DistinguishedName]> {
        self.0.root_hint_subjects()
    }
}

impl<V: ClientCertVerifier + ?Sized> ClientCertVerifier for AnySm2Key<V> {
    handshake_methods!();

    fn verify_client_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        now: UnixTime,
    ) -> Result<ClientCertVerified, Error> {
        self.0.verify_client_cert(leaf, intermediates, now)
    }

    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        self.0.root_hint_subjects()
    }

    fn offer_client_auth(&self) -> bool {
        self.0.offer_client_auth()
    }

    fn client_auth_mandatory(&self) -> bool {
        self.0.client_auth_mandatory()
    }
}
