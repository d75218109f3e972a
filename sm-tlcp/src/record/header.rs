//! What goes before a record, and what is authenticated with it (6.3.3).

use crate::{
    error::{Error, Result},
    wire::VERSION,
};

pub(crate) const LEN: usize = 5;

#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Content {
    ChangeCipherSpec = 20,
    Alert = 21,
    Handshake = 22,
    Data = 23,
}

/// The type of a record, and the length of its body.
pub(super) fn read(&[code, major, minor, high, low]: &[u8; LEN]) -> Result<(Content, usize)> {
    let content = match code {
        20 => Content::ChangeCipherSpec,
        21 => Content::Alert,
        22 => Content::Handshake,
        23 => Content::Data,
        _ => return Err(Error::unexpected("the peer sent what is no TLCP record")),
    };
    if [major, minor] != VERSION {
        return Err(Error::version([major, minor]));
    }
    Ok((content, u16::from_be_bytes([high, low]).into()))
}

/// Whether a client that begins with `start` speaks TLCP. In TLS the version is 3.x.
#[cfg(feature = "rustls")]
pub(crate) fn is_tlcp(start: &[u8; 3]) -> bool {
    start[1..] == VERSION
}

/// A record's place and type.
#[derive(Clone, Copy)]
pub(crate) struct Label {
    pub(crate) sequence: u64,
    pub(crate) content: Content,
}

impl Label {
    /// What the MAC or tag covers beside a plaintext of `len` bytes. `len` may be secret.
    pub(super) fn head(self, len: usize) -> [u8; 13] {
        let mut head = [0; 13];
        head[..8].copy_from_slice(&self.sequence.to_be_bytes());
        head[8] = self.content as u8;
        head[9..11].copy_from_slice(&VERSION);
        head[11..].copy_from_slice(&(len as u16).to_be_bytes());
        head
    }
}
