//! A handshake message's frame (6.4.5.1), and the bodies that follow the hellos.

use super::codec::{Reader, Writer, number};
use std::fmt;

pub(crate) const HEADER_LEN: usize = 4;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Kind {
    HelloRequest = 0,
    ClientHello = 1,
    ServerHello = 2,
    Certificate = 11,
    ServerKeyExchange = 12,
    CertificateRequest = 13,
    ServerHelloDone = 14,
    CertificateVerify = 15,
    ClientKeyExchange = 16,
    Finished = 20,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// A whole message, with its header.
pub(crate) struct Message(Vec<u8>);

impl Message {
    pub(crate) fn new(kind: Kind, body: impl FnOnce(&mut Vec<u8>)) -> Self {
        let mut bytes = Vec::with_capacity(256);
        bytes.push(kind as u8);
        bytes.nested::<3>(body);
        Self(bytes)
    }

    /// The length of the body that `bytes` announces, once they hold a header.
    pub(crate) fn announced_len(bytes: &[u8]) -> Option<usize> {
        bytes.get(1..HEADER_LEN).map(number)
    }

    /// Takes the first message off `bytes`, if it is whole.
    pub(crate) fn take(bytes: &mut Vec<u8>) -> Option<Self> {
        let len = HEADER_LEN + Self::announced_len(bytes)?;
        let rest = bytes.get(len..)?.to_vec();
        bytes.truncate(len);
        Some(Self(std::mem::replace(bytes, rest)))
    }

    pub(crate) fn code(&self) -> u8 {
        self.0[0]
    }

    pub(crate) fn is(&self, kind: Kind) -> bool {
        self.code() == kind as u8
    }

    pub(crate) fn body(&self) -> &[u8] {
        &self.0[HEADER_LEN..]
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

/// Certificate (6.4.5.3 and 6.4.5.7).
pub(crate) fn read_certificates(body: &[u8]) -> Option<Vec<&[u8]>> {
    Reader::all(body, Reader::list::<3, 3>)
}

/// A body that is one signature or one ciphertext.
pub(crate) fn read_opaque(body: &[u8]) -> Option<&[u8]> {
    Reader::all(body, Reader::vector::<2>)
}

/// CertificateRequest (6.4.5.5). A client has one identity to give, so only the form matters.
pub(crate) fn read_request(body: &[u8]) -> Option<()> {
    Reader::all(body, |reader| {
        reader.vector::<1>()?;
        reader.list::<2, 2>().map(drop)
    })
}

pub(crate) fn write_request(authorities: &[&[u8]], out: &mut Vec<u8>) {
    const ECDSA_SIGN: u8 = 64;
    out.vector::<1>(&[ECDSA_SIGN]);
    out.list::<2, 2>(authorities);
}

/// ECDHE's parameters (6.4.5.4): a named curve, and an uncompressed point behind its length.
#[derive(Clone, Copy)]
pub(crate) struct Params(pub(crate) [u8; 69]);

impl Params {
    pub(crate) fn new(point: &[u8]) -> Self {
        let mut params = [0; 69];
        params[..4].copy_from_slice(&[3, 0, 41, 65]);
        params[4..].copy_from_slice(point);
        Self(params)
    }

    pub(crate) fn point(&self) -> &[u8] {
        &self.0[4..]
    }

    /// The curve's number is passed over: peers send 41, 30, 249 or 0, and all mean SM2's.
    fn take(reader: &mut Reader<'_>) -> Option<Self> {
        let params: [u8; 69] = reader.array()?;
        matches!(params, [3, _, _, 65, ..]).then_some(Self(params))
    }

    /// ServerKeyExchange under ECDHE: the parameters, and their signature.
    pub(crate) fn read_signed(body: &[u8]) -> Option<(Self, &[u8])> {
        Reader::all(body, |reader| {
            Some((Self::take(reader)?, reader.vector::<2>()?))
        })
    }

    /// ClientKeyExchange under ECDHE (6.4.5.8). The standard puts a length first, and most peers
    /// leave it out.
    pub(crate) fn read(body: &[u8]) -> Option<Self> {
        Reader::all(read_opaque(body).unwrap_or(body), Self::take)
    }
}
