//! A client's settings.

use super::{common::Common, credentials::ClientCredentials};
use crate::{error::Result, session::Cache, suite::Suite, verifier::ServerVerifier};
use sm_pki::Identity;
use std::{fmt, sync::Arc, time::Duration};

/// A client's settings, and the sessions that it can resume. Make it once and keep it.
///
/// A clone is cheap, and shares the sessions until one of its settings is changed.
///
/// ```no_run
/// use sm_tlcp::ClientConfig;
/// use sm_tlcp::pki::{Certificate, Keystore, Trust};
/// use std::fs::read;
///
/// let config = ClientConfig::new(Trust::new(Certificate::read_all(&read("root.pem")?)?))
///     .with_identities(Keystore::read(&read("client.pfx")?, Some(b"example"))?)?
///     .with_alpn(["http/1.1"])?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct ClientConfig(pub(crate) Arc<Settings>);

#[derive(Clone)]
pub(crate) struct Settings {
    pub(crate) common: Common,
    pub(crate) verifier: Arc<dyn ServerVerifier>,
    pub(crate) credentials: Option<Arc<ClientCredentials>>,
    pub(crate) prefixes_key_exchange: bool,
}

impl ClientConfig {
    /// A client without certificates, which believes the servers that `verifier` accepts. That is
    /// usually a [`Trust`](sm_pki::Trust).
    pub fn new(verifier: impl ServerVerifier + 'static) -> Self {
        Self(Arc::new(Settings {
            common: Common::default(),
            verifier: Arc::new(verifier),
            credentials: None,
            prefixes_key_exchange: false,
        }))
    }

    /// Sets what to show a server that asks for certificates. Key usage tells the signing identity
    /// from the encryption one. Without the latter ECDHE is not offered, and many servers refuse.
    ///
    /// # Errors
    ///
    /// If none is for signing, or if two keys suit one use equally.
    pub fn with_identities(mut self, identities: impl AsRef<[Identity]>) -> Result<Self> {
        let credentials = ClientCredentials::for_client(identities.as_ref())?;
        self.edit().credentials = Some(Arc::new(credentials));
        Ok(self)
    }

    /// Offers only `suites`, in this order. The default is [`Suite::ALL`].
    pub fn with_suites(mut self, suites: &[Suite]) -> Self {
        self.edit().common.set_suites(suites);
        self
    }

    /// Offers these application protocols, such as `h2` and `http/1.1`.
    ///
    /// # Errors
    ///
    /// For more than 32, or for a name that is empty or over 255 bytes.
    pub fn with_alpn(mut self, protocols: impl IntoIterator<Item: AsRef<[u8]>>) -> Result<Self> {
        self.edit().common.set_protocols(protocols)?;
        Ok(self)
    }

    /// Keeps a session for each of `capacity` hosts, for `lifetime` after its full handshake. The
    /// default is 1,024 for an hour, and a capacity of 0 turns resumption off.
    pub fn with_sessions(mut self, capacity: usize, lifetime: Duration) -> Self {
        self.edit().common.sessions = Cache::new(capacity, lifetime);
        self
    }

    /// Puts a length before ECDHE's ClientKeyExchange, as the standard says and GmSSL demands. By
    /// default it is left out, because Kona and older versions of Tongsuo refuse it.
    pub fn with_prefixed_key_exchange(mut self) -> Self {
        self.edit().prefixes_key_exchange = true;
        self
    }

    fn edit(&mut self) -> &mut Settings {
        self.0 = Arc::new(Settings::clone(&self.0));
        Arc::make_mut(&mut self.0)
    }
}

impl fmt::Debug for ClientConfig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClientConfig")
            .field("suites", &self.0.common.suites)
            .finish_non_exhaustive()
    }
}
