//! Choosing among rustls configurations by a client's hello.

use rustls::{ServerConfig, server::ClientHello};
use std::sync::Arc;

/// Never empty. They cannot be merged, because rustls picks the suite, the group and the signature
/// scheme independently, and RFC 8998 forbids pairing SM4 with X25519 or ECDSA.
#[derive(Clone, Debug)]
pub(crate) struct TlsConfigs(Vec<Arc<ServerConfig>>);

impl TlsConfigs {
    pub(crate) fn new(first: Arc<ServerConfig>) -> Self {
        Self(vec![first])
    }

    pub(crate) fn push(&mut self, config: Arc<ServerConfig>) {
        self.0.push(config);
    }

    /// If none fits, the first is left to send the alert.
    pub(crate) fn choose(&self, hello: &ClientHello<'_>) -> Arc<ServerConfig> {
        let fitting = self.0.iter().find(|config| fits(config, hello));
        fitting.unwrap_or(&self.0[0]).clone()
    }
}

fn fits(config: &ServerConfig, hello: &ClientHello<'_>) -> bool {
    let provider = config.crypto_provider();
    let mut suites = provider.cipher_suites.iter().map(|suite| suite.suite());
    let mut groups = provider.kx_groups.iter().map(|group| group.name());
    let mut schemes = provider.signature_verification_algorithms.mapping.iter();
    suites.any(|suite| hello.cipher_suites().contains(&suite))
        && groups.any(|group| hello.named_groups().unwrap_or_default().contains(&group))
        && schemes.any(|(scheme, _)| hello.signature_schemes().contains(scheme))
}
