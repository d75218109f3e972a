//! What a certificate is wanted for.

use crate::{
    error::{ErrorKind, Result},
    schema::oid,
    x509::{certificate::Certificate, extensions::KeyUsage},
};

/// What a leaf is to be used for. A certificate without a key usage, or without an extended one,
/// is not limited by it.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Purpose<'a> {
    /// Nothing in particular. The leaf may be a CA.
    Any,
    /// Signing messages: [`Certificate::can_sign`].
    Signing,
    /// Receiving envelopes: [`Certificate::can_encrypt`].
    Encryption,
    /// Signing handshakes as the server of this DNS name or IP address: digitalSignature,
    /// serverAuth and [`Certificate::check_host`].
    Server(&'a str),
    /// Signing handshakes as a client: digitalSignature and clientAuth.
    Client,
    /// A TLCP server's second certificate: [`Certificate::can_encrypt`] and serverAuth.
    ServerEncryption,
    /// A TLCP client's second certificate: [`Certificate::can_encrypt`] and clientAuth.
    ClientEncryption,
}

impl Purpose<'_> {
    pub(crate) fn check_leaf(self, leaf: &Certificate) -> Result<()> {
        let (is_allowed, use_) = match self {
            Self::Any => return Ok(()),
            Self::Signing => (leaf.can_sign(), "signing"),
            Self::Server(_) | Self::Client => (leaf.allows(KeyUsage::DigitalSignature), "signing"),
            Self::Encryption | Self::ServerEncryption | Self::ClientEncryption => {
                (leaf.can_encrypt(), "encryption")
            }
        };
        if !is_allowed {
            let fault = format_args!("has a key usage that does not allow {use_}");
            return Err(leaf.fault(ErrorKind::KeyUsage, fault));
        }
        leaf.public_key()?;
        match self {
            Self::Server(host) => leaf.check_host(host),
            _ => Ok(()),
        }
    }

    /// The extended key usage, which binds CAs as well as the leaf.
    pub(super) fn check_extended(self, certificate: &Certificate) -> Result<()> {
        let (wanted, role) = match self {
            Self::Any | Self::Signing | Self::Encryption => return Ok(()),
            Self::Server(_) | Self::ServerEncryption => (oid::SERVER_AUTH, "servers"),
            Self::Client | Self::ClientEncryption => (oid::CLIENT_AUTH, "clients"),
        };
        match &certificate.extensions().purposes {
            Some(listed) if !listed.contains(&wanted) && !listed.contains(&oid::ANY_PURPOSE) => {
                let fault = format_args!("has an extended key usage that is not for TLS {role}");
                Err(certificate.fault(ErrorKind::KeyUsage, fault))
            }
            _ => Ok(()),
        }
    }
}
