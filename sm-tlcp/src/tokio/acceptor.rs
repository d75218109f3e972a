//! TLCP and TLS on one port, on tokio.

use super::stream::Stream;
use crate::{
    config::server::ServerConfig, handshake::Handshake, record::header::is_tlcp,
    tls_configs::TlsConfigs,
};
use std::{
    io,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, ReadBuf};
use tokio_rustls::{LazyConfigAcceptor, server::TlsStream};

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
    pub async fn accept<S>(&self, mut io: S) -> io::Result<Accepted<S>>
    where
        S: AsyncRead + AsyncWrite + Unpin,
    {
        let mut start = [0; 3];
        io.read_exact(&mut start).await?;
        if is_tlcp(&start) {
            let mut handshake = Handshake::server(&self.tlcp);
            handshake.receive(&start)?;
            return Ok(Accepted::Tlcp(
                Stream::establish(handshake, io).await?.into(),
            ));
        }
        let mut acceptor = rustls::server::Acceptor::default();
        acceptor.read_tls(&mut &start[..])?;
        let begun = LazyConfigAcceptor::new(acceptor, io).await?;
        let config = self.tls.choose(&begun.client_hello());
        Ok(Accepted::Tls(begun.into_stream(config).await?.into()))
    }
}

/// A connection in either protocol, after its handshake.
#[derive(Debug)]
pub enum Accepted<S> {
    /// The client speaks TLCP.
    Tlcp(Box<Stream<S>>),
    /// The client speaks TLS, with the ShangMi suites or any other.
    Tls(Box<TlsStream<S>>),
}

trait Duplex: AsyncRead + AsyncWrite + Unpin {}

impl<T: AsyncRead + AsyncWrite + Unpin> Duplex for T {}

impl<S> Accepted<S> {
    /// The application protocol (ALPN), if both sides listed some.
    pub fn alpn(&self) -> Option<&[u8]> {
        match self {
            Self::Tlcp(stream) => stream.info().alpn(),
            Self::Tls(stream) => stream.get_ref().1.alpn_protocol(),
        }
    }

    fn stream(self: Pin<&mut Self>) -> Pin<&mut dyn Duplex>
    where
        S: Duplex,
    {
        Pin::new(match Pin::into_inner(self) {
            Self::Tlcp(stream) => &mut **stream,
            Self::Tls(stream) => &mut **stream,
        })
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> AsyncRead for Accepted<S> {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.stream().poll_read(cx, buffer)
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> AsyncWrite for Accepted<S> {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        data: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.stream().poll_write(cx, data)
    }

    fn poll_flush(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.stream().poll_flush(cx)
    }

    fn poll_shutdown(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.stream().poll_shutdown(cx)
    }
}
