//! What a handshake agreed on.

use crate::{peer::PeerCertificates, suite::Suite};

/// What a handshake agreed on.
#[derive(Clone, Debug)]
pub struct Info {
    pub(crate) suite: Suite,
    pub(crate) is_resumed: bool,
    pub(crate) server_name: Option<Box<str>>,
    pub(crate) alpn: Option<Box<[u8]>>,
    pub(crate) peer: Option<PeerCertificates>,
}

impl Info {
    /// The cipher suite.
    pub fn suite(&self) -> Suite {
        self.suite
    }

    /// Whether an earlier session was resumed.
    pub fn is_resumed(&self) -> bool {
        self.is_resumed
    }

    /// The host that the client asked for (SNI), in lower case. It proves nothing of the client.
    pub fn server_name(&self) -> Option<&str> {
        self.server_name.as_deref()
    }

    /// The application protocol (ALPN), if both sides listed some.
    pub fn alpn(&self) -> Option<&[u8]> {
        self.alpn.as_deref()
    }

    /// The certificates that the verifier accepted, after a resumption too. Only a client can be
    /// without them.
    pub fn peer(&self) -> Option<&PeerCertificates> {
        self.peer.as_ref()
    }
}
