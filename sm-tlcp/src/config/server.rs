//! A server's settings.

use super::{common::Common, credentials::Credentials};
use crate::{
    error::Result,
    limits,
    session::Cache,
    suite::Suite,
    verifier::ClientVerifier,
    wire::message::{Kind, Message, write_request},
};
use sm_pki::Identity;
use std::{fmt, sync::Arc, time::Duration};

/// A server's settings, and the sessions that it can resume. Make it once and keep it.
///
/// A clone is cheap, and shares the sessions until one of its settings is changed.
///
/// ```no_run
/// use sm_tlcp::pki::{Certificate, Keystore, Trust};
/// use sm_tlcp::{ClientAuth, ServerConfig};
/// use std::fs::read;
///
/// let identities = Keystore::read(&read("server.pfx")?, Some(b"example"))?;
/// let clients = Trust::new(Certificate::read_all(&read("root.pem")?)?);
/// let config = ServerConfig::new(identities, ClientAuth::required(clients))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct ServerConfig(pub(crate) Arc<Settings>);

#[derive(Clone)]
pub(crate) struct Settings {
    pub(crate) common: Common,
    /// Never empty. The first serves any name that no other is for.
    pub(crate) credentials: Vec<Arc<Credentials>>,
    pub(crate) demand: Option<Arc<Demand>>,
    /// Whether our order of suites counts, and not the client's.
    pub(crate) imposes_order: bool,
}

impl ServerConfig {
    /// A server with a signing and an encryption identity, which key usage tells apart. One that
    /// allows both can serve as both.
    ///
    /// # Errors
    ///
    /// If either is missing, or if two keys suit one use equally.
    pub fn new(identities: impl AsRef<[Identity]>, clients: ClientAuth) -> Result<Self> {
        Ok(Self(Arc::new(Settings {
            common: Common::default(),
            credentials: vec![Arc::new(Credentials::for_server(identities.as_ref())?)],
            demand: clients.0,
            imposes_order: false,
        })))
    }

    /// Adds another host's identities. A client gets the first whose signing certificate is for
    /// the name that it asks for (SNI), and otherwise those given to [`new`](Self::new).
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn with_more_identities(mut self, identities: impl AsRef<[Identity]>) -> Result<Self> {
        let credentials = Credentials::for_server(identities.as_ref())?;
        self.edit().credentials.push(Arc::new(credentials));
        Ok(self)
    }

    /// Accepts only `suites`, and prefers them in this order. By default a server takes the
    /// client's first choice, because tjfoc/gmsm offers a second that it cannot finish.
    ///
    /// [`ClientAuth`] says when ECDHE can be chosen. Leave it out if your encryption key is in a
    /// device that cannot exchange keys.
    pub fn with_suites(mut self, suites: &[Suite]) -> Self {
        let settings = self.edit();
        settings.common.set_suites(suites);
        settings.imposes_order = true;
        self
    }

    /// Speaks these application protocols, and prefers them in this order. A client that offers
    /// only others is refused, and one that offers none is let in.
    ///
    /// # Errors
    ///
    /// For more than 32, or for a name that is empty or over 255 bytes.
    pub fn with_alpn(mut self, protocols: impl IntoIterator<Item: AsRef<[u8]>>) -> Result<Self> {
        self.edit().common.set_protocols(protocols)?;
        Ok(self)
    }

    /// Keeps the `capacity` sessions that were used last, for `lifetime` after their full
    /// handshakes. The default is 1,024 for an hour, and a capacity of 0 turns resumption off.
    pub fn with_sessions(mut self, capacity: usize, lifetime: Duration) -> Self {
        self.edit().common.sessions = Cache::new(capacity, lifetime);
        self
    }

    fn edit(&mut self) -> &mut Settings {
        self.0 = Arc::new(Settings::clone(&self.0));
        Arc::make_mut(&mut self.0)
    }
}

impl fmt::Debug for ServerConfig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ServerConfig")
            .field("suites", &self.0.common.suites)
            .finish_non_exhaustive()
    }
}

/// Whether a server asks its clients for certificates. The verifier is usually a
/// [`Trust`](sm_pki::Trust).
#[derive(Clone)]
pub struct ClientAuth(Option<Arc<Demand>>);

pub(crate) struct Demand {
    pub(crate) verifier: Box<dyn ClientVerifier>,
    pub(crate) is_required: bool,
    /// The CertificateRequest message (6.4.5.5).
    pub(crate) message: Message,
}

impl ClientAuth {
    /// Does not ask. That rules out ECDHE, which needs the client's encryption certificate.
    pub fn none() -> Self {
        Self(None)
    }

    /// Asks, and lets in a client that has none. Such clients often offer ECDHE all the same, so it
    /// is chosen only if no ECC suite is in common.
    pub fn optional(verifier: impl ClientVerifier + 'static) -> Self {
        Self::asking(Box::new(verifier), false)
    }

    /// Lets in only the clients that `verifier` accepts.
    pub fn required(verifier: impl ClientVerifier + 'static) -> Self {
        Self::asking(Box::new(verifier), true)
    }

    fn asking(verifier: Box<dyn ClientVerifier>, is_required: bool) -> Self {
        let authorities = verifier.authorities().iter();
        let mut names: Vec<_> = authorities.map(|ca| ca.subject().as_der()).collect();
        // An empty list stands for any CA.
        if 4 + names.iter().map(|name| 2 + name.len()).sum::<usize>() > limits::MESSAGE {
            names.clear();
        }
        let message = Message::new(Kind::CertificateRequest, |out| write_request(&names, out));
        Self(Some(Arc::new(Demand {
            verifier,
            is_required,
            message,
        })))
    }
}

impl fmt::Debug for ClientAuth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.0.as_ref().map(|demand| demand.is_required) {
            None => "ClientAuth::none()",
            Some(false) => "ClientAuth::optional(..)",
            Some(true) => "ClientAuth::required(..)",
        })
    }
}
