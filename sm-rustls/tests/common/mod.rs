//! What the in-memory suite and the live suite share.

#[path = "../../examples/common/pki.rs"]
#[allow(dead_code, reason = "only the live suite writes PEM")]
mod pki;

pub(crate) use pki::Identity;

use rustls::{
    CertificateError, ClientConfig, ClientConnection, Connection, Error, RootCertStore,
    ServerConfig, ServerConnection, SupportedCipherSuite, crypto::CryptoProvider,
    server::WebPkiClientVerifier,
};
use shangmi_sm2::x509::x509_cert::time::Validity;
use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

pub(crate) const HOST: &str = "localhost";
pub(crate) static SUITES: [SupportedCipherSuite; 2] =
    [sm_rustls::TLS_SM4_GCM_SM3, sm_rustls::TLS_SM4_CCM_SM3];

/// A root that both sides trust, and a good certificate for each.
pub(crate) struct Pki {
    pub(crate) root: Identity,
    pub(crate) server: Identity,
    pub(crate) client: Identity,
}

impl Pki {
    pub(crate) fn new() -> Self {
        let root = Identity::root("Test root").unwrap();
        let [server, client] = [HOST, "client.test"].map(|host| root.issue(host).unwrap());
        Self {
            root,
            server,
            client,
        }
    }

    pub(crate) fn roots(&self) -> Arc<RootCertStore> {
        let mut roots = RootCertStore::empty();
        roots.add(self.root.chain().unwrap().remove(0)).unwrap();
        roots.into()
    }

    /// A client that offers only `suite`, and shows its certificate if it is asked for one.
    pub(crate) fn client_config(&self, suite: SupportedCipherSuite) -> ClientConfig {
        self.client_with(CryptoProvider {
            cipher_suites: vec![suite],
            ..sm_rustls::provider()
        })
    }

    pub(crate) fn client_with(&self, provider: CryptoProvider) -> ClientConfig {
        ClientConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_root_certificates(self.roots())
            .with_client_auth_cert(self.client.chain().unwrap(), self.client.key_der().unwrap())
            .unwrap()
    }

    /// A server that takes either suite, and demands a certificate.
    pub(crate) fn server_config(&self) -> ServerConfig {
        self.server_with(sm_rustls::provider())
    }

    pub(crate) fn server_with(&self, provider: CryptoProvider) -> ServerConfig {
        let provider = Arc::new(provider);
        let verifier = WebPkiClientVerifier::builder_with_provider(self.roots(), provider.clone());
        ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_client_cert_verifier(verifier.build().unwrap())
            .with_single_cert(self.server.chain().unwrap(), self.server.key_der().unwrap())
            .unwrap()
    }
}

pub(crate) fn client(config: impl Into<Arc<ClientConfig>>) -> Connection {
    let connection = ClientConnection::new(config.into(), HOST.try_into().unwrap());
    connection.unwrap().into()
}

pub(crate) fn server(config: impl Into<Arc<ServerConfig>>) -> Connection {
    ServerConnection::new(config.into()).unwrap().into()
}

/// What can be wrong with a certificate.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Flaw {
    WrongName,
    Expired,
    UnknownRoot,
    /// Signed by a root that has the trusted one's name and another key.
    WrongRootKey,
}

impl Flaw {
    /// Those that count in a client's certificate too, whose name nobody checks.
    pub(crate) const OF_ANY: [Self; 3] = [Self::Expired, Self::UnknownRoot, Self::WrongRootKey];

    pub(crate) fn certificate(self, root: &Identity) -> Identity {
        let days_ago = |days: u64| {
            let time = SystemTime::now() - Duration::from_secs(days * 86_400);
            time.try_into().unwrap()
        };
        match self {
            Self::WrongName => root.issue("other.test"),
            Self::Expired => {
                Identity::new(HOST, Some(root), Validity::new(days_ago(2), days_ago(1)))
            }
            Self::UnknownRoot => Identity::root("Other root").unwrap().issue(HOST),
            Self::WrongRootKey => Identity::root("Test root").unwrap().issue(HOST),
        }
        .unwrap()
    }

    #[track_caller]
    pub(crate) fn assert_caused(self, error: &Error) {
        use CertificateError::{
            BadSignature, ExpiredContext, NotValidForNameContext, UnknownIssuer,
        };
        let Error::InvalidCertificate(cause) = error else {
            panic!("{self:?} gave {error:?}");
        };
        let is_expected = matches!(
            (self, cause),
            (Self::WrongName, NotValidForNameContext { .. })
                | (Self::Expired, ExpiredContext { .. })
                | (Self::UnknownRoot, UnknownIssuer)
                | (Self::WrongRootKey, BadSignature)
        );
        assert!(is_expected, "{self:?} gave {error:?}");
    }
}

pub(crate) fn find(bytes: &[u8], part: &[u8]) -> Option<usize> {
    bytes.windows(part.len()).position(|window| window == part)
}

/// Moves the key share in a ClientHello or ServerHello off the curve.
pub(crate) fn spoil_key_share(hello: &mut [u8]) {
    // Group 41, then 65 bytes that start with 04.
    let entry = find(hello, &[0, 41, 0, 65, 4]).expect("a curveSM2 key share");
    hello[entry + 4 + 64] ^= 1;
}
