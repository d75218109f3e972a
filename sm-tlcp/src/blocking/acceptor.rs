//! TLCP and TLS on one port, blocking.

use super::{stream::Stream, transfer};
use crate::{
    config::server::ServerConfig, error::Error, handshake::Handshake, record::header::is_tlcp,
    tls_configs::TlsConfigs,
};
use rustls::{ServerConnection, StreamOwned};
use std::{
    io::{self, Read, Write},
    sync::Arc,
};

/// Serves TLCP and TLS on one port. The version in a client's first record tells them apart.
#[derive(Clone, Debug)]
pub struct Acceptor {
    tlcp: ServerConfig,
    tls: TlsConfigs,
}

impl Acceptor {
    /// **A client chooses its protocol**, so demand certificates in every configuration or none.
    pub fn new(tlcp: ServerConfig, tls: Arc<rustls::ServerConfig>) -> Self {
        let tls = TlsConfigs::new(tls);
        Self { tlcp, tls }
    }

    /// Adds another kind of TLS, such as the ordinary one after RFC 8998. A client gets the first
    /// configuration whose provider has a suite, a group and a signature scheme that it offers.
    #[must_use]
    pub fn with_more_tls(mut self, tls: Arc<rustls::ServerConfig>) -> Self {
        self.tls.push(tls);
        self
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
        let mut tls = self.start_tls(&start, &mut io)?;
        while tls.is_handshaking() {
            tls.complete_io(&mut io)?;
        }
        Ok(Accepted::Tls(StreamOwned::new(tls, io).into()))
    }

    /// Reads the rest of a TLS hello, and takes the configuration for it.
    fn start_tls(
        &self,
        start: &[u8],
        io: &mut (impl Read + Write),
    ) -> io::Result<ServerConnection> {
        let mut acceptor = rustls::server::Acceptor::default();
        acceptor.read_tls(&mut { start })?;
        let hello = loop {
            if transfer::retrying(|| acceptor.read_tls(io))? == 0 {
                return Err(Error::hung_up().into());
            }
            if let Some(hello) = acceptor.accept().transpose() {
                break hello;
            }
        };
        let tls = hello.and_then(|hello| {
            let config = self.tls.choose(&hello.client_hello());
            hello.into_connection(config)
        });
        tls.map_err(|(error, mut alert)| {
            // The refusal is what to report, even if the alert cannot be sent.
            let _ = alert.write_all(io).and_then(|()| io.flush());
            io::Error::new(io::ErrorKind::InvalidData, error)
        })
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
