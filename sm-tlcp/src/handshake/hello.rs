//! What both sides demand of a hello, and how both spell a host.

use crate::{
    alert::Alert,
    error::{Error, Result},
    wire::{VERSION, hello::Extensions},
};
use rustls_pki_types::ServerName;

pub(super) fn check(
    version: [u8; 2],
    is_uncompressed: bool,
    extensions: &Extensions<'_>,
) -> Result<()> {
    if version != VERSION {
        return Err(Error::version(version));
    }
    if !is_uncompressed {
        return Err(Error::illegal("the peer insists on compression"));
    }
    // RFC 5746, 3.4 and 3.6: someone has spliced this handshake onto a connection of their own.
    if extensions
        .renegotiated
        .is_some_and(|finished| !finished.is_empty())
    {
        let message = "the peer takes this handshake for a renegotiation";
        return Err(Error::protocol(Alert::HANDSHAKE_FAILURE, message));
    }
    Ok(())
}

/// A DNS name in lower case and without a final dot, or an IP address.
pub(super) struct Host {
    pub(super) name: Box<str>,
    pub(super) is_address: bool,
}

impl Host {
    pub(super) fn parse(text: &[u8]) -> Option<Self> {
        let parsed = ServerName::try_from(text).ok()?;
        Some(Self {
            name: parsed
                .to_str()
                .trim_end_matches('.')
                .to_ascii_lowercase()
                .into(),
            is_address: matches!(parsed, ServerName::IpAddress(_)),
        })
    }
}
