//! Deciding whether to believe a peer's certificates.

use crate::peer::PeerCertificates;
use sm_pki::{Certificate, Purpose, Trust};

/// Why a verifier refuses a peer. A [`sm_pki::Error`] chooses the alert, and anything else gives
/// bad_certificate.
pub type Refusal = Box<dyn std::error::Error + Send + Sync>;

/// How a client judges a server. [`Trust`] is the usual one.
///
/// Write your own to reload CRLs, or for a gateway whose certificates name no host:
///
/// ```
/// use sm_tlcp::pki::{Name, Purpose, Trust};
/// use sm_tlcp::{PeerCertificates, Refusal, ServerVerifier};
///
/// struct BySubject(Trust, Name);
///
/// impl ServerVerifier for BySubject {
///     fn verify_server(&self, _host: &str, peer: &PeerCertificates) -> Result<(), Refusal> {
///         let encryption = peer.encryption().ok_or("it has one certificate")?;
///         self.0.verify(peer.signing(), peer.as_sent(), Purpose::Signing)?;
///         self.0.verify(encryption, peer.as_sent(), Purpose::ServerEncryption)?;
///         match *peer.signing().subject() == self.1 {
///             true => Ok(()),
///             false => Err("it is someone else".into()),
///         }
///     }
/// }
/// ```
pub trait ServerVerifier: Send + Sync {
    /// Judges the certificates of the server of `host`. It is asked again before each resumption.
    ///
    /// # Errors
    ///
    /// Unless they are that server's.
    fn verify_server(&self, host: &str, peer: &PeerCertificates) -> Result<(), Refusal>;
}

/// How a server judges a client. [`Trust`] is the usual one.
pub trait ClientVerifier: Send + Sync {
    /// Judges a client's certificates. It is asked again before each resumption.
    ///
    /// # Errors
    ///
    /// Unless the client may connect.
    fn verify_client(&self, peer: &PeerCertificates) -> Result<(), Refusal>;

    /// The CAs to name to clients, which helps them choose their certificates. It is asked once.
    fn authorities(&self) -> &[Certificate] {
        &[]
    }
}

/// Checks the path and the key usage of both certificates. Each must be for the host, except that
/// an encryption certificate which names no host may have the signing one's subject instead.
impl ServerVerifier for Trust {
    fn verify_server(&self, host: &str, peer: &PeerCertificates) -> Result<(), Refusal> {
        let (signing, encryption) = (peer.signing(), peer.required_encryption()?);
        self.verify(signing, peer.as_sent(), Purpose::Server(host))?;
        self.verify(encryption, peer.as_sent(), Purpose::ServerEncryption)?;
        if encryption.subject() != signing.subject() || !encryption.hosts().is_empty() {
            encryption.check_host(host)?;
        }
        Ok(())
    }
}

/// Checks the path and the key usage of the signing certificate, and of the other if there is one.
impl ClientVerifier for Trust {
    fn verify_client(&self, peer: &PeerCertificates) -> Result<(), Refusal> {
        self.verify(peer.signing(), peer.as_sent(), Purpose::Client)?;
        if let Some(encryption) = peer.encryption() {
            self.verify(encryption, peer.as_sent(), Purpose::ClientEncryption)?;
        }
        Ok(())
    }

    fn authorities(&self) -> &[Certificate] {
        self.roots()
    }
}
