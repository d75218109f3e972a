//! TLCP and TLS on one port, blocking.

use super::stream::Stream;
use crate::{config::server::ServerConfig, handshake::Handshake, record::header::is_tlcp};
use rustls::{ServerConnection, StreamOwned};
use std::{
    io::{self, Read, Write},
    sync::Arc,
};

/// Serves TLCP and TLS on one port. The version in a client's first record tells them apart.
#[derive(Clone, Debug)]
pub struct Acceptor {
    tlcp: ServerConfig,
    tls: Arc<rustls::ServerConfig>,
}

impl Acceptor {
    /// **A client chooses its protocol**, so demand certificates in both configurations or neither.
    pub fn new(tlcp: ServerConfig, tls: Arc<rustls::ServerConfig>) -> Self {
        Self { tlcp, tls }
    }

    /// Makes a server's handshake in the client's protocol.
    ///
    /// # Errors
    ///
    /// If the transport or the handshake fails.
    pub fn accept<S: Read + Write>(&self, mut io: S) -> io::Result<Accepted<S>> {
        let mut start = [0; 3];
        io.read_exact(&mut start)?;
        if is_tlcp(&start) {
            let mut handshake = Handshake::server(&self.tlcp);
            handshake.receive(&start)?;
            return Ok(Accepted::Tlcp(Stream::establish(handshake, io)?.into()));
        }
        let mut tls = ServerConnection::new(self.tls.clone()).map_err(io::Error::other)?;
        tls.read_tls(&mut &start[..])?;
        while tls.is_handshaking() {
            tls.complete_io(&mut io)?;
        }
        Ok(Accepted::Tls(StreamOwned::new(tls, io).into()))
    }
}

/// A connection in either protocol, after its handshake.
#[derive(Debug)]
pub enum Accepted<S: Read + Write> {
    /// The client speaks TLCP.
    Tlcp(Box<Stream<S>>),
    /// The client speaks TLS, with the ShangMi suites or any other.
    Tls(Box<StreamOwned<ServerConnection, S>>),
}

impl<S: Read + Write> Accepted<S> {
    /// The application protocol (ALPN), if both sides listed some.
    pub fn alpn(&self) -> Option<&[u8]> {
        match self {
            Self::Tlcp(stream) => stream.info().alpn(),
            Self::Tls(stream) => stream.conn.alpn_protocol(),
        }
    }

    /// Tells the peer that our data is complete, with close_notify.
    ///
    /// # Errors
    ///
    /// If the transport or the connection has failed.
    pub fn close(&mut self) -> io::Result<()> {
        match self {
            Self::Tlcp(stream) => stream.close(),
            Self::Tls(stream) => {
                stream.conn.send_close_notify();
                stream.flush()
            }
        }
    }
}

impl<S: Read + Write> Read for Accepted<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Tlcp(stream) => stream.read(buffer),
            Self::Tls(stream) => stream.read(buffer),
        }
    }
}

impl<S: Read + Write> Write for Accepted<S> {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        match self {
            Self::Tlcp(stream) => stream.write(data),
            Self::Tls(stream) => stream.write(data),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Tlcp(stream) => stream.flush(),
            Self::Tls(stream) => stream.flush(),
        }
    }
}
